/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The report's counters as MPI_T shows them. Each total is an array indexed by algorithm number,
 * which takes two variables for a collective instead of two for each algorithm. They are summed
 * when read, so a call pays nothing.
 */

#ifndef BINE_COMMON_COUNTERS_H
#define BINE_COMMON_COUNTERS_H

#include "core/plan/collective.h"

#define BINE_TOTALS (2 * BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT)

typedef struct bine_total_t {
    char name[64]; /* without a prefix */
    bine_collective_t collective;
    bine_form_t form;
    bool counts_bytes;
    int length;
} bine_total_t;

bine_total_t bine_total_at(int index);
void bine_total_read(int index, unsigned long long *sums);

#endif
