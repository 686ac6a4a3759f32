/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Properties of the plans of `shm` and `one_node` that selection and caching depend on. */

#ifndef BINE_CORE_ALGORITHMS_ONE_NODE_H
#define BINE_CORE_ALGORITHMS_ONE_NODE_H

#include "core/compose/thresholds.h"
#include "core/plan/call.h"

/* In a larger node, every rank would read too many others' cache lines. */
#define BINE_MOST_FLAT_RANKS 16

/* For a call in one node: whether it has caches, domains or sockets to follow, or many ranks. */
static inline bool bine_node_has_levels(const bine_call_t *call)
{
    if (NULL == call->topology || call->size > BINE_MOST_FLAT_RANKS) {
        return call->size > BINE_MOST_FLAT_RANKS;
    }
    return call->topology->levels[BINE_NODE].most_members < call->size;
}

/* Whether an allreduce or reduce goes in slices. Two ranks save only arithmetic, and copy more. */
static inline bool bine_one_node_cuts_slices(const bine_call_t *call)
{
    return (call->size > 2 || (call->has_user_op && BINE_ALLREDUCE == call->collective))
           && !bine_is_short_in_node(call);
}

/* Whether the plan moves only whole blocks or vectors. It is then the same as for one unit. */
static inline __attribute__((always_inline)) bool bine_one_node_is_whole(const bine_call_t *call)
{
    bool reduces = bine_collective_reduces(call->collective);
    if (0 != call->segment_bytes) {
        return false;
    }
    if (bine_collective_has_blocks(call->collective)
        && !bine_collective_is(call->collective, BINE_HAS_ROOT | BINE_IS_PERSONALISED)
        && bine_node_has_levels(call)) {
        return false;
    }
    if (bine_collective_has_offsets(call->collective)) {
        return !reduces
               && call->offsets[bine_call_listed_blocks(call)] <= BINE_LONGEST_SEGMENT_BYTES;
    }
    return call->count * call->unit_bytes <= BINE_CACHED_SEGMENT_BYTES
           && !(reduces && !bine_collective_has_blocks(call->collective)
                && bine_one_node_cuts_slices(call));
}

#endif
