/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/in_flight.h"

#include "core/plan/array.h"

#include <stdlib.h>

/* A run that a transfer writes. */
struct bine_claim_t {
    const bine_transfer_t *transfer;
    bine_range_t run;
    bool hides_another; /* it overlaps an earlier claim with another run */
    bool packed_unlike; /* it overlaps earlier claims, not all of them packed like itself */
};

static const char *const kind_names[] = {[BINE_SEND] = "send",
                                         [BINE_RECEIVE] = "receive",
                                         [BINE_REPLACE] = "replacement",
                                         [BINE_COMBINE] = "reduction"};

static bool has_run(const bine_claim_t *claim, bine_range_t run)
{
    return !claim->hides_another && claim->run.offset == run.offset
           && claim->run.length == run.length;
}

static bool may_share(const bine_claim_t *claim, const bine_transfer_t *other, bine_range_t run)
{
    switch (claim->transfer->kind) {
    case BINE_COMBINE:
        if (BINE_COMBINE == other->kind && BINE_EITHER_FIRST == other->order
            && BINE_EITHER_FIRST == claim->transfer->order) {
            return true;
        }
        return (BINE_COMBINE == other->kind || BINE_SEND == other->kind) && has_run(claim, run);
    case BINE_REPLACE:
        return BINE_SEND == other->kind && other->packed;
    default:
        return false;
    }
}

static bool reserve(bine_in_flight_t *memory, size_t runs, size_t units)
{
    if (units > memory->unit_count) {
        free(memory->claim_of_unit);
        memory->claim_of_unit = calloc(units, sizeof(*memory->claim_of_unit));
        memory->unit_count = NULL == memory->claim_of_unit ? 0 : units;
    }
    return units <= memory->unit_count && BINE_RESERVE(memory->claims, memory->capacity, runs);
}

/*
 * Checks a run against the claims so far, and adds its own if it writes. Entries of claim_of_unit
 * are never cleared: one counts only if it names a claim of this step that covers the unit.
 */
static bool check_run(bine_in_flight_t *memory, uint32_t *claim_count, bine_claim_t use,
                      bine_fault_place_t place, bine_fault_t *fault)
{
    for (size_t unit = use.run.offset; unit < bine_range_end(use.run); ++unit) {
        if (memory->claim_of_unit[unit] >= *claim_count) {
            continue;
        }
        const bine_claim_t *claim = &memory->claims[memory->claim_of_unit[unit]];
        if (unit < claim->run.offset || unit >= bine_range_end(claim->run)) {
            continue;
        }
        if (!may_share(claim, use.transfer, use.run)) {
            place.unit = unit;
            return bine_fail(fault, BINE_FAULT_IN_FLIGHT, place,
                             "a %s (peer %d) overlaps a %s (peer %d)",
                             kind_names[use.transfer->kind], use.transfer->peer,
                             kind_names[claim->transfer->kind], claim->transfer->peer);
        }
        use.packed_unlike |=
            claim->packed_unlike || claim->transfer->packed != use.transfer->packed;
        if (use.packed_unlike && BINE_SEND == use.transfer->kind) {
            place.unit = unit;
            return bine_fail(fault, BINE_FAULT_IN_FLIGHT, place,
                             "a send (peer %d) overlaps a reduction that is not packed alike",
                             use.transfer->peer);
        }
        use.hides_another |= BINE_SEND != use.transfer->kind && !has_run(claim, use.run);
    }

    if (BINE_SEND != use.transfer->kind) {
        uint32_t index = (*claim_count)++;
        memory->claims[index] = use;
        for (size_t unit = use.run.offset; unit < bine_range_end(use.run); ++unit) {
            memory->claim_of_unit[unit] = index;
        }
    }
    return true;
}

bool bine_in_flight_check(bine_in_flight_t *memory, const bine_schedule_t *schedule, int rank,
                          bine_fault_t *fault)
{
    const bine_step_t *step = &schedule->steps[rank];
    if (step->run_count < 2) {
        return true;
    }
    if (!reserve(memory, step->run_count, schedule->plans[rank].extent)) {
        return bine_fail_for_memory(fault);
    }

    /* Sends may overlap each other, so they claim nothing, and are checked after all writes. */
    bine_fault_place_t place = {schedule->round, rank, BINE_NO_UNIT};
    uint32_t claim_count = 0;
    for (int sends = 0; sends <= 1; ++sends) {
        for (size_t t = 0; t < step->transfer_count; ++t) {
            const bine_transfer_t *transfer = &step->transfers[t];
            if (sends != (BINE_SEND == transfer->kind)) {
                continue;
            }
            for (size_t r = 0; r < transfer->run_count; ++r) {
                bine_claim_t use = {.transfer = transfer,
                                    .run = step->runs[transfer->first_run + r]};
                if (!check_run(memory, &claim_count, use, place, fault)) {
                    return false;
                }
            }
        }
    }
    return true;
}

void bine_in_flight_free(bine_in_flight_t *memory)
{
    free(memory->claims);
    free(memory->claim_of_unit);
    *memory = (bine_in_flight_t){0};
}
