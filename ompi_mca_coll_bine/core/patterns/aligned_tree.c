/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The aligned tree, for reproducible reductions: ceil(log2 p) rounds of n bytes. On 6 ranks it
 * reduces as ((0 + 1) + (2 + 3)) + (4 + 5) for any root. As a broadcast from root 1:
 *
 *   round 0   1 -> 5                        splits 0-3 from 4-5
 *   round 1   1 -> 3                        splits 0-1 from 2-3
 *   round 2   1 -> 0   3 -> 2   5 -> 4
 *
 * Limitations: the team must be all ranks, and the tree cannot scatter.
 */

#include "core/patterns/tree.h"

#include "core/plan/arithmetic.h"

/*
 * Picks the child that serves the ranks from `low` up to `high`. It is in the parent's own cluster
 * if at least half of them are. The offset spreads the trees of different roots over the ranks.
 */
static int child_among(const bine_topology_t *topology, int parent, int offset, int low, int high)
{
    for (int i = 0; NULL != topology && NULL == topology->ranks && i < BINE_LEVELS; ++i) {
        const bine_level_t *level = &topology->levels[i];
        if (bine_topology_divides(topology, i)) {
            int cluster = bine_level_cluster_at(level, parent);
            int start = bine_max(bine_cluster_start(level, cluster), low);
            int end = bine_min(bine_cluster_start(level, cluster + 1), high);
            if (2 * (end - start) >= high - low) {
                return start + offset % (end - start);
            }
        }
    }
    return low + offset % (high - low);
}

void bine_tree_aligned(bine_plan_t *plan, bine_tree_t *tree)
{
    assert(tree->size == plan->call.size && BINE_NOBODY != tree->me);
    tree->rounds = bine_ceil_log2(tree->size);
    tree->edges = bine_plan_allocate(plan, (size_t) tree->rounds, sizeof(*tree->edges));
    int parent = tree->root;
    for (int round = 0; round < tree->rounds; ++round) {
        int half = 1 << (tree->rounds - 1 - round);
        int other = (parent ^ half) & -half;
        if (other < tree->size) {
            int child = child_among(plan->call.topology, parent, parent % half, other,
                                    other + bine_min(half, tree->size - other));
            bine_tree_add_edge(tree, (bine_edge_t){.round = round,
                                                   .parent = parent - tree->root,
                                                   .child = child - tree->root});
            parent = (tree->me & -half) == other ? child : parent;
        }
    }
}
