/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/lanes.h"

#include "core/compose/allreduce.h"
#include "core/compose/timing.h"

/* Every lane adds stages to every rank's plan. */
#define MOST_LANES 32

/* Even where clusters are small, some lanes can cross while others still reduce. */
#define LEAST_WANTED_LANES 4

int bine_count_lanes(const bine_call_t *call, const bine_hierarchy_t *hierarchy)
{
    int level = bine_max(hierarchy->top - 1, 0);
    int wanted = bine_max(hierarchy->levels[level].clusters.most_ranks, LEAST_WANTED_LANES);
    size_t affordable = bine_call_bytes(call) / bine_efficient_bytes(bine_network_prices(call));
    int lanes = (int) bine_min_size((size_t) bine_min(wanted, MOST_LANES), affordable);
    /* With a root the count is even, so that two trees get half of the lanes each. */
    return bine_max(lanes - (bine_collective_has_root(call->collective) ? lanes % 2 : 0), 1);
}

/* A slice may be shorter than a lane, since the roots share the overhead. */
static int count_slices(const bine_call_t *call)
{
    size_t affordable = bine_max_size(bine_call_bytes(call) / bine_network_prices(call).message, 1);
    return (int) bine_min_size((size_t) bine_min(call->size, MOST_LANES), affordable);
}

/* Each cluster gets its share of the slices, rounded up. */
static bine_slices_t cut(bine_plan_t *plan, const bine_level_t *clusters, const int *ranks)
{
    long long size = plan->call.size;
    int wanted = count_slices(&plan->call);
    int *starts =
        bine_plan_allocate(plan, (size_t) wanted + (size_t) clusters->count + 1, sizeof(int));
    int count = 0;
    for (int cluster = 0; cluster < clusters->count; ++cluster) {
        long long members = bine_cluster_size(clusters, cluster);
        long long share = (members * wanted + size - 1) / size;
        for (int i = 0; i < share; ++i) {
            starts[count++] = bine_cluster_start(clusters, cluster) + (int) (members * i / share);
        }
    }
    starts[count] = plan->call.size;
    return (bine_slices_t){count, starts, ranks};
}

bine_slices_t bine_slices_by_cluster(bine_plan_t *plan, const bine_hierarchy_t *hierarchy)
{
    int level = 0;
    while (hierarchy->levels[level].clusters.count > count_slices(&plan->call)) {
        ++level;
    }
    return cut(plan, &hierarchy->levels[level].clusters, hierarchy->topology->ranks);
}

bine_slices_t bine_slices_by_rank(bine_plan_t *plan)
{
    return cut(plan, &(bine_level_t){.count = 1, .first = (int[]){0, plan->call.size}}, NULL);
}

int bine_slice_root(const bine_slices_t *slices, int slice)
{
    return NULL == slices->ranks ? slices->starts[slice] : slices->ranks[slices->starts[slice]];
}

bine_view_t bine_slice_view(const bine_call_t *call, const bine_slices_t *slices, int slice)
{
    bine_view_t view = bine_view_of_call(call);
    view.bounds = &slices->starts[slice];
    view.chunks = slices->ranks;
    return view;
}

void bine_slice_scatter(bine_plan_t *plan, const bine_slices_t *slices, int slice)
{
    const bine_call_t *call = &plan->call;
    int longest = 0;
    for (int i = 0; i < slices->count; ++i) {
        longest = bine_max(longest, slices->starts[i + 1] - slices->starts[i]);
    }
    bine_team_t all = plan->world;
    all.ranks = slices->ranks;
    all.me = NULL == slices->ranks ? call->rank : bine_topology_index(call->topology, call->rank);
    const int *bounds = &slices->starts[slice];
    bine_view_t blocks = bine_view_of_call(call);
    blocks.chunks = slices->ranks;
    blocks.first_block = bounds[0];
    bine_stage_t *stage = bine_tree_scatter(
        plan, bine_team_slice(&all, bounds[0], 1, bounds[1] - bounds[0]), blocks, 0, bine_tree_fan);
    stage->packed = NULL != slices->ranks && bine_blocks_are_short(call);
    stage->only_moves = true;
    bine_allow_rounds(plan, bine_tree_rounds(plan, bine_tree_fan, longest));
}
