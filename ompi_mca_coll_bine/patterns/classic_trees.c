/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Tree shapes other than Bine's. */

#include "patterns/tree.h"

#include "plan/arithmetic.h"

/* This member's number when counting from the root, after making room for its edges. */
static int begin_edges(bine_plan_t *plan, bine_tree_t *tree, int most_edges)
{
    tree->edges = bine_plan_allocate(plan, (size_t) most_edges, sizeof(*tree->edges));
    return bine_mod(tree->me - tree->root, tree->size);
}

void bine_tree_flat(bine_plan_t *plan, bine_tree_t *tree)
{
    tree->rounds = 1;
    if (BINE_NOBODY == tree->me) {
        return;
    }
    bool is_root = tree->me == tree->root;
    int me = begin_edges(plan, tree, is_root ? tree->size : 1);
    for (int child = is_root ? 1 : me; child < (is_root ? tree->size : me + 1); ++child) {
        bine_tree_add_edge(tree, (bine_edge_t){0, 0, child, child, 1});
    }
}

void bine_tree_stemmed(bine_plan_t *plan, bine_tree_t *tree)
{
    tree->rounds = bine_ceil_log2(tree->size);
    if (BINE_NOBODY == tree->me) {
        return;
    }
    int me = begin_edges(plan, tree, 3);
    int relatives[] = {me, 2 * me, 2 * me + 1};
    for (int i = 0; i < 3; ++i) {
        int child = relatives[i];
        if (child > 0 && child < tree->size) {
            bine_tree_add_edge(tree, (bine_edge_t){bine_floor_log2(child), child / 2, child, 0, 0});
        }
    }
}
