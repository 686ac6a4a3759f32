/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds the fastest way to copy by timing a few of the job's own calls now and then, as STAR-MPI
 * does for algorithms. No table can know: which method wins, by up to four times, depends on how
 * far apart the cores are and on whether the program has just written its buffers.
 *
 * Ranks count the same calls, so they try the same method together.
 */

#ifndef BINE_CORE_SELECT_TRIAL_H
#define BINE_CORE_SELECT_TRIAL_H

#include <stdint.h>

typedef enum bine_method_t {
    BINE_AS_USUAL, /* by core/select/copying.h */
    BINE_BY_CELLS,
    BINE_BY_STREAMED_CELLS,
    BINE_BY_SINGLE_COPY
} bine_method_t;

/* Each method gets two, since the first after a change finds the caches cold. */
#define BINE_TRIAL_CALLS 6

/* The number of the call with which a call's latest trial began. Before the first, a later one. */
uint32_t bine_trial_start(uint32_t call);

/* The first such number after a call's. */
uint32_t bine_trial_next_start(uint32_t call);

static inline bine_method_t bine_trial_method(uint32_t place)
{
    return (bine_method_t) (BINE_BY_CELLS + place / 2);
}

/* The method to go on with, given the time per byte of each of a trial's calls. */
bine_method_t bine_trial_winner(bine_method_t holder, const double costs[BINE_TRIAL_CALLS]);

#endif
