/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What the buffers hold. Every input is an arithmetic series of integers, and so is every
 * reduction of them. Results are then exact in any order, and can be checked in one pass.
 */

#ifndef BINE_BENCH_VALUES_H
#define BINE_BENCH_VALUES_H

#include "tools/bench/variant.h"

#include <stddef.h>
#include <stdint.h>

typedef struct bench_values_t {
    bench_datatype_t datatype;
    bench_op_t op;
    int ranks;
    int reduced_ranks; /* this rank's result is the reduction of so many, from rank 0 on */
    uint64_t reduced_weight;
    uint32_t salt; /* changing it changes all values */
} bench_values_t;

/* Value i is first + i * step: modulo 2^32 in an integer, and with a sign in a double. */
typedef struct bench_series_t {
    uint64_t first;
    uint64_t step;
    int tag; /* of every element that has one */
} bench_series_t;

bench_values_t bench_values_create(const bench_variant_t *variant, int ranks, int reduced_ranks);

/* A rank's input, and the reduction of the inputs, from an element on. */
bench_series_t bench_values_input(const bench_values_t *values, int rank, size_t element);
bench_series_t bench_values_reduced(const bench_values_t *values, size_t element);

void bench_series_write(bench_series_t series, bench_datatype_t datatype, char *elements,
                        size_t count);
bool bench_series_is_in(bench_series_t series, bench_datatype_t datatype, const char *elements,
                        size_t count);

#endif
