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

#ifndef BINE_RUNTIME_KERNELS_H
#define BINE_RUNTIME_KERNELS_H

#include "runtime/compat.h"

/* result[i] = left[i] op right[i], at any alignment. `result` is an operand, or overlaps none. */
typedef void bine_kernel_t(const void *left, const void *right, void *result, size_t count);

/* NULL where Open MPI's own op serves. */
bine_kernel_t *bine_kernel_for(const ompi_op_t *op, const ompi_datatype_t *type);

#endif
