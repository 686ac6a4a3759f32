/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The Bine tree, for any size and root: ceil(log2 p) rounds of hops that halve, each about 2/3 as
 * long as a binomial tree's. On 8 members, from root 0:
 *
 *      6  7  0  1  2  3  4  5
 *            o--------o          round 0
 *         o--o        o--o       round 1
 *      o--o  o--o  o--o  o--o    round 2
 *
 * A member that has the data gives away the far half of its interval, to the member a third of the
 * way into it. For powers of two this is the distance-halving tree of De Sensi et al., "Bine Trees"
 * (SC25).
 */

#include "core/patterns/tree.h"

#include "core/plan/arithmetic.h"
#include "core/patterns/butterfly.h"

/* Follows the intervals that contain `me`, from the root's own, which starts at `low`. */
static void halve_intervals(bine_plan_t *plan, bine_tree_t *tree, int low)
{
    tree->rounds = bine_ceil_log2(tree->size);
    if (BINE_NOBODY == tree->me) {
        return;
    }
    tree->edges = bine_plan_allocate(plan, (size_t) tree->rounds, sizeof(*tree->edges));

    int me = low + bine_mod(tree->me - tree->root - low, tree->size);
    int holder = 0;
    for (int round = 0, length = tree->size; length > 1; ++round) {
        int given = length / 2;
        bool gives_low_end = holder - low >= low + length - 1 - holder;
        int first = gives_low_end ? low : low + length - given;
        int child = gives_low_end ? first + given - 1 - given / 3 : first + given / 3;
        bine_tree_add_edge(tree, (bine_edge_t){round, holder, child, first, given});

        if (me >= first && me < first + given) {
            holder = child;
            low = first;
            length = given;
        } else {
            low += gives_low_end ? given : 0;
            length -= given;
        }
    }
}

void bine_tree_bine(bine_plan_t *plan, bine_tree_t *tree)
{
    int third = tree->size / 3;
    bool odd_depth = 1 == bine_ceil_log2(tree->size) % 2;
    halve_intervals(plan, tree, odd_depth ? -third : -(tree->size - 1 - third));
}

void bine_tree_line(bine_plan_t *plan, bine_tree_t *tree)
{
    halve_intervals(plan, tree, -tree->root);
}

void bine_tree_bine_doubling(bine_plan_t *plan, bine_tree_t *tree)
{
    const bine_butterfly_t *butterfly = bine_butterfly_create(plan, BINE_RULE_BINE, tree->size);
    tree->rounds = butterfly->steps;
    if (BINE_NOBODY == tree->me) {
        return;
    }
    tree->edges = bine_plan_allocate(plan, (size_t) tree->rounds, sizeof(*tree->edges));
    int position = bine_butterfly_position(butterfly, bine_mod(tree->me - tree->root, tree->size));
    for (int round = 0; round < tree->rounds; ++round) {
        int holder = bine_butterfly_follow(butterfly, 0, position, round);
        bine_tree_add_edge(
            tree, (bine_edge_t){.round = round,
                                .parent = holder,
                                .child = bine_butterfly_partner(butterfly, holder, round)});
    }
}
