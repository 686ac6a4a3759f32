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

/* The other methods get one call more, because their first finds the caches cold. */
#define OWN_CALLS 2
#define OTHER_CALLS 3

/* Another method takes over if it is ahead by more than this many percent. */
#define MARGIN 3

/*
 * Where a single copy is usual, the rings' times count this many percent more. They double if the
 * ranks move apart before the next trial, so a small lead is not worth taking.
 */
#define RISK 15

/* Counts from 0 at the first timed call. */
static int place_in_trial(const bine_trial_t *trial)
{
    return trial->calls - (0 == trial->rest ? FIRST_REST : trial->rest);
}

/* Whose turn it is, counting from the method in use. */
static int runner_at(int place)
{
    return place < OWN_CALLS ? 0 : 1 + (place - OWN_CALLS) / OTHER_CALLS;
}

bine_turn_t bine_trial_next(bine_trial_t *trial, int usual_method, int method_count)
{
    if (0 == trial->rest) {
        trial->method = usual_method;
        trial->method_count = method_count;
        trial->usual_method = usual_method;
    }
    int place = place_in_trial(trial);
    trial->calls += place < 0;
    return (bine_turn_t){(trial->method + runner_at(place)) % method_count, place >= 0};
}

static void give_verdict(bine_trial_t *trial)
{
    const uint64_t *costs = trial->costs;
    int best = 0;
    uint64_t lost = 0;
    for (int runner = 1; runner < trial->method_count; ++runner) {
        best = costs[runner] < costs[best] ? runner : best;
        lost += costs[runner] > costs[0] ? OTHER_CALLS * (costs[runner] - costs[0]) : 0;
    }
    bool changes = 100 * costs[best] < (100 - MARGIN) * costs[0];
    trial->method += changes ? best : 0;
    trial->method -= trial->method < trial->method_count ? 0 : trial->method_count;
    trial->calls = 0;

    /* Trying slower methods may cost 1% of the time. A change is checked soon. */
    uint64_t rest = changes ? 0 : 100 * lost / costs[0];
    trial->rest = rest > MOST_REST ? MOST_REST : bine_max((int) rest, LEAST_REST);
}

void bine_trial_record(bine_trial_t *trial, uint64_t nanoseconds, size_t bytes)
{
    int place = place_in_trial(trial);
    int runner = runner_at(place);
    uint64_t cost = nanoseconds * BINE_MIB / bytes + 1;
    bool is_rings = 0 == trial->method + runner || trial->method_count == trial->method + runner;
    cost += is_rings && 0 != trial->usual_method ? cost * RISK / 100 : 0;
    /* Noise only ever slows a call. */
    if (0 == place || runner != runner_at(place - 1) || cost < trial->costs[runner]) {
        trial->costs[runner] = cost;
    }
    ++trial->calls;
    if (runner_at(place + 1) == trial->method_count) {
        give_verdict(trial);
    }
}
