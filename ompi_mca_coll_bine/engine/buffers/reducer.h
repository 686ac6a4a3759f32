/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Applies a call's op. */

#ifndef BINE_ENGINE_BUFFERS_REDUCER_H
#define BINE_ENGINE_BUFFERS_REDUCER_H

#include "engine/buffers/datatype.h"
#include "engine/kernels.h"

typedef struct bine_reducer_t {
    bine_host_op_t *op;
    bine_host_type_t *type;
    bine_kernel_t *kernel; /* or NULL */
    bine_memory_t room;    /* for elements that the op cannot work on where they lie */
} bine_reducer_t;

/* An array of elements, either packed or as their type lays them out. */
typedef struct bine_elements_t {
    char *address;
    bool is_packed;
} bine_elements_t;

/* result = left op right, for a non-contiguous type. */
int bine_reduce_sparse(bine_reducer_t *reducer, bine_elements_t left, bine_elements_t right,
                       bine_elements_t result, size_t count);

int bine_reduce_by_op(bine_reducer_t *reducer, const char *left, const char *right, char *result,
                      size_t count);

/* result = left op right, all packed. The result is one of the operands, or overlaps neither. */
static inline int bine_reduce(bine_reducer_t *reducer, const char *left, const char *right,
                              char *result, size_t count)
{
    if (NULL == reducer->kernel) {
        return bine_reduce_by_op(reducer, left, right, result, count);
    }
    reducer->kernel(left, right, result, count);
    return BINE_SUCCESS;
}

#endif
