/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reductions whose order of operations depends only on the number of ranks. Each lane is reduced
 * along the aligned tree to a root of its own, from which it goes where it is needed.
 */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/lanes.h"
#include "core/compose/segments.h"
#include "core/compose/spread.h"
#include "core/compose/timing.h"
#include "core/patterns/prefix.h"

#define RUN BINE_REPRODUCIBLE_RUN

static void reduce_to(bine_plan_t *plan, bine_view_t view, int root)
{
    bine_mark_t mark = bine_mark(plan);
    bine_tree_broadcast(plan, plan->world, view.range, root, bine_tree_aligned)->view = view;
    bine_reverse(plan, mark, BINE_COLLECT_IN_ORDER);
}

static void hand_to_root(bine_plan_t *plan, bine_range_t range, int holder)
{
    int *pair = bine_plan_allocate(plan, 2, sizeof(int));
    pair[0] = holder;
    pair[1] = plan->call.root;
    bine_team_t team = bine_team_of(pair, holder == pair[1] ? 1 : 2, plan->call.rank);
    bine_tree_broadcast(plan, team, range, 0, bine_tree_flat);
}

/* Spreads the roots over the clusters, and over the offsets within an aligned power of two. */
static int root_of_lane(const bine_call_t *call, int lane, int lanes)
{
    int start = (int) ((long long) call->size * lane / lanes);
    return 1 == lanes ? call->root : start + lane % bine_max(call->size / lanes, 1);
}

void bine_reproducible_reduce(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    const bine_hierarchy_t *hierarchy = bine_hierarchy(plan);
    int lanes = bine_count_lanes(call, hierarchy);
    bine_pipeline_lanes(plan);
    bool is_allreduce = BINE_ALLREDUCE == call->collective;
    if (is_allreduce && 1 == lanes && bine_is_power_of_two(call->size) && 0 == hierarchy->top) {
        /* Recursive doubling groups the operands in the same way, in half the rounds. */
        bine_allreduce_whole(plan, plan->world, bine_call_vector(call), BINE_RULE_XOR_FAR,
                             BINE_FOLD_EVENLY);
        return;
    }
    bine_trees_t trees = bine_choose_trees(plan, hierarchy, lanes, BINE_FROM_MANY_ROOTS, false);
    bine_parallel_t parallel = bine_parallel(plan);
    for (int i = 0; i < lanes; ++i) {
        bine_view_t view = bine_view_even(bine_range_part(bine_call_vector(call), i, lanes), 1);
        int root = root_of_lane(call, i, lanes);
        bine_parallel_branch(plan, &parallel, 0);
        reduce_to(plan, view, root);
        if (is_allreduce) {
            bine_spread_lane(plan, &trees, bine_hierarchy_lane(plan, hierarchy, i, root), view);
        } else {
            hand_to_root(plan, view.range, root);
        }
    }
    bine_parallel_join(plan, &parallel);
}

void bine_reproducible_reduce_scatter(bine_plan_t *plan)
{
    bine_slices_t slices = bine_slices_by_rank(plan);
    bine_parallel_t parallel = bine_parallel(plan);
    for (int i = 0; i < slices.count; ++i) {
        bine_parallel_branch(plan, &parallel, 0);
        reduce_to(plan, bine_slice_view(&plan->call, &slices, i), bine_slice_root(&slices, i));
        bine_slice_scatter(plan, &slices, i);
    }
    bine_parallel_join(plan, &parallel);
    bine_pipeline_lanes(plan);
}

/* Every `stride`-th member takes part, and they scan along chains of RUN members. */
static void scan_runs(bine_plan_t *plan, const bine_team_t *team, int stride, bine_range_t own)
{
    int takers = team->size / stride;
    int first = bine_min(bine_max(team->me, 0) / stride, takers - 1) / RUN * RUN;
    bine_prefix_t run = {
        bine_team_slice(team, (first + 1) * stride - 1, stride, bine_min(RUN, takers - first)),
        bine_min(RUN, takers), BINE_CHAIN};
    bine_prefix_inclusive(plan, &run, own);
}

/* The last of each run has its result by now, and passes it along the next run. */
static void carry_into_runs(bine_plan_t *plan, const bine_team_t *team, int stride,
                            bine_range_t own, bine_range_t carry)
{
    int takers = team->size / stride;
    int last = bine_max((team->me + 1) / stride / RUN, 1) * RUN;
    bine_team_t run =
        bine_team_slice(team, last * stride - 1, stride, bine_min(RUN, takers - last + 1));
    bine_local_copy(plan, 0 == run.me, own, carry);
    bine_tree_broadcast(plan, run, carry, 0, bine_tree_chain);
    bine_allow_rounds(plan, RUN - 1);
    bine_local_prepend(plan, run.me > 0, carry, own);
}

/* Chains of chains take few rounds at any size, and still pipeline a long vector. */
static void scan_by_runs(bine_plan_t *plan, bine_team_t team, bine_range_t own)
{
    bine_range_t carry = bine_plan_temporary(plan, own.length);
    int stride = 1;
    for (; team.size / stride >= RUN; stride *= RUN) {
        scan_runs(plan, &team, stride, own);
    }
    scan_runs(plan, &team, stride, own);
    while (stride > 1) {
        stride /= RUN;
        carry_into_runs(plan, &team, stride, own, carry);
    }
}

/* An exscan gives each rank the same bits as a scan gives the rank before it. */
void bine_reproducible_scan(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_range_t vector = bine_call_vector(call);
    if (call->size <= RUN) {
        bine_scan_chain(plan);
        return;
    }
    if (BINE_SCAN == call->collective) {
        scan_by_runs(plan, plan->world, vector);
    } else {
        bine_range_t own = bine_plan_temporary(plan, vector.length);
        bine_local_copy(plan, call->rank < call->size - 1, vector, own);
        scan_by_runs(plan, bine_team_slice(&plan->world, 0, 1, call->size - 1), own);
        bine_prefix_shift(plan, plan->world, own, vector);
    }
    bine_pipeline_vector(plan);
}
