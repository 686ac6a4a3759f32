/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/spread.h"

#include "core/compose/allreduce.h"
#include "core/compose/timing.h"
#include "core/plan/derived_teams.h"

#define ROOT_RADIX 2

bine_trees_t bine_choose_trees(const bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                               int lanes, bine_origin_t origin, bool will_reduce)
{
    bine_trees_t trees = {.hierarchy = hierarchy,
                          .outermost = hierarchy->top - (BINE_FROM_LEADERS == origin)};
    for (int level = 0; level <= trees.outermost; ++level) {
        bine_task_t task = bine_hierarchy_task(plan, hierarchy, level, lanes);
        /* Just below the top, members take turns; see bine_spread_relieving_root(). */
        if (BINE_FROM_ONE_ROOT != origin || level == hierarchy->top - 1) {
            task.roots = bine_min(lanes, task.members);
        }
        if (BINE_IN_NODE == task.medium && (!will_reduce || bine_is_short_in_node(&plan->call))) {
            /* A root that sends every lane into its node needs the others' help. */
            int fan = BINE_FROM_ONE_ROOT == origin && lanes > 1 ? ROOT_RADIX : BINE_FAN_RADIX;
            trees.at[level] = (bine_choice_t){BINE_BY_TREE, will_reduce ? BINE_WIDE_RADIX : fan, 0};
        } else {
            trees.at[level] = bine_cheapest_tree(&task);
        }
    }
    return trees;
}

static void add_tree(bine_plan_t *plan, const bine_trees_t *trees, const bine_lane_t *lane,
                     int level, bine_cluster_t cluster, bine_view_t view)
{
    bine_choice_t choice = trees->at[level];
    bine_tree_shape_t *shape = BINE_BY_TREE == choice.way         ? bine_tree_of_radix(choice.radix)
                               : BINE_BY_NEIGHBOURS == choice.way ? bine_tree_chain
                                                                  : bine_tree_stemmed;
    int rounds =
        bine_tree_rounds(plan, shape, trees->hierarchy->levels[level].clusters.most_members);
    if (BINE_NOBODY == cluster.team.me) {
        plan->rounds += rounds;
        return;
    }
    /* A member that forwards in one tree is a leaf in the other (Sanders, Speck and Traeff). */
    if (BINE_BY_TWO_TREES == choice.way && 1 == lane->number % 2) {
        cluster.team = bine_team_turn(plan, &cluster.team, cluster.leader, -1);
        cluster.leader = 0;
    }
    bine_stage_t *stage =
        bine_tree_broadcast(plan, cluster.team, view.range, cluster.leader, shape);
    stage->view = view;
    stage->packed = NULL != view.chunks && bine_blocks_are_short(&plan->call);
    bine_allow_rounds(plan, rounds);
}

static void spread_from(bine_plan_t *plan, const bine_trees_t *trees, const bine_lane_t *lane,
                        int level, bine_view_t view)
{
    for (; level >= 0; --level) {
        add_tree(plan, trees, lane, level, bine_lane_cluster(plan, lane, level), view);
    }
}

void bine_spread_lane(bine_plan_t *plan, const bine_trees_t *trees, const bine_lane_t *lane,
                      bine_view_t view)
{
    spread_from(plan, trees, lane, trees->outermost, view);
}

void bine_spread_relieving_root(bine_plan_t *plan, const bine_trees_t *trees,
                                const bine_lane_t *lane, bine_view_t view)
{
    const bine_hierarchy_t *hierarchy = lane->hierarchy;
    int level = hierarchy->top - 1;
    int group = lane->root_members[hierarchy->top];
    const int *first = level < 0 || BINE_IN_NODE == hierarchy->levels[level].medium
                           ? NULL
                           : &hierarchy->levels[level].clusters.first_member[group];
    if (NULL == first || 1 == first[1] - first[0]) {
        bine_spread_lane(plan, trees, lane, view);
        return;
    }
    int turn = lane->number % (first[1] - first[0] - 1);
    int member = first[0] + turn;
    int *pair = bine_plan_allocate(plan, 2, sizeof(int));
    pair[0] = plan->call.root;
    pair[1] = bine_lane_rank(lane, level, member + (member >= lane->root_members[level]));
    bine_tree_broadcast(plan, bine_team_of(pair, 2, plan->call.rank), view.range, 0,
                        bine_tree_flat);

    bine_cluster_t top = bine_lane_cluster(plan, lane, hierarchy->top);
    top.team = bine_team_replace(plan, &top.team, group, pair[1]);
    add_tree(plan, trees, lane, hierarchy->top, top, view);

    bine_cluster_t own = bine_lane_cluster(plan, lane, level);
    if (hierarchy->levels[level].own == group) {
        own.team = bine_team_replace(plan, &own.team, own.leader, BINE_NOBODY);
        own.leader = turn;
    }
    add_tree(plan, trees, lane, level, own, view);
    spread_from(plan, trees, lane, level - 1, view);
}

void bine_spread_blocks(bine_plan_t *plan, const bine_lane_t *lane)
{
    for (int level = lane->hierarchy->top - 1; level >= 0; --level) {
        bine_cluster_t own = bine_lane_cluster(plan, lane, level);
        bine_stage_t *stage =
            bine_tree_scatter(plan, own.team, own.blocks, own.leader, bine_tree_fan);
        stage->packed = true;
        stage->only_moves = true;
        int members = lane->hierarchy->levels[level].clusters.most_members;
        bine_allow_rounds(plan, bine_tree_rounds(plan, bine_tree_fan, members));
    }
}
