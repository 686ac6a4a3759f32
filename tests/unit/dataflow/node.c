/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "node.h"

#include "support.h"

#include <string.h>

/* The member's result at a place in its output. */
static unit_t result_at(const bine_call_t *call, unit_t *const *inputs, size_t place)
{
    size_t source = place / call->count;
    size_t in_own_block = (size_t) call->rank * call->count + place % call->count;
    switch (call->collective) {
    case BINE_ALLGATHER:
    case BINE_GATHER:
        return inputs[source][place % call->count];
    case BINE_ALLTOALL:
        return inputs[source][in_own_block];
    case BINE_BCAST:
        return inputs[call->root][place];
    case BINE_SCATTER:
        return inputs[call->root][in_own_block];
    default:
        place = BINE_REDUCE == call->collective ? place : in_own_block;
        unit_t sum = inputs[0][place];
        for (int member = 1; member < call->size; ++member) {
            sum = data_reduce(sum, inputs[member][place], true);
        }
        return sum;
    }
}

static size_t output_length(const bine_call_t *call)
{
    bool keeps_input = BINE_BCAST == call->collective && call->rank == call->root;
    return keeps_input ? 0 : bine_call_output(call).length;
}

void node_perform(bine_call_t call, unit_t *const *inputs, unit_t *const *outputs)
{
    unit_t *results[MOST_RANKS];
    for (call.rank = 0; call.rank < call.size; ++call.rank) {
        results[call.rank] = allocate(output_length(&call), sizeof(unit_t));
        for (size_t place = 0; place < output_length(&call); ++place) {
            results[call.rank][place] = result_at(&call, inputs, place);
        }
    }
    for (call.rank = 0; call.rank < call.size; ++call.rank) {
        memcpy(outputs[call.rank], results[call.rank], output_length(&call) * sizeof(unit_t));
        free(results[call.rank]);
    }
}
