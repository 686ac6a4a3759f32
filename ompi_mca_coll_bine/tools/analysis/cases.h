/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The calls on which algorithms are verified. Whatever bine_call_t gains, vary it here. */

#ifndef BINE_ANALYSIS_CASES_H
#define BINE_ANALYSIS_CASES_H

#include "tools/analysis/network.h"

#include <stdio.h>

/* The most ranks in a case: memory and time grow with their square. */
#define BINE_MAX_CASE_RANKS 4096

#define BINE_ANY_ROOT (-1)

/* The lengths of the blocks, where they differ. Neighbours form a ring if they are even. */
typedef enum bine_spread_t {
    BINE_EVEN,   /* all `count` */
    BINE_UNEVEN, /* from 0 to `count` */
    BINE_SPARSE  /* mostly 0, otherwise `count` */
} bine_spread_t;

typedef struct bine_case_t {
    bine_call_t call; /* what all ranks share, so without rank and offsets */
    bine_spread_t spread;
    int seed; /* for bine_network_assign() */
} bine_case_t;

/* One unit per block, in a vector of at least `bytes`; a vector without blocks has one per rank. */
bine_case_t bine_case_in_blocks(bine_collective_t collective, int size, int root, size_t bytes);

/* Every rank's call, in one allocation for the caller to free. NULL if out of memory. */
bine_call_t *bine_case_calls(const bine_case_t *a_case);

void bine_case_print(const bine_case_t *a_case, FILE *stream);

/* Whether the default sweep includes this number of ranks. */
bool bine_cases_sweep_size(bine_collective_t collective, const bine_algorithm_t *algorithm,
                           int size);

/* Values that the user fixes for all cases. Any that is not given is varied where it matters. */
typedef struct bine_fixed_t {
    int root;  /* or BINE_ANY_ROOT */
    int seed;  /* or BINE_NO_SEED */
    int radix; /* or 0 */
} bine_fixed_t;

/* Returns false to stop. */
typedef bool bine_case_visitor_t(const bine_case_t *a_case, void *context);

/* Visits the cases for a size, fewer the larger it is. False if the visitor stopped. */
bool bine_cases_visit(bine_collective_t collective, const bine_algorithm_t *algorithm, int size,
                      bine_fixed_t fixed, bine_case_visitor_t *visit, void *context);

#endif
