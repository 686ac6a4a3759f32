/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/verify.h"

#include "tools/analysis/in_flight.h"
#include "tools/analysis/outputs.h"

static int dimensions_between(const bine_grid_t *grid, int a, int b)
{
    int count = 0;
    for (int i = grid->dimension_count - 1; i >= 0; --i) {
        count += a % grid->sizes[i] != b % grid->sizes[i];
        a /= grid->sizes[i];
        b /= grid->sizes[i];
    }
    return count;
}

static bool check_dimensions(const bine_schedule_t *schedule, bine_fault_t *fault)
{
    const bine_grid_t *grid = schedule->plans->call.grid;
    for (size_t i = 0; NULL != grid && i < schedule->message_count; ++i) {
        const bine_message_t *message = &schedule->messages[i];
        int count = dimensions_between(grid, message->from, message->to);
        if (count > 1) {
            return bine_fail(fault, BINE_FAULT_DIAGONAL,
                             (bine_fault_place_t){schedule->round, message->from, BINE_NO_UNIT},
                             "its send to rank %d crosses %d dimensions", message->to, count);
        }
    }
    return true;
}

static bool run_rounds(bine_schedule_t *schedule, bine_vectors_t *vectors, bine_fault_t *fault)
{
    bine_in_flight_t in_flight = {0};
    bool right = true;
    for (int round = 0; right && round < schedule->rounds; ++round) {
        right = bine_schedule_load(schedule, round, fault) && check_dimensions(schedule, fault);
        for (int rank = 0; right && rank < schedule->size; ++rank) {
            right = bine_in_flight_check(&in_flight, schedule, rank, fault);
        }
        right = right && bine_vectors_run(vectors, schedule, fault);
    }
    bine_in_flight_free(&in_flight);
    return right;
}

static bool writes_unit(const bine_step_t *step, size_t unit)
{
    for (size_t t = 0; t < step->transfer_count; ++t) {
        const bine_transfer_t *transfer = &step->transfers[t];
        for (size_t r = 0; BINE_SEND != transfer->kind && r < transfer->run_count; ++r) {
            bine_range_t run = step->runs[transfer->first_run + r];
            if (run.offset <= unit && unit < bine_range_end(run)) {
                return true;
            }
        }
    }
    return false;
}

/* The round to look at for a wrong output: the last to write it, or else the last of all. */
static int round_to_blame(const bine_schedule_t *schedule, bine_fault_place_t place)
{
    bine_step_t *step = &schedule->steps[place.rank];
    for (int round = schedule->rounds - 1; round >= 0; --round) {
        if (bine_plan_step(&schedule->plans[place.rank], round, step)
            && writes_unit(step, place.unit)) {
            return round;
        }
    }
    return 0 == schedule->rounds ? BINE_NO_ROUND : schedule->rounds - 1;
}

bool bine_verify(const bine_call_t *calls, bine_builder_t *builder, bool is_reproducible,
                 bine_fault_t *fault)
{
    bine_schedule_t schedule;
    bine_vectors_t vectors = {0};
    bool right = bine_schedule_build(&schedule, calls, builder, fault)
                 && bine_vectors_start(&vectors, &schedule, fault)
                 && run_rounds(&schedule, &vectors, fault);
    if (right
        && !(bine_outputs_check(&vectors, calls, fault)
             && (!is_reproducible || bine_outputs_check_brackets(&vectors, calls, fault)))) {
        right = false;
        if (BINE_FAULT_TOO_LARGE != fault->kind) {
            fault->place.round = round_to_blame(&schedule, fault->place);
        }
    }
    bine_vectors_free(&vectors);
    bine_schedule_free(&schedule);
    return right;
}
