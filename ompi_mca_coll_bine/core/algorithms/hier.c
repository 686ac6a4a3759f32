/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * bine_hier, which follows the topology's levels. At a level of g clusters, a long vector of n
 * bytes puts 2(g - 1)n bytes between them in an allreduce, and (g - 1)n in bcast, reduce, allgather
 * and reduce_scatter, which is the least possible. Without levels, it is the flat Bine algorithm.
 */

#include "core/algorithms/builders.h"

#include "core/algorithms/one_node.h"
#include "core/compose/aggregate.h"
#include "core/compose/allreduce.h"
#include "core/compose/lanes.h"
#include "core/compose/segments.h"
#include "core/compose/spread.h"
#include "core/compose/timing.h"
#include "core/patterns/bruck.h"
#include "core/patterns/direct.h"
#include "core/plan/derived_teams.h"

/*
 * Lanes start in waves, so that the links are busy while later lanes still reduce. With more waves,
 * a late lane's first message to a peer would queue behind an early lane's last.
 */
#define WAVES 2

static bool has_levels(const bine_call_t *call)
{
    return bine_has_hierarchy(call) || (!bine_call_spans_nodes(call) && bine_node_has_levels(call));
}

static bine_view_t lane_view(const bine_call_t *call, int lane, int lanes)
{
    return bine_view_even(bine_range_part(bine_call_vector(call), lane, lanes), 1);
}

void bine_hier_allreduce(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    if (!has_levels(call)) {
        bine_allreduce_bine(plan);
        return;
    }
    const bine_hierarchy_t *hierarchy = bine_hierarchy(plan);
    /* The top level's allreduce cuts the vector itself, so only inner levels need lanes. */
    int lanes = 0 == hierarchy->top ? 1 : bine_count_lanes(call, hierarchy);
    bine_trees_t inwards = bine_choose_trees(plan, hierarchy, lanes, BINE_FROM_LEADERS, false);
    bine_trees_t outwards = bine_choose_trees(plan, hierarchy, lanes, BINE_FROM_LEADERS, true);
    bine_task_t task = bine_hierarchy_task(plan, hierarchy, hierarchy->top, lanes);
    bine_choice_t across = BINE_IN_NODE == task.medium && bine_is_short_in_node(call)
                               ? (bine_choice_t){BINE_BY_WHOLE, BINE_WIDE_RADIX, 0}
                               : bine_cheapest_allreduce(&task);

    bine_parallel_t parallel = bine_parallel(plan);
    for (int i = 0; i < lanes; ++i) {
        bine_view_t view = lane_view(call, i, lanes);
        const bine_lane_t *lane = bine_hierarchy_lane(plan, hierarchy, i, BINE_NOBODY);
        bine_parallel_branch(plan, &parallel, i * WAVES / bine_max(lanes, WAVES));
        bine_mark_t mark = bine_mark(plan);
        bine_spread_lane(plan, &outwards, lane, view);
        bine_reverse(plan, mark, BINE_COLLECT_REDUCING);
        /* An odd size puts extra load on one member, so each lane rotates the team. */
        bine_team_t top = bine_lane_cluster(plan, lane, hierarchy->top).team;
        bine_allreduce_by(plan, bine_team_turn(plan, &top, i % top.size, 1), view.range, across);
        bine_spread_lane(plan, &inwards, lane, view);
    }
    bine_parallel_join(plan, &parallel);
    (lanes > 1 ? bine_pipeline_lanes : bine_overlap)(plan);
}

void bine_hier_bcast(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    /* Even with a group for each rank, the flat forms put more than needed on the uplinks. */
    if (!has_levels(call) && !bine_has_groups(call)) {
        bine_bcast_bine(plan);
        return;
    }
    const bine_hierarchy_t *hierarchy = bine_hierarchy(plan);
    bool reduces = BINE_REDUCE == call->collective;
    /* Two nodes need no lanes, unless the vector is so long that copies inside them matter. */
    bool is_one_hop = 2 == bine_call_clusters(call, BINE_NODE) && !bine_has_groups(call)
                      && bine_call_bytes(call) <= BINE_CACHED_SEGMENT_BYTES;
    /* A bcast within one node has no lanes, so that its plan is the same at every length. */
    bool is_in_lanes = !is_one_hop && (reduces || bine_call_spans_nodes(call));
    int lanes = is_in_lanes ? bine_count_lanes(call, hierarchy) : 1;
    bine_trees_t trees = bine_choose_trees(plan, hierarchy, lanes, BINE_FROM_ONE_ROOT, reduces);
    bine_parallel_t parallel = bine_parallel(plan);
    for (int i = 0; i < lanes; ++i) {
        bine_parallel_branch(plan, &parallel, 0);
        (lanes > 1 ? bine_spread_relieving_root : bine_spread_lane)(
            plan, &trees, bine_hierarchy_lane(plan, hierarchy, i, call->root),
            lane_view(call, i, lanes));
    }
    bine_parallel_join(plan, &parallel);
    plan->segment_bytes = BINE_CACHED_SEGMENT_BYTES;
    if (lanes > 1) {
        bine_pipeline_lanes(plan);
    }
    bine_orient(plan);
}

/* Each slice is gathered at its first rank, which broadcasts it. */
static void allgather_in_slices(bine_plan_t *plan, const bine_hierarchy_t *hierarchy)
{
    const bine_call_t *call = &plan->call;
    bine_slices_t slices = bine_slices_by_cluster(plan, hierarchy);
    bine_trees_t trees = bine_choose_trees(plan, hierarchy, slices.count, BINE_FROM_MANY_ROOTS,
                                           bine_collective_reduces(call->collective));
    bine_parallel_t parallel = bine_parallel(plan);
    for (int i = 0; i < slices.count; ++i) {
        bine_parallel_branch(plan, &parallel, 0);
        bine_mark_t mark = bine_mark(plan);
        bine_slice_scatter(plan, &slices, i);
        bine_reverse(plan, mark, BINE_COLLECT_BLOCKS);
        bine_spread_lane(plan, &trees,
                         bine_hierarchy_lane(plan, hierarchy, i, bine_slice_root(&slices, i)),
                         bine_slice_view(call, &slices, i));
    }
    bine_parallel_join(plan, &parallel);
    bine_pipeline_lanes(plan);
}

/* The leader of each outermost cluster gathers its blocks, and swaps them with the others. */
static void allgather_through_leaders(bine_plan_t *plan, const bine_hierarchy_t *hierarchy)
{
    const bine_call_t *call = &plan->call;
    const bine_lane_t *lane = bine_hierarchy_leaders(plan, hierarchy);
    bine_mark_t mark = bine_mark(plan);
    bine_spread_blocks(plan, lane);
    bine_reverse(plan, mark, BINE_COLLECT_BLOCKS);
    bine_cluster_t top = bine_lane_cluster(plan, lane, hierarchy->top);
    bine_task_t task = bine_hierarchy_task(plan, hierarchy, hierarchy->top, 1);
    bine_bruck_allgather(plan, top.team, top.blocks,
                         bine_max(bine_cheapest_allgather(&task).radix, 2))
        ->packed = true;
    bine_trees_t trees = bine_choose_trees(plan, hierarchy, 1, BINE_FROM_LEADERS,
                                           bine_collective_reduces(call->collective));
    bine_spread_lane(plan, &trees, lane, lane_view(call, 0, 1));
}

void bine_hier_allgather(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    if (!has_levels(call)) {
        bine_allgather_bine(plan);
        return;
    }
    (bine_vector_is_short(call) ? allgather_through_leaders
                                : allgather_in_slices)(plan, bine_hierarchy(plan));
    bine_orient(plan);
}

/* Unless the vector is short, no block passes through a third group. */
void bine_hier_scatter(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    if (!bine_has_hierarchy(call) && !bine_has_groups(call)) {
        bine_scatter_bine(plan);
        return;
    }
    if (bine_blocks_are_short(call)) {
        bine_overlap(plan);
        const bine_lane_t *lane = bine_hierarchy_leaders(plan, bine_hierarchy(plan));
        bine_cluster_t top = bine_lane_cluster(plan, lane, lane->hierarchy->top);
        bine_task_t task = bine_hierarchy_task(plan, lane->hierarchy, lane->hierarchy->top, 1);
        bine_tree_shape_t *shape = bine_vector_is_short(call)
                                       ? bine_tree_of_radix(bine_cheapest_scatter(&task).radix)
                                       : bine_tree_flat;
        bine_tree_scatter(plan, top.team, top.blocks, top.leader, shape)->packed = true;
        bine_spread_blocks(plan, lane);
        bine_orient(plan);
    } else {
        bine_scatter_linear(plan);
    }
}

void bine_hier_alltoall(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    if (!bine_blocks_are_relayable(call)) {
        bine_direct_alltoall(plan, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
    } else if (bine_has_hierarchy(call)) {
        bine_aggregate_alltoall(plan);
    } else {
        bine_alltoall_bine(plan);
    }
}
