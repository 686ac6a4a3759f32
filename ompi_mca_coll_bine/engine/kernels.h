/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The predefined reductions on integers, floats and doubles. Open MPI's own will not do: op/avx
 * saturates narrow sums and swaps the operands of MIN and MAX, but only in its vector body, so a
 * result depends on where a message was cut. It also compares MPI_UNSIGNED_LONG as signed, and
 * MPI_OFFSET as unsigned, and on x86 it reduces MPI_REAL16 and MPI_COMPLEX32 as long doubles.
 *
 * Here integers wrap around, and an element's bits depend only on its operands and their order.
 * The left operand wins a MIN or MAX that is tied or unordered, and a sum or product of two NaNs.
 */

#ifndef BINE_ENGINE_KERNELS_H
#define BINE_ENGINE_KERNELS_H

#include <stddef.h>

/* result[i] = left[i] op right[i], at any alignment. `result` is an operand, or overlaps none. */
typedef void bine_kernel_t(const void *left, const void *right, void *result, size_t count);

typedef enum bine_op_t {
    BINE_OTHER_OP,
    BINE_MAX,
    BINE_MIN,
    BINE_SUM,
    BINE_PROD,
    BINE_LAND,
    BINE_LOR,
    BINE_LXOR,
    BINE_BAND,
    BINE_BOR,
    BINE_BXOR,
    BINE_OP_COUNT
} bine_op_t;

typedef enum bine_number_t {
    BINE_OTHER_NUMBER,
    BINE_INT8,
    BINE_INT16,
    BINE_INT32,
    BINE_INT64,
    BINE_UINT8,
    BINE_UINT16,
    BINE_UINT32,
    BINE_UINT64,
    BINE_FLOAT,
    BINE_DOUBLE,
    BINE_FLOAT_COMPLEX,
    BINE_DOUBLE_COMPLEX,
    BINE_QUAD,
    BINE_QUAD_COMPLEX,
    BINE_NUMBER_COUNT
} bine_number_t;

/* Returns NULL if there is no such kernel. The host's own op is then used. */
bine_kernel_t *bine_kernel_for(bine_op_t op, bine_number_t number);

#endif
