/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Times a run of back-to-back calls, and checks what they leave behind. */

#ifndef BINE_BENCH_BATCH_H
#define BINE_BENCH_BATCH_H

#include "tools/bench/counters.h"
#include "tools/bench/sides.h"
#include "tools/bench/workload.h"

typedef struct bench_batch_t {
    double first_start; /* both by the common clock, and alike on all ranks */
    double last_finish;
    bench_growth_t counted;
    bool right; /* on this rank */
} bench_batch_t;

/* Whose turn it is. No runner is always first, nor always finds the caches as the same one left
 * them. */
size_t bench_batch_runner(size_t turn, int round, size_t runners);

/*
 * Collective. Batches with the same `round` and `calls` have the same roots and counts. With fresh
 * communicators, each of the `calls` is the whole life of one.
 */
bench_batch_t bench_batch_run(bench_workload_t *workload, const bench_side_t *side, int round,
                              int calls);

/* Collective. Untimed blocking calls, with the barriers that bine needs to agree in. False if
 * wrong. */
bool bench_batch_teach(bench_workload_t *workload, const bench_side_t *side, int calls);

#endif
