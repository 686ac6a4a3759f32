/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The calls of a profile, as cases that the benchmark can run on this job. */

#ifndef BINE_BENCH_MIX_H
#define BINE_BENCH_MIX_H

#include "tools/bench/function.h"
#include "tools/bench/variant.h"

#include <stddef.h>

#define BENCH_MAX_MIX_ROWS 10000

typedef struct bench_mix_row_t {
    char name[48]; /* of the function, which this release may not know */
    bench_function_t function;
    bench_variant_t variant;
    int ranks; /* this and `nodes` describe the profiled communicators */
    int nodes;
    size_t mean_bytes;
    size_t bytes;      /* to run; with changing counts, the most */
    double calls;      /* this and `seconds` are means over the ranks */
    double seconds;    /* in the profile */
    bool ran_on_stock; /* in the profile */
    char obstacle[96]; /* why it cannot be run, or empty */
} bench_mix_row_t;

typedef struct bench_mix_t {
    bench_mix_row_t *rows; /* by falling time. The owner frees them */
    size_t count;
    double run_seconds;
} bench_mix_t;

/* Collective; only rank 0 needs the file. Complains and returns false if it is no profile. */
bool bench_mix_read(bench_mix_t *mix, const char *path);

static inline bool bench_mix_can_run(const bench_mix_row_t *row)
{
    return '\0' == row->obstacle[0];
}

#endif
