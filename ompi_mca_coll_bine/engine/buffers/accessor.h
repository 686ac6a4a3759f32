/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Lets a program address a non-contiguous user buffer as if it were packed. */

#ifndef BINE_ENGINE_BUFFERS_ACCESSOR_H
#define BINE_ENGINE_BUFFERS_ACCESSOR_H

#include "engine/buffers/operand.h"

typedef struct bine_accessor_t {
    const bine_operand_t *operand;
    /* If neither of the next two is set, all the blocks form one array of elements. */
    const size_t *offsets; /* each block's start and then the end, counted from offsets[0] */
    size_t block_bytes;    /* if not 0, only this much of each block is used */
    bine_bookmark_t bookmark;
    bool may_be_on_device; /* the buffer, or the other side of a copy, may be */
} bine_accessor_t;

/* Returns as much of a range of packed bytes, from its start, as lies in one array of elements. */
bine_extract_t bine_accessor_find(bine_accessor_t *accessor, size_t offset, size_t bytes);

/* Returns the address of a range of packed bytes, or NULL if it is not contiguous in memory. */
char *bine_accessor_address(bine_accessor_t *accessor, size_t offset, size_t bytes);

void bine_accessor_read(bine_accessor_t *accessor, size_t offset, size_t bytes, char *packed);
void bine_accessor_write(bine_accessor_t *accessor, size_t offset, size_t bytes,
                         const char *packed);

#endif
