/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "select/trial.h"

#include "plan/arithmetic.h"

/* Calls before the first trial, which a short job would only pay for. */
#define FIRST_REST 16
#define LEAST_REST 64
#define MOST_REST 4096

/* The other method gets one call more, because its first finds the caches cold. */
#define OWN_CALLS 2
#define OTHER_CALLS 3

/* The other method takes over if it is ahead by more than this many percent. */
#define MARGIN 3

/* Counts from 0 at the first timed call. */
static int place_in_trial(const bine_trial_t *trial)
{
    return trial->calls - (0 == trial->rest ? FIRST_REST : trial->rest);
}

bine_turn_t bine_trial_next(bine_trial_t *trial, bool usually_copies_once)
{
    if (0 == trial->rest) {
        trial->copies_once = usually_copies_once;
    }
    int place = place_in_trial(trial);
    trial->calls += place < 0;
    return (bine_turn_t){trial->copies_once != (place >= OWN_CALLS), place >= 0};
}

static void give_verdict(bine_trial_t *trial)
{
    uint64_t own = trial->costs[0];
    uint64_t other = trial->costs[1];
    bool changes = 100 * other < (100 - MARGIN) * own;
    trial->copies_once ^= changes;
    trial->calls = 0;

    /* Trying a slower method may cost 1% of the time. A change is checked soon. */
    uint64_t rest = other > own ? (other - own) * 100 * OTHER_CALLS / own : 0;
    trial->rest = rest > MOST_REST ? MOST_REST : bine_max((int) rest, LEAST_REST);
}

void bine_trial_record(bine_trial_t *trial, uint64_t nanoseconds, size_t bytes)
{
    int place = place_in_trial(trial);
    uint64_t *least = &trial->costs[place >= OWN_CALLS];
    uint64_t cost = nanoseconds * BINE_MIB / bytes + 1;
    /* Noise only ever slows a call. */
    *least = 0 == place || OWN_CALLS == place || cost < *least ? cost : *least;
    ++trial->calls;
    if (OWN_CALLS + OTHER_CALLS - 1 == place) {
        give_verdict(trial);
    }
}
