/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The benchmark's datatypes and ops: how they lie in memory, and their handles in MPI. */

#ifndef BINE_BENCH_DATATYPE_H
#define BINE_BENCH_DATATYPE_H

#include "tools/bench/variant.h"

#include <mpi.h>
#include <stddef.h>

/* An element is some runs of adjacent values, and perhaps an int. Lengths are in bytes. */
typedef struct bench_layout_t {
    size_t size; /* of the data, without padding */
    size_t extent;
    size_t runs;
    size_t run_values;
    size_t run_stride;
    size_t value_offset;
    bool has_tag; /* the int */
    size_t tag_offset;
} bench_layout_t;

extern const bench_layout_t bench_layouts[BENCH_DATATYPE_COUNT];

void bench_datatypes_open(void);
void bench_datatypes_close(void);

MPI_Datatype bench_datatype_handle(bench_datatype_t datatype);

/*
 * Both user-defined ops add. The non-commutative one also copies a mark from its right operand to
 * the sum: the sign of a double, or the lowest bit of an integer.
 */
MPI_Op bench_op_handle(bench_op_t op);

#endif
