/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds out whether the rings or a single copy are faster, by timing a few of the job's own calls
 * now and then (as STAR-MPI does for algorithms). No table can know: between cores that share a
 * cache the rings take half as long, and between distant ones twice as long.
 *
 * Members count the same calls and share every time, so they agree. Both methods give the same
 * bits, so the outcome never shows in a result.
 */

#ifndef BINE_SELECT_TRIAL_H
#define BINE_SELECT_TRIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Calls of one collective, within a factor of two in size. Starts zeroed. */
typedef struct bine_trial_t {
    int calls;        /* since the last verdict */
    int rest;         /* calls from that to the next trial; 0 before the first verdict */
    bool copies_once; /* the method in use */

    /* The least times of the method in use, and of the other, in nanoseconds for a MiB. */
    uint64_t costs[2];
} bine_trial_t;

/* What a call must do. */
typedef struct bine_turn_t {
    bool copies_once;
    bool is_timed;
} bine_turn_t;

bine_turn_t bine_trial_next(bine_trial_t *trial, bool usually_copies_once);

/* After a timed call, with the time of its slowest member. */
void bine_trial_record(bine_trial_t *trial, uint64_t nanoseconds, size_t bytes);

#endif
