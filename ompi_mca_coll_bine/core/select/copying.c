/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/copying.h"

#include "core/plan/arithmetic.h"

#include <limits.h>

/* What a sender can leave in its cells before it needs its readers to run. */
#define CELLS_BYTES (256 * BINE_KIB)

#define LEAST_STREAMED_BLOCK_BYTES (512 * BINE_KIB)

/* A longer message could fill the cells, and stall until the sender next calls MPI. */
#define LONGEST_REQUEST_IN_CELLS_BYTES (CELLS_BYTES / 4)

/* A shorter message is fastest in its mailbox slot, so it needs no trial. */
#define SHORTEST_TRIAL_BYTES 512

/* Many readers of one buffer would queue for its pages. */
#define MOST_READERS 8

/* An exscan of two ranks only copies one's vector to the other. */
static bine_collective_t copied_like(const bine_call_t *call)
{
    return BINE_EXSCAN == call->collective && 2 == call->size ? BINE_BCAST : call->collective;
}

/* Reducing out of the cells saves a pass over memory, and streaming suits cores at any distance. */
static bool usually_streams(const bine_call_t *call, const bine_copy_conditions_t *conditions)
{
    size_t blocks = bine_collective_has_blocks(call->collective) ? (size_t) call->size : 1;
    return (bine_collective_reduces(copied_like(call)) || conditions->swaps_in_place)
           && bine_call_bytes(call) / blocks >= LEAST_STREAMED_BLOCK_BYTES
           && conditions->members <= 2 && !conditions->is_oversubscribed
           && 0 == conditions->single_copy_bytes;
}

/* Gather, scatter and alltoall are exempt: their readers take turns, or read different blocks. */
static bool has_many_readers(const bine_call_t *call, const bine_copy_conditions_t *conditions)
{
    return conditions->members > MOST_READERS && 0 == conditions->single_copy_bytes
           && !bine_collective_is_personalised(call->collective) && BINE_GATHER != call->collective
           && BINE_SCATTER != call->collective;
}

/* The length from which a single copy is no slower than Open MPI's own method, on any two cores. */
static size_t usual_threshold(const bine_call_t *call, const bine_copy_conditions_t *conditions)
{
    bine_collective_t collective = copied_like(call);
    if (0 != conditions->single_copy_bytes) {
        return bine_max_size(conditions->single_copy_bytes, BINE_SHORTEST_SINGLE_COPY_BYTES);
    }
    /* Members that take turns on a core find the cells in its cache, unless they overflow. */
    if (conditions->is_oversubscribed) {
        size_t bytes = bine_call_bytes(call);
        bool overflows =
            bine_collective_is_personalised(collective) && !bine_collective_has_root(collective)
                ? bytes >= CELLS_BYTES
                : (BINE_SCATTER == collective || BINE_SCATTERV == collective
                   || BINE_BCAST == collective)
                      && conditions->members > 2 && bytes > CELLS_BYTES;
        return overflows ? 8 * BINE_KIB : SIZE_MAX;
    }
    if (bine_collective_reduces(collective)) {
        return conditions->members <= 2 ? 16 * BINE_KIB : SIZE_MAX;
    }
    if (BINE_BCAST == collective) {
        return conditions->members <= MOST_READERS / 2 ? 32 * BINE_KIB : SIZE_MAX;
    }
    return has_many_readers(call, conditions) ? SIZE_MAX : 12 * BINE_KIB;
}

static int sender_percent(const bine_call_t *call, const bine_copy_conditions_t *conditions)
{
    if (conditions->is_oversubscribed || bine_call_spans_nodes(call)) {
        return 0;
    }
    return BINE_GATHER == call->collective || BINE_GATHERV == call->collective ? 100
           : BINE_BCAST == copied_like(call)                                   ? 100 / call->size
                                                                               : 0;
}

static int trial_class(const bine_call_t *call, const bine_copy_conditions_t *conditions)
{
    /* On a shared core, a trial would time the scheduler. */
    if (!conditions->allows_trials || conditions->is_oversubscribed
        || bine_call_spans_nodes(call)) {
        return BINE_NO_TRIALS;
    }
    size_t bytes = call->count * call->unit_bytes;
    /* Ranks must count the same calls. These differ in length by rank, so none is left out. */
    if (bine_collective_has_offsets(call->collective)) {
        bytes = bine_max_size(bine_call_bytes(call), SHORTEST_TRIAL_BYTES);
    }
    size_t multiple = bytes / SHORTEST_TRIAL_BYTES;
    return bytes < SHORTEST_TRIAL_BYTES
               ? BINE_NO_TRIALS
               : bine_floor_log2((int) bine_min_size(multiple, 1 << (BINE_TRIAL_CLASSES - 1)));
}

/* A segment of a long block is not eager, or an absent receiver would be sent the whole block. */
static size_t eager_bytes(const bine_call_t *call, const bine_copy_conditions_t *conditions)
{
    if (bine_collective_has_edges(call->collective)) {
        return conditions->swaps_in_place ? 0 : CELLS_BYTES;
    }
    size_t blocks = bine_collective_has_blocks(call->collective) ? (size_t) call->size : 1;
    return bine_call_bytes(call) / blocks < 2 * CELLS_BYTES ? CELLS_BYTES : 0;
}

bine_copying_t bine_choose_copying(const bine_call_t *call,
                                   const bine_copy_conditions_t *conditions)
{
    bool streams = usually_streams(call, conditions);
    /* In place, a single copy would have to wait in a buffer, and be copied again. */
    bool takes_cells =
        streams || (conditions->swaps_in_place && 0 == conditions->single_copy_bytes);
    bool is_crowded = has_many_readers(call, conditions);
    bool leaves_data = conditions->is_request && !is_crowded && !conditions->swaps_in_place
                       && !bine_collective_reduces(call->collective)
                       && 0 == conditions->single_copy_bytes;
    size_t longest = leaves_data ? LONGEST_REQUEST_IN_CELLS_BYTES : SIZE_MAX - 1;
    return (bine_copying_t){
        .single_copy_bytes =
            bine_min_size(takes_cells ? SIZE_MAX : usual_threshold(call, conditions), longest + 1),
        .streams = streams,
        .sender_percent = sender_percent(call, conditions),
        .trial_class = trial_class(call, conditions),
        .eager_bytes = eager_bytes(call, conditions),
        .shortest_single_copy_bytes = is_crowded ? SIZE_MAX : BINE_SHORTEST_SINGLE_COPY_BYTES,
        .longest_through_cells = longest};
}

bine_copying_t bine_copying_by(bine_copying_t usual, bine_method_t method)
{
    if (BINE_AS_USUAL != method) {
        usual.streams = BINE_BY_STREAMED_CELLS == method;
        usual.single_copy_bytes = BINE_BY_SINGLE_COPY == method ? usual.shortest_single_copy_bytes
                                                                : usual.longest_through_cells + 1;
    }
    return usual;
}
