/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the options ask for in one collective: which candidates, at which sizes. */

#ifndef BINE_BENCH_LINEUP_H
#define BINE_BENCH_LINEUP_H

#include "tools/bench/options.h"

typedef struct bench_lineup_t {
    bine_collective_t collective;
    bench_field_t field;
    bench_sizes_t sizes; /* none if there are no candidates */
} bench_lineup_t;

/* Complains and returns false if none of the chosen collectives has one of the algorithms. */
bool bench_lineup_check_names(const bench_options_t *options);

bench_lineup_t bench_lineup_create(const bench_options_t *options, bine_collective_t collective);
void bench_lineup_destroy(bench_lineup_t *lineup);

#endif
