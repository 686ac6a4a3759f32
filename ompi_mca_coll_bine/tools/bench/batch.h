/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Times a batch of back-to-back calls, and checks their results. */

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

/* The runner for a turn. The order varies, so none is always first or after the same runner. */
size_t bench_batch_runner(size_t turn, int round, size_t runners);

/*
 * Collective. Batches with the same `round` and `calls` have the same roots and counts. With
 * --fresh, each of the `calls` stands for duplicating a communicator, using it and freeing it.
 */
bench_batch_t bench_batch_run(bench_workload_t *workload, const bench_side_t *side, int round,
                              int calls);

/*
 * Collective. Makes untimed blocking calls for `auto` to learn from, with barriers in which the
 * ranks can agree on their times. False after a wrong result.
 */
bool bench_batch_teach(bench_workload_t *workload, const bench_side_t *side, int calls);

#endif
