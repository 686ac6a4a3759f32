/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/step.h"

#include "core/plan/array.h"

#include <assert.h>
#include <stdlib.h>

void bine_step_clear(bine_step_t *step)
{
    step->transfer_count = 0;
    step->run_count = 0;
    step->fenced = false;
    step->out_of_memory = false;
}

void bine_step_free(bine_step_t *step)
{
    free(step->transfers);
    free(step->runs);
    *step = (bine_step_t){0};
}

void bine_step_open(bine_step_t *step, bine_transfer_t transfer)
{
    step->open = transfer;
    step->open_has_runs = false;
}

static bool start_message(bine_step_t *step)
{
    if (!BINE_RESERVE(step->transfers, step->transfer_capacity, step->transfer_count + 1)) {
        step->out_of_memory = true;
        return false;
    }
    bine_transfer_t *transfer = &step->transfers[step->transfer_count++];
    *transfer = step->open;
    transfer->first_run = step->run_count;
    transfer->run_count = 0;
    return true;
}

void bine_step_add(bine_step_t *step, bine_range_t run)
{
    if (0 == run.length) {
        return;
    }
    if (step->open_has_runs && bine_range_end(step->runs[step->run_count - 1]) == run.offset) {
        step->runs[step->run_count - 1].length += run.length;
        return;
    }
    if (!BINE_RESERVE(step->runs, step->run_capacity, step->run_count + 1)) {
        step->out_of_memory = true;
        return;
    }
    if ((step->open_has_runs && step->open.packed) || start_message(step)) {
        step->runs[step->run_count++] = run;
        step->transfers[step->transfer_count - 1].run_count++;
        step->open_has_runs = true;
    }
}

void bine_step_signal(bine_step_t *step)
{
    assert(!step->open_has_runs);
    start_message(step);
}

size_t bine_step_length(const bine_step_t *step, const bine_transfer_t *transfer)
{
    assert(transfer->first_run + transfer->run_count <= step->run_count);
    size_t length = 0;
    for (size_t i = 0; i < transfer->run_count; ++i) {
        length += step->runs[transfer->first_run + i].length;
    }
    return length;
}
