/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Files that each hold a growing number, such as a network link's tx_bytes. Rank 0 reads them. */

#ifndef BINE_BENCH_COUNTERS_H
#define BINE_BENCH_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bench_growth_t {
    double sum; /* over all counters */
    double max; /* of any one */
} bench_growth_t;

/* Collective. Complains and returns false if a file holds no number. */
bool bench_counters_open(char *const *paths, size_t count);
void bench_counters_close(void);
bool bench_counters_in_use(void);

/* How much the counters have grown since the last call. Zero on other ranks. */
bench_growth_t bench_counters_advance(void);

#endif
