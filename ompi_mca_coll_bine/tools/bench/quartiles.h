/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The middle and the spread of a sample. */

#ifndef BINE_BENCH_QUARTILES_H
#define BINE_BENCH_QUARTILES_H

#include <stddef.h>

typedef struct bench_quartiles_t {
    double lower;
    double median;
    double upper;
} bench_quartiles_t;

/* Sorts the values, of which there must be at least one. */
bench_quartiles_t bench_quartiles(double *values, size_t count);

#endif
