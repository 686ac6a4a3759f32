/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds the fastest way to copy by timing a few of the job's own calls now and then, as STAR-MPI
 * does for algorithms. Each such series of calls is a trial. A fixed table would not do: which
 * method wins, by up to four times, depends on how far apart the cores are and on whether the
 * application has just written its buffers.
 *
 * Ranks count the same calls, so they try the same method together.
 */

#ifndef BINE_CORE_SELECT_TRIAL_H
#define BINE_CORE_SELECT_TRIAL_H

#include <stdint.h>

typedef enum bine_method_t {
    BINE_AS_USUAL, /* as core/select/copying.h chooses */
    BINE_BY_CELLS,
    BINE_BY_STREAMED_CELLS,
    BINE_BY_SINGLE_COPY
} bine_method_t;

/* Each method gets two calls, since the first after a change finds the caches cold. */
#define BINE_TRIAL_CALLS 6

/* The call at which the latest trial began, as of `call`. Before any has, the first trial's. */
uint32_t bine_trial_start(uint32_t call);

/* The call at which the next trial after `call` begins. */
uint32_t bine_trial_next_start(uint32_t call);

static inline bine_method_t bine_trial_method(uint32_t index)
{
    return (bine_method_t) (BINE_BY_CELLS + index / 2);
}

/* The method to use next, given the one in use and the time per byte of each call in a trial. */
bine_method_t bine_trial_winner(bine_method_t current, const double costs[BINE_TRIAL_CALLS]);

#endif
