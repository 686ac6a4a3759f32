/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "plan/call.h"

static const bine_range_t nothing = {0, 0};

bine_range_t bine_call_blocks(const bine_call_t *call, int first, int count)
{
    if (NULL != call->offsets) {
        size_t start = call->offsets[first];
        return (bine_range_t){start, call->offsets[first + count] - start};
    }
    return (bine_range_t){(size_t) first * call->count, (size_t) count * call->count};
}

bine_range_t bine_call_vector(const bine_call_t *call)
{
    return bine_call_blocks(call, 0, bine_collective_has_blocks(call->collective) ? call->size : 1);
}

bine_range_t bine_call_input(const bine_call_t *call)
{
    switch (call->collective) {
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
    case BINE_GATHER:
        return bine_call_blocks(call, call->rank, 1);
    case BINE_BCAST:
    case BINE_SCATTER:
        return call->rank == call->root ? bine_call_vector(call) : nothing;
    default:
        return bine_call_vector(call);
    }
}

bine_range_t bine_call_output(const bine_call_t *call)
{
    switch (call->collective) {
    case BINE_REDUCE_SCATTER:
    case BINE_REDUCE_SCATTER_BLOCK:
    case BINE_SCATTER:
        return bine_call_blocks(call, call->rank, 1);
    case BINE_GATHER:
    case BINE_REDUCE:
        return call->rank == call->root ? bine_call_vector(call) : nothing;
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV:
        return bine_call_blocks(call, call->size, call->size);
    default:
        return bine_call_vector(call);
    }
}
