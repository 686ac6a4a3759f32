/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/vectors.h"

#include "core/plan/arithmetic.h"
#include "core/plan/array.h"

#include <stdlib.h>
#include <string.h>

/*
 * The latest reduction of one rank in one round. Most units repeat it and share its result. Units
 * with equal `shift` hold different positions, so an unordered result is never shared between two
 * evaluations of the same data.
 */
typedef struct last_reduction_t {
    bine_expression_t mine;
    bine_expression_t theirs;
    bine_order_t order;
    size_t shift; /* unit less position */
    bine_expression_t result;
} last_reduction_t;

bool bine_vectors_start(bine_vectors_t *vectors, const bine_schedule_t *schedule,
                        bine_fault_t *fault)
{
    *vectors = (bine_vectors_t){.expressions = {.ranks = schedule->size}, .stride = 1};
    for (int rank = 0; rank < schedule->size; ++rank) {
        size_t extent = schedule->plans[rank].extent;
        if (extent > BINE_MAX_SYMBOLS / (size_t) schedule->size) {
            return bine_fail(fault, BINE_FAULT_TOO_LARGE,
                             (bine_fault_place_t){BINE_NO_ROUND, rank, BINE_NO_UNIT},
                             "%zu units on each of %d ranks pass the limit of %zu in all", extent,
                             schedule->size, BINE_MAX_SYMBOLS);
        }
        vectors->stride = bine_max_size(vectors->stride, extent);
    }
    vectors->symbols = calloc((size_t) schedule->size, vectors->stride * sizeof(bine_symbol_t));
    if (NULL == vectors->symbols) {
        return bine_fail_for_memory(fault);
    }

    for (int rank = 0; rank < schedule->size; ++rank) {
        bine_symbol_t *vector = bine_vector_of(vectors, rank);
        bine_range_t input = bine_call_input(&schedule->plans[rank].call);
        for (size_t unit = input.offset; unit < bine_range_end(input); ++unit) {
            vector[unit] = (bine_symbol_t){bine_expression_of_rank(rank), (uint32_t) unit};
        }
    }
    return true;
}

void bine_vectors_free(bine_vectors_t *vectors)
{
    bine_expressions_free(&vectors->expressions);
    free(vectors->symbols);
    free(vectors->payloads);
    free(vectors->payload_starts);
    *vectors = (bine_vectors_t){0};
}

/* Appends what a message carries to the payloads, of which there are `*used`. */
static bool read_send(bine_vectors_t *vectors, const bine_schedule_t *schedule,
                      const bine_message_t *message, size_t *used, bine_fault_t *fault)
{
    const bine_symbol_t *vector = bine_vector_of(vectors, message->from);
    for (size_t i = 0; i < message->send->run_count; ++i) {
        bine_range_t run = schedule->steps[message->from].runs[message->send->first_run + i];
        if (!BINE_RESERVE(vectors->payloads, vectors->payload_capacity, *used + run.length)) {
            return bine_fail_for_memory(fault);
        }
        bine_symbol_t *payload = vectors->payloads + *used;
        for (size_t unit = run.offset; unit < bine_range_end(run); ++unit) {
            if (BINE_UNDEFINED == vector[unit].expression) {
                return bine_fail(fault, BINE_FAULT_UNDEFINED,
                                 (bine_fault_place_t){schedule->round, message->from, unit},
                                 "sends rank %d a unit that it does not have", message->to);
            }
            *payload++ = vector[unit];
        }
        *used += run.length;
    }
    return true;
}

static bine_expression_t combine(bine_expressions_t *pool, const last_reduction_t *reduction)
{
    switch (reduction->order) {
    case BINE_MINE_FIRST:
        return bine_expression_ordered(pool, reduction->mine, reduction->theirs);
    case BINE_PEER_FIRST:
        return bine_expression_ordered(pool, reduction->theirs, reduction->mine);
    default:
        return bine_expression_unordered(pool, reduction->mine, reduction->theirs);
    }
}

/* Reduces `length` units of payload into the vector, starting at `place.unit`. */
static bool reduce_run(bine_vectors_t *vectors, const bine_transfer_t *transfer,
                       bine_fault_place_t place, size_t length, const bine_symbol_t *payload,
                       last_reduction_t *last, bine_fault_t *fault)
{
    bine_symbol_t *vector = bine_vector_of(vectors, place.rank);
    for (size_t i = 0; i < length; ++i, ++place.unit) {
        bine_symbol_t mine = vector[place.unit];
        bine_symbol_t theirs = payload[i];
        if (BINE_UNDEFINED == mine.expression) {
            return bine_fail(fault, BINE_FAULT_UNDEFINED, place,
                             "reduces rank %d's data into a unit that it does not have",
                             transfer->peer);
        }
        if (mine.position != theirs.position) {
            return bine_fail(fault, BINE_FAULT_MISALIGNED, place,
                             "combines element %u with element %u from rank %d", mine.position,
                             theirs.position, transfer->peer);
        }
        size_t shift = place.unit - mine.position;
        if (last->mine != mine.expression || last->theirs != theirs.expression
            || last->order != transfer->order || last->shift != shift) {
            *last = (last_reduction_t){mine.expression, theirs.expression, transfer->order, shift,
                                       BINE_UNDEFINED};
            last->result = combine(&vectors->expressions, last);
            if (BINE_UNDEFINED == last->result) {
                return bine_fail_for_memory(fault);
            }
        }
        vector[place.unit].expression = last->result;
    }
    return true;
}

/* Writes what one rank receives, in the order of its transfers. */
static bool write_step(bine_vectors_t *vectors, const bine_schedule_t *schedule, int rank,
                       bine_fault_t *fault)
{
    bine_collective_t collective = schedule->plans[rank].call.collective;
    bool has_operation = bine_collective_reduces(collective) || BINE_BARRIER == collective;
    const bine_step_t *step = &schedule->steps[rank];
    last_reduction_t last = {.mine = BINE_UNDEFINED};

    for (size_t t = 0; t < step->transfer_count; ++t) {
        const bine_transfer_t *transfer = &step->transfers[t];
        if (BINE_SEND == transfer->kind) {
            continue;
        }
        size_t start = vectors->payload_starts[t];
        for (size_t r = 0; r < transfer->run_count; ++r) {
            bine_range_t run = step->runs[transfer->first_run + r];
            bine_fault_place_t place = {schedule->round, rank, run.offset};
            const bine_symbol_t *payload = vectors->payloads + start;
            if (BINE_COMBINE != transfer->kind) {
                memcpy(bine_vector_of(vectors, rank) + run.offset, payload,
                       run.length * sizeof(*payload));
            } else if (!has_operation) {
                return bine_fail(fault, BINE_FAULT_MALFORMED, place,
                                 "reduces in a collective that has no operation");
            } else if (!reduce_run(vectors, transfer, place, run.length, payload, &last, fault)) {
                return false;
            }
            start += run.length;
        }
    }
    return true;
}

bool bine_vectors_run(bine_vectors_t *vectors, const bine_schedule_t *schedule, bine_fault_t *fault)
{
    const bine_message_t *messages = schedule->messages;
    size_t used = 0;
    for (size_t i = 0; i < schedule->message_count; ++i) {
        if (!read_send(vectors, schedule, &messages[i], &used, fault)) {
            return false;
        }
    }

    size_t start = 0;
    for (size_t i = 0; i < schedule->message_count;) {
        int rank = messages[i].to;
        const bine_step_t *step = &schedule->steps[rank];
        if (!BINE_RESERVE(vectors->payload_starts, vectors->start_capacity, step->transfer_count)) {
            return bine_fail_for_memory(fault);
        }
        for (; i < schedule->message_count && rank == messages[i].to; ++i) {
            vectors->payload_starts[messages[i].receive - step->transfers] = start;
            start += bine_step_length(step, messages[i].receive);
        }
        if (!write_step(vectors, schedule, rank, fault)) {
            return false;
        }
    }
    return true;
}
