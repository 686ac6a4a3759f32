/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Parts of a buffer whose elements have a datatype. Programs address only packed bytes, so ranks
 * may describe the same data with different types, and a message may be cut at any byte.
 */

#ifndef BINE_ENGINE_BUFFERS_DATATYPE_H
#define BINE_ENGINE_BUFFERS_DATATYPE_H

#include "engine/buffers/memory.h"
#include "engine/host.h"

/* Adds as integers, because MPI_BOTTOM is a null pointer and a type's origin may lie anywhere. */
static inline char *bine_displace(const void *address, ptrdiff_t bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (char *) ((uintptr_t) address + (uintptr_t) bytes);
}

/* Whether `count` elements are in memory as they would be packed, from the true lower bound on. */
static inline bool bine_type_is_dense(const bine_host_type_t *type, size_t count)
{
    return bine_type_is_contiguous(type)
           && (bine_type_extent(type) == (ptrdiff_t) bine_type_size(type)
               || (1 == count && bine_type_is_predefined(type)));
}

/* The host may note here where it last was in a long datatype, to avoid searching it again. */
typedef struct bine_bookmark_t {
    const void *list; /* starts as NULL */
    const void *item;
    size_t offset;
} bine_bookmark_t;

/* Some bytes of an array of elements, counted as if the elements were packed. */
typedef struct bine_extract_t {
    const bine_host_type_t *type;
    char *elements;
    size_t offset;
    size_t bytes;
    bine_bookmark_t *bookmark; /* or NULL */
    bool may_be_on_device;     /* on either side of a copy */
} bine_extract_t;

/* Returns the address of the bytes, or NULL if they are not contiguous in memory. */
static inline char *bine_extract_address(const bine_extract_t *extract)
{
    const bine_host_type_t *type = extract->type;
    bool is_one_piece = bine_type_is_dense(type, 2)
                        || (bine_type_is_contiguous(type)
                            && extract->offset + extract->bytes <= bine_type_size(type));
    return is_one_piece ? bine_displace(extract->elements,
                                        bine_type_true_lb(type) + (ptrdiff_t) extract->offset)
                        : NULL;
}

#endif
