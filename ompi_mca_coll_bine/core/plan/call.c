/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/call.h"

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
    return bine_call_blocks(call, 0, bine_call_sent_blocks(call));
}

/* Whether this rank's only block in one direction is the root's. */
static bool is_with_root(const bine_call_t *call, bool is_sent)
{
    return (is_sent ? BINE_GATHERV : BINE_SCATTERV) == call->collective;
}

int bine_call_peer(const bine_call_t *call, int block)
{
    if (bine_collective_has_neighbors(call->collective)) {
        return call->neighbors->ranks[block];
    }
    int sent = bine_call_sent_blocks(call);
    if (is_with_root(call, block < sent)) {
        return call->root;
    }
    return block < sent ? block : block - sent;
}

int bine_call_next_block(const bine_call_t *call, bool is_sent, int peer, int previous)
{
    int sent = bine_call_sent_blocks(call);
    int block = is_sent ? 0 : sent;
    int end = is_sent ? sent : sent + bine_call_received_blocks(call);
    if (!bine_collective_has_neighbors(call->collective)) {
        int only = is_with_root(call, is_sent) ? block : block + peer;
        return BINE_NO_BLOCK == previous && only < end && bine_call_peer(call, only) == peer
                   ? only
                   : BINE_NO_BLOCK;
    }
    const bine_neighbors_t *neighbors = call->neighbors;
    int turn = BINE_NO_BLOCK == previous ? block : bine_neighbors_in_order(neighbors, previous) + 1;
    for (; turn < end; ++turn) {
        if (neighbors->ranks[bine_neighbors_in_order(neighbors, turn)] == peer) {
            return bine_neighbors_in_order(neighbors, turn);
        }
    }
    return BINE_NO_BLOCK;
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
    if (bine_collective_is_personalised(call->collective)) {
        return bine_call_blocks(call, bine_call_sent_blocks(call), bine_call_received_blocks(call));
    }
    switch (call->collective) {
    case BINE_REDUCE_SCATTER:
    case BINE_REDUCE_SCATTER_BLOCK:
    case BINE_SCATTER:
        return bine_call_blocks(call, call->rank, 1);
    case BINE_GATHER:
    case BINE_REDUCE:
        return call->rank == call->root ? bine_call_vector(call) : nothing;
    case BINE_EXSCAN:
        return 0 == call->rank ? nothing : bine_call_vector(call);
    default:
        return bine_call_vector(call);
    }
}

size_t bine_call_edge_bytes(const bine_call_t *call)
{
    size_t sent = bine_call_vector(call).length;
    size_t received =
        bine_collective_has_root(call->collective) ? bine_call_output(call).length : 0;
    return (sent > received ? sent : received) * call->unit_bytes;
}
