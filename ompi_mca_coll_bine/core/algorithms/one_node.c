/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * `shm` and `one_node`: few steps, where any two ranks of a node are equally close.
 * A node with levels takes the plans of bine_hier.
 *
 * Plans that only move data send whole blocks, and are the same at every length. If ranks disagree
 * on a length, their messages therefore still match, and the error is found. The transport does the
 * pipelining.
 */

#include "core/algorithms/one_node.h"

#include "core/algorithms/builders.h"
#include "core/compose/allreduce.h"
#include "core/patterns/direct.h"
#include "core/patterns/tree.h"

#define SLICE_BYTES (64 * BINE_KIB)
#define MOST_PARTS 64

static void spread_slices(bine_plan_t *plan, bine_view_t slices)
{
    bine_direct_allgather(plan, plan->world, slices, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
}

/*
 * Every rank reduces a slice, so that all cores share the arithmetic. The vector goes part by part,
 * and a slice is handed on before it leaves the cache. On 3 ranks, in 2 parts:
 *
 *   | 0 | 1 | 2 | 0 | 1 | 2 |   reduce 3 slices, pass them on; reduce 3 more, pass them on
 */
static void reduce_in_slices(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    size_t wanted = bine_call_bytes(call) / SLICE_BYTES / (size_t) call->size;
    int parts = (int) bine_min_size(bine_max_size(wanted, 1), MOST_PARTS);
    for (int i = 0; i < parts; ++i) {
        bine_view_t slices =
            bine_view_even(bine_range_part(bine_call_vector(call), i, parts), call->size);
        bine_mark_t mark = bine_mark(plan);
        if (BINE_REDUCE == call->collective) {
            bine_tree_scatter(plan, plan->world, slices, call->root, bine_tree_flat)->only_moves =
                true;
        }
        spread_slices(plan, slices);
        bine_reverse(plan, mark, BINE_COLLECT_REDUCING);
        if (BINE_ALLREDUCE == call->collective) {
            spread_slices(plan, slices);
        }
    }
}

static void reduce(bine_plan_t *plan)
{
    bine_call_t *call = &plan->call;
    bine_range_t vector = bine_call_vector(call);
    plan->segment_bytes = BINE_CACHED_SEGMENT_BYTES;
    if (bine_collective_has_blocks(call->collective)) {
        bine_reduce_scatter_direct(plan);
    } else if (bine_one_node_cuts_slices(call)) {
        reduce_in_slices(plan);
    } else if (BINE_REDUCE == call->collective) {
        bine_tree_broadcast(plan, plan->world, vector, call->root, bine_tree_wide);
        bine_orient(plan);
    } else if (call->size <= 2) {
        bine_allreduce_whole(plan, plan->world, vector, BINE_RULE_XOR, BINE_FOLD_EVENLY);
    } else {
        call->radix = BINE_WIDE_RADIX;
        bine_allreduce_recursive_exchange(plan);
    }
}

/* The builder for a node with levels, or NULL where each block goes straight to one rank. */
static bine_builder_t *through_levels(bine_collective_t collective)
{
    switch (collective) {
    case BINE_ALLTOALL:
    case BINE_GATHER:
    case BINE_SCATTER:
        return NULL;
    case BINE_ALLREDUCE:
    case BINE_BARRIER:
        return bine_hier_allreduce;
    case BINE_BCAST:
    case BINE_REDUCE:
        return bine_hier_bcast;
    default:
        return bine_hier_allgather;
    }
}

void bine_one_node(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    if (bine_node_has_levels(call) && NULL != through_levels(call->collective)) {
        through_levels(call->collective)(plan);
        return;
    }
    switch (call->collective) {
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
        spread_slices(plan, bine_view_of_call(call));
        break;
    case BINE_ALLTOALL:
        bine_direct_alltoall(plan, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
        break;
    case BINE_BCAST:
        bine_tree_broadcast(plan, plan->world, bine_call_vector(call), call->root, bine_tree_fan);
        break;
    case BINE_GATHER:
    case BINE_SCATTER:
        bine_scatter_linear(plan);
        break;
    default:
        reduce(plan);
        break;
    }
}
