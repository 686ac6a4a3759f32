/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/schedule.h"

#include "core/plan/array.h"

#include <stdlib.h>
#include <string.h>

static bool check_agreement(const bine_plan_t *plan, const bine_plan_t *first, bine_fault_t *fault)
{
    bine_fault_place_t place = {BINE_NO_ROUND, plan->call.rank, BINE_NO_UNIT};
    if (plan->rounds != first->rounds) {
        return bine_fail(fault, BINE_FAULT_DISAGREEMENT, place, "plans %d rounds, but rank 0 %d",
                         plan->rounds, first->rounds);
    }
    if (plan->segment_bytes != first->segment_bytes) {
        return bine_fail(fault, BINE_FAULT_DISAGREEMENT, place,
                         "plans segments of %zu bytes, but rank 0 of %zu", plan->segment_bytes,
                         first->segment_bytes);
    }
    return true;
}

bool bine_schedule_build(bine_schedule_t *schedule, const bine_call_t *calls,
                         bine_builder_t *builder, bine_fault_t *fault)
{
    size_t size = (size_t) calls->size;
    *schedule = (bine_schedule_t){.plans = calloc(size, sizeof(bine_plan_t)),
                                  .steps = calloc(size, sizeof(bine_step_t)),
                                  .inbox_ends = calloc(size, sizeof(size_t)),
                                  .next_from = calloc(size, sizeof(size_t))};
    if (NULL == schedule->plans || NULL == schedule->steps || NULL == schedule->inbox_ends
        || NULL == schedule->next_from) {
        return bine_fail_for_memory(fault);
    }

    schedule->size = calls->size;
    for (int rank = 0; rank < schedule->size; ++rank) {
        if (!bine_plan_build(&schedule->plans[rank], &calls[rank], builder)) {
            return bine_fail_for_memory(fault);
        }
        if (!check_agreement(&schedule->plans[rank], &schedule->plans[0], fault)) {
            return false;
        }
    }
    schedule->rounds = schedule->plans[0].rounds;
    return true;
}

void bine_schedule_free(bine_schedule_t *schedule)
{
    for (int rank = 0; rank < schedule->size; ++rank) {
        bine_plan_free(&schedule->plans[rank]);
        bine_step_free(&schedule->steps[rank]);
    }
    free(schedule->plans);
    free(schedule->steps);
    free(schedule->messages);
    free(schedule->inbox_ends);
    free(schedule->next_from);
    *schedule = (bine_schedule_t){0};
}

static bine_fault_place_t place_of(const bine_schedule_t *schedule, int rank,
                                   const bine_transfer_t *transfer)
{
    bine_fault_place_t place = {schedule->round, rank, BINE_NO_UNIT};
    if (0 != transfer->run_count) {
        place.unit = schedule->steps[rank].runs[transfer->first_run].offset;
    }
    return place;
}

static bool check_transfer(const bine_schedule_t *schedule, int rank,
                           const bine_transfer_t *transfer, bine_fault_t *fault)
{
    if (transfer->peer < 0 || transfer->peer >= schedule->size) {
        return bine_fail(fault, BINE_FAULT_MALFORMED, place_of(schedule, rank, transfer),
                         "peer %d is not a rank", transfer->peer);
    }
    if (BINE_REPLACE == transfer->kind && !transfer->packed) {
        return bine_fail(fault, BINE_FAULT_MALFORMED, place_of(schedule, rank, transfer),
                         "a replacement must be packed");
    }
    size_t extent = schedule->plans[rank].extent;
    for (size_t i = 0; i < transfer->run_count; ++i) {
        bine_range_t run = schedule->steps[rank].runs[transfer->first_run + i];
        if (run.offset > extent || run.length > extent - run.offset) {
            return bine_fail(fault, BINE_FAULT_MALFORMED,
                             (bine_fault_place_t){schedule->round, rank, run.offset},
                             "a run of %zu units leaves the plan's %zu", run.length, extent);
        }
    }
    return true;
}

/* Generates the steps, and leaves the number of sends to each rank in inbox_ends. */
static bool generate_steps(bine_schedule_t *schedule, bine_fault_t *fault)
{
    memset(schedule->inbox_ends, 0, (size_t) schedule->size * sizeof(size_t));
    for (int rank = 0; rank < schedule->size; ++rank) {
        bine_step_t *step = &schedule->steps[rank];
        if (!bine_plan_step(&schedule->plans[rank], schedule->round, step)) {
            return bine_fail_for_memory(fault);
        }
        for (size_t i = 0; i < step->transfer_count; ++i) {
            const bine_transfer_t *transfer = &step->transfers[i];
            if (!check_transfer(schedule, rank, transfer, fault)) {
                return false;
            }
            schedule->inbox_ends[transfer->peer] += BINE_SEND == transfer->kind;
        }
    }
    return true;
}

/* A counting sort of the sends by receiver. */
static bool post_sends(bine_schedule_t *schedule, bine_fault_t *fault)
{
    schedule->message_count = 0;
    for (int rank = 0; rank < schedule->size; ++rank) {
        size_t count = schedule->inbox_ends[rank];
        schedule->inbox_ends[rank] = schedule->message_count;
        schedule->message_count += count;
    }
    if (!BINE_RESERVE(schedule->messages, schedule->message_capacity, schedule->message_count)) {
        return bine_fail_for_memory(fault);
    }

    for (int rank = 0; rank < schedule->size; ++rank) {
        const bine_step_t *step = &schedule->steps[rank];
        for (size_t i = 0; i < step->transfer_count; ++i) {
            const bine_transfer_t *send = &step->transfers[i];
            if (BINE_SEND == send->kind) {
                schedule->messages[schedule->inbox_ends[send->peer]++] =
                    (bine_message_t){.from = rank, .to = send->peer, .send = send};
            }
        }
    }
    return true;
}

static bool check_ends(const bine_schedule_t *schedule, const bine_message_t *message,
                       bine_fault_t *fault)
{
    size_t sent = bine_step_length(&schedule->steps[message->from], message->send);
    size_t expected = bine_step_length(&schedule->steps[message->to], message->receive);
    if (sent != expected) {
        return bine_fail(fault, BINE_FAULT_MISMATCH,
                         place_of(schedule, message->to, message->receive),
                         "expects %zu units, but rank %d sends %zu", expected, message->from, sent);
    }
    if (message->send->packed != message->receive->packed) {
        return bine_fail(fault, BINE_FAULT_MISMATCH,
                         place_of(schedule, message->to, message->receive),
                         "the message from rank %d is packed at one end only", message->from);
    }
    return true;
}

static bool match_receives(bine_schedule_t *schedule, int rank, bine_fault_t *fault)
{
    bine_message_t *messages = schedule->messages;
    size_t start = 0 == rank ? 0 : schedule->inbox_ends[rank - 1];
    size_t end = schedule->inbox_ends[rank];
    for (size_t i = end; i > start; --i) {
        schedule->next_from[messages[i - 1].from] = i - 1;
    }

    const bine_step_t *step = &schedule->steps[rank];
    for (size_t i = 0; i < step->transfer_count; ++i) {
        const bine_transfer_t *receive = &step->transfers[i];
        if (BINE_SEND == receive->kind) {
            continue;
        }
        /* If the peer sends nothing here, its entry is stale and fails one of these tests. */
        size_t next = schedule->next_from[receive->peer]++;
        if (next < start || next >= end || messages[next].from != receive->peer) {
            return bine_fail(fault, BINE_FAULT_DEADLOCK, place_of(schedule, rank, receive),
                             "its receive from rank %d meets no send", receive->peer);
        }
        messages[next].receive = receive;
        if (!check_ends(schedule, &messages[next], fault)) {
            return false;
        }
    }

    for (size_t i = start; i < end; ++i) {
        if (NULL == messages[i].receive) {
            return bine_fail(fault, BINE_FAULT_DEADLOCK,
                             place_of(schedule, messages[i].from, messages[i].send),
                             "its send to rank %d meets no receive", rank);
        }
    }
    return true;
}

bool bine_schedule_load(bine_schedule_t *schedule, int round, bine_fault_t *fault)
{
    schedule->round = round;
    if (!generate_steps(schedule, fault) || !post_sends(schedule, fault)) {
        return false;
    }
    for (int rank = 0; rank < schedule->size; ++rank) {
        if (!match_receives(schedule, rank, fault)) {
            return false;
        }
    }
    return true;
}
