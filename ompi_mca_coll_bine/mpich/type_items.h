/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Builds the list of items that common/datatype.c walks, with the bounds and the signature. */

#ifndef BINE_MPICH_TYPE_ITEMS_H
#define BINE_MPICH_TYPE_ITEMS_H

#include "engine/host.h"

#define BINE_EMPTY_TYPE                                                                            \
    ((bine_host_type_t){.alignment = 1, .is_packed = true, .signature = BINE_EMPTY_SIGNATURE})

/* All three append to `type`, and are false if out of memory. The first appends one number. */
bool bine_items_add_number(bine_host_type_t *type, size_t bytes, unsigned basic_type);

/* `count` times `part`, from `start` on, and `stride` bytes apart. */
bool bine_items_add(bine_host_type_t *type, const bine_host_type_t *part, ptrdiff_t start,
                    size_t count, ptrdiff_t stride);

/* The same with blocks, in each of which `part` comes `length` times, `step` bytes apart. */
bool bine_items_add_blocks(bine_host_type_t *type, const bine_host_type_t *part, size_t length,
                           ptrdiff_t step, ptrdiff_t start, size_t count, ptrdiff_t stride);

/* The way back: a committed type of bytes with these items, or MPI_DATATYPE_NULL. */
MPI_Datatype bine_items_to_type(const bine_host_type_t *type);

#endif
