/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a replay found, as a table and as CSV. Columns are only ever added, within one format. */

#ifndef BINE_BENCH_SAVINGS_H
#define BINE_BENCH_SAVINGS_H

#include "tools/bench/mix.h"
#include "tools/bench/output.h"
#include "tools/bench/race.h"

#define BENCH_REPLAY_FORMAT 1

/* The result for one row, or the total. Times cover all its calls, on the mean rank. */
typedef struct bench_saving_t {
    bench_status_t status;
    const char *reason; /* for any status but BENCH_OK, which alone has the quartiles */
    double calls;
    double profiled_seconds;
    bench_label_t ran;
    bench_quartiles_t own;
    bench_quartiles_t stock;
    bench_quartiles_t speedup;
    bench_quartiles_t saved;
} bench_saving_t;

/* Takes a saving for each row, then the total. */
void bench_savings_print(const bench_output_t *output, const bench_mix_t *mix,
                         const bench_saving_t *savings);

#endif
