/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/trials.h"

#include "core/select/trial.h"

#include <stdlib.h>

_Static_assert(BINE_TRIAL_CALLS == BINE_SHM_TIMED_CALLS, "a timing holds one trial");

/* How many calls a rank waits for the others' times, since a root can run far ahead of them. */
#define PATIENCE (2 * BINE_SHM_MOST_SLOTS)

typedef struct series_t {
    bine_call_count_t count;
    uint8_t method;
    uint8_t timed_class; /* of the last call that was timed */
    bool is_undecided;
} series_t;

struct bine_trials_t {
    series_t at[BINE_COLLECTIVE_COUNT][BINE_TRIAL_CLASSES];
};

static void use(bine_operation_t *operation, bine_method_t method)
{
    bine_envelope_t *envelope = &bine_operation_route(operation)->envelope;
    bine_copying_t copying = bine_copying_by(operation->entry->copying, method);
    envelope->streams = copying.streams;
    envelope->single_copy_bytes = copying.single_copy_bytes;
}

static bine_timing_t *timing_of(const bine_route_t *route, int rank, uint64_t trial)
{
    bine_region_t *region = route->shm->peers[bine_member_of(route->members, rank)].region;
    return &region->timings[(trial * UINT64_C(0x9E3779B97F4A7C15) >> 32) % BINE_SHM_TIMINGS];
}

static int run_timed(bine_operation_t *operation, uint64_t trial, uint32_t position)
{
    const bine_description_t *description = operation->executor.state.description;
    bine_timing_t *timing =
        timing_of(bine_operation_route(operation), description->call.rank, trial);
    use(operation, bine_trial_method(position));
    /* Starting at cell 0 makes a method's second call reuse its cells, as a long series would. */
    bine_lock(&bine_shm_lock);
    bine_operation_route(operation)->shm->cells.cursor = 0;
    bine_unlock(&bine_shm_lock);
    uint64_t start = bine_shm_nanoseconds();
    int error = bine_operation_run(operation);
    timing->ends[position] = bine_shm_nanoseconds();
    timing->starts[position] = start;
    timing->bytes[position] = description->bytes;
    timing->trial = BINE_TRIAL_CALLS - 1 == position ? trial : 0;
    return error;
}

/* A call is timed from the last rank's start to the last end, so lateness does not count. */
static void try_to_decide(bine_operation_t *operation, uint64_t trial, series_t *series,
                          series_t *timed)
{
    const bine_route_t *route = bine_operation_route(operation);
    int size = operation->executor.state.description->call.size;
    for (int rank = 0; rank < size; ++rank) {
        if (timing_of(route, rank, trial)->trial != trial) {
            return;
        }
    }
    double costs[BINE_TRIAL_CALLS];
    for (int position = 0; position < BINE_TRIAL_CALLS; ++position) {
        uint64_t start = 0;
        uint64_t end = 0;
        uint64_t bytes = 1;
        for (int rank = 0; rank < size; ++rank) {
            const bine_timing_t *timing = timing_of(route, rank, trial);
            start = bine_max_size(start, timing->starts[position]);
            end = bine_max_size(end, timing->ends[position]);
            bytes += timing->bytes[position];
        }
        costs[position] = (double) (end - start) / (double) bytes;
    }
    timed->method = (uint8_t) bine_trial_winner(timed->method, costs);
    series->is_undecided = false;
}

int bine_trials_run(bine_trials_t **trials, bine_operation_t *operation, bine_call_count_t **count,
                    bool *has_switched)
{
    if (NULL == *trials && NULL == (*trials = calloc(1, sizeof(**trials)))) {
        return bine_operation_run(operation);
    }
    const bine_entry_t *entry = operation->entry;
    series_t *classes = (*trials)->at[entry->call.collective];
    /* Where ranks' lengths may differ, all size classes share a count, but each has its method. */
    int counted =
        bine_collective_has_offsets(entry->call.collective) ? 0 : entry->copying.trial_class;
    int number = (int) entry->call.collective * BINE_TRIAL_CLASSES + counted;
    series_t *series = &classes[counted];
    uint32_t call = (uint32_t) series->count.calls++;
    uint32_t start = bine_trial_start(call);
    uint32_t position = call - start;
    *count = &series->count;
    series->count.next_due = 0;
    uint64_t trial = ((uint64_t) bine_operation_route(operation)->context_id << 32 | start) * 1024
                     + (uint64_t) number;
    if (position < BINE_TRIAL_CALLS) {
        series->is_undecided = true;
        series->timed_class = (uint8_t) entry->copying.trial_class;
        return run_timed(operation, trial, position);
    }
    if (series->is_undecided && position < PATIENCE) {
        series_t *timed = &classes[series->timed_class];
        bine_method_t holder = timed->method;
        try_to_decide(operation, trial, series, timed);
        *has_switched = holder != timed->method;
    }
    if (!series->is_undecided || position >= PATIENCE) {
        series->count.next_due = series->count.calls + (bine_trial_next_start(call) - call);
    }
    use(operation, classes[entry->copying.trial_class].method);
    return bine_operation_run(operation);
}

void bine_trials_advise(const bine_trials_t *trials, bine_operation_t *operation)
{
    const bine_entry_t *entry = operation->entry;
    if (NULL != trials && BINE_NO_TRIALS != entry->copying.trial_class) {
        use(operation, trials->at[entry->call.collective][entry->copying.trial_class].method);
    }
}
