/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Times candidates on one workload, in turns with each other and with stock Open MPI. */

#ifndef BINE_BENCH_RACE_H
#define BINE_BENCH_RACE_H

#include "tools/bench/candidate.h"
#include "tools/bench/counters.h"
#include "tools/bench/quartiles.h"
#include "tools/bench/workload.h"

#define BENCH_MAX_BATCHES 100000
#define BENCH_MAX_CALLS 1000000

typedef struct bench_budget_t {
    double seconds; /* for each candidate, and as much again for stock */
    int batches;    /* instead of seconds, unless 0 */
    int calls;      /* in a batch; 0 to fit them to the clock */
    int lessons;    /* calls from which `auto` may learn before the timing */
} bench_budget_t;

typedef enum bench_status_t {
    BENCH_OK,
    BENCH_SKIPPED,
    BENCH_WRONG,
} bench_status_t;

/* One side's figures for one call. */
typedef struct bench_figures_t {
    bench_quartiles_t seconds;
    bench_growth_t counted; /* on rank 0 only */
} bench_figures_t;

typedef struct bench_result_t {
    bench_function_t function;
    bench_variant_t variant;
    size_t bytes;
    bench_candidate_t candidate;
    bench_status_t status;
    const char *reason; /* for any status but BENCH_OK, which alone has the figures below */
    bench_label_t ran;  /* the algorithms that served this rank */
    int batches;
    int calls;
    bench_figures_t own;
    bench_figures_t stock;
    bench_quartiles_t speedup;
} bench_result_t;

/* Collective. Fills in one result for each candidate, alike on all ranks. */
void bench_race(bench_workload_t *workload, const bench_candidate_t *candidates, size_t count,
                const bench_budget_t *budget, bench_result_t *results);

#endif
