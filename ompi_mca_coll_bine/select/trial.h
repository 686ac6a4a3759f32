/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds out whether the rings or a single copy are faster, by timing a few of the job's own calls
 * now and then (as STAR-MPI does for algorithms). No table can know: between cores that share a
 * cache the rings take half as long, and between distant ones twice as long.
 *
 * Members count the same calls and share every time, so they agree. All methods give the same
 * bits, so the outcome never shows in a result.
 */

#ifndef BINE_SELECT_TRIAL_H
#define BINE_SELECT_TRIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BINE_MOST_METHODS 3

/* Calls of one collective, within a factor of two in size. Starts zeroed. */
typedef struct bine_trial_t {
    int calls;  /* since the last verdict */
    int rest;   /* calls from that to the next trial; 0 before the first verdict */
    int method; /* in use */
    int method_count;
    int usual_method;
    /* The least time of each, from the one in use on, in nanoseconds for a MiB. */
    uint64_t costs[BINE_MOST_METHODS];
} bine_trial_t;

/* What a call must do. */
typedef struct bine_turn_t {
    int method;
    bool is_timed;
} bine_turn_t;

/* Method 0 is the rings. The usual one serves until the first verdict. */
bine_turn_t bine_trial_next(bine_trial_t *trial, int usual_method, int method_count);

/* After a timed call, with the time of its slowest member. */
void bine_trial_record(bine_trial_t *trial, uint64_t nanoseconds, size_t bytes);

#endif
