/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds the fastest candidate for one kind of call, by timing the application's own calls, as
 * STAR-MPI does. A search is two races: one among algorithms, then one among the winner's segment
 * sizes.
 *
 *   runner   a candidate that is still in the race
 *   holder   the candidate in use, which stays unless another is clearly faster
 *   heat     each runner serves a few calls in a row, and then the slow ones are dropped
 *
 * With four runners, and a letter for each call:
 *
 *   heat 1   A a a B b b C c c D d d      the first call of each is cold, and does not count
 *   heat 2   A a a a a C c c c c D d d d d
 *   heat 3   A a a a a a a a D d d d d d d d
 *
 * All ranks pass in the same times, and so choose the same winner.
 */

#ifndef BINE_CORE_SELECT_SEARCH_H
#define BINE_CORE_SELECT_SEARCH_H

#include "core/select/candidates.h"

#define BINE_LONGEST_HEAT 32

typedef struct bine_runner_t {
    bine_candidate_t candidate;
    int samples;
    double sum;
    double sum_of_squares;
    double time;
} bine_runner_t;

typedef struct bine_search_t {
    bine_call_t call;
    bool is_at_segments;
    int heats; /* of this race, so far */
    int runner_count;
    bine_runner_t runners[BINE_MOST_CANDIDATES];

    bine_candidate_t best; /* the holder */
    double best_time;
    double gain; /* the default's time divided by the holder's */
    double default_time;
    double total_time; /* of all calls in the heats */
    int total_calls;
} bine_search_t;

/*
 * Both return false once the search is over. With `keeps_order`, only the default's segment size
 * is searched, so that a reduction keeps its order of operations. `times` has a heat's calls.
 */
bool bine_search_begin(bine_search_t *search, const bine_call_t *call, bine_candidate_t holder,
                       double holder_gain, bool keeps_order);
bool bine_search_judge(bine_search_t *search, const double *times);

/* The number of calls in the next heat, and the candidate that serves the one at `index`. */
int bine_search_heat_length(const bine_search_t *search);
const bine_candidate_t *bine_search_runner(const bine_search_t *search, int index);

#endif
