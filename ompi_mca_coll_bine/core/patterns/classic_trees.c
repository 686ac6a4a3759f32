/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The classic tree shapes of tree.h: flat, k-nomial, chain and binary. */

#include "core/patterns/tree.h"

#include "core/plan/arithmetic.h"

/* Makes room for this member's edges, and returns its number counted from the root. */
static int begin_edges(bine_plan_t *plan, bine_tree_t *tree, int most_edges)
{
    tree->edges = bine_plan_allocate(plan, (size_t) most_edges, sizeof(*tree->edges));
    return bine_mod(tree->me - tree->root, tree->size);
}

static void star(bine_plan_t *plan, bine_tree_t *tree, bool one_by_one)
{
    tree->rounds = one_by_one ? tree->size - 1 : 1;
    if (BINE_NOBODY == tree->me) {
        return;
    }
    bool is_root = tree->me == tree->root;
    begin_edges(plan, tree, is_root ? tree->size : 1);
    for (int member = is_root ? 0 : tree->me; member < (is_root ? tree->size : tree->me + 1);
         ++member) {
        int round = one_by_one ? member - (member > tree->root) : 0;
        int child = member - tree->root;
        if (0 != child) {
            bine_tree_add_edge(tree, (bine_edge_t){round, 0, child, child, 1});
        }
    }
}

void bine_tree_flat(bine_plan_t *plan, bine_tree_t *tree)
{
    star(plan, tree, false);
}

void bine_tree_one_by_one(bine_plan_t *plan, bine_tree_t *tree)
{
    star(plan, tree, true);
}

static void with_radix(bine_plan_t *plan, bine_tree_t *tree, int radix)
{
    tree->rounds = bine_ceil_log(radix, tree->size);
    if (BINE_NOBODY == tree->me) {
        return;
    }
    int me = begin_edges(plan, tree, tree->rounds * (radix - 1));
    for (int round = 0; round < tree->rounds; ++round) {
        int width = bine_power(radix, tree->rounds - 1 - round);
        int parent = me / width / radix * radix * width;
        for (int i = bine_min(radix - 1, (tree->size - 1 - parent) / width); i > 0; --i) {
            int child = parent + i * width;
            bine_tree_add_edge(tree, (bine_edge_t){round, parent, child, child,
                                                   bine_min(width, tree->size - child)});
        }
    }
}

void bine_tree_binomial(bine_plan_t *plan, bine_tree_t *tree)
{
    with_radix(plan, tree, 2);
}

void bine_tree_knomial(bine_plan_t *plan, bine_tree_t *tree)
{
    with_radix(plan, tree, bine_call_radix(&plan->call));
}

void bine_tree_wide(bine_plan_t *plan, bine_tree_t *tree)
{
    with_radix(plan, tree, BINE_WIDE_RADIX);
}

void bine_tree_fan(bine_plan_t *plan, bine_tree_t *tree)
{
    with_radix(plan, tree, BINE_FAN_RADIX);
}

static void with_radix_4(bine_plan_t *plan, bine_tree_t *tree)
{
    with_radix(plan, tree, 4);
}

static void with_widest_radix(bine_plan_t *plan, bine_tree_t *tree)
{
    with_radix(plan, tree, BINE_WIDEST_RADIX);
}

bine_tree_shape_t *bine_tree_of_radix(int radix)
{
    static bine_tree_shape_t *const shapes[] = {bine_tree_bine, with_radix_4, bine_tree_wide,
                                                bine_tree_fan, with_widest_radix};
    assert(bine_is_power_of_two(radix) && 2 <= radix && radix <= BINE_WIDEST_RADIX);
    return shapes[bine_floor_log2(radix) - 1];
}

void bine_tree_chain(bine_plan_t *plan, bine_tree_t *tree)
{
    tree->rounds = tree->size - 1;
    if (BINE_NOBODY == tree->me) {
        return;
    }
    int me = begin_edges(plan, tree, 2);
    for (int child = bine_max(me, 1); child <= me + 1 && child < tree->size; ++child) {
        bine_tree_add_edge(tree,
                           (bine_edge_t){child - 1, child - 1, child, child, tree->size - child});
    }
}

/* Member m has position m + offset in a heap, where the parent of position i is i / 2. */
static void heap(bine_plan_t *plan, bine_tree_t *tree, int offset)
{
    tree->rounds = bine_ceil_log2(tree->size + offset) - offset;
    if (BINE_NOBODY == tree->me) {
        return;
    }
    int mine = begin_edges(plan, tree, 3) + offset;
    int positions[] = {mine, 2 * mine, 2 * mine + 1};
    for (int i = 0; i < 3; ++i) {
        int position = positions[i];
        if (position > offset && position < tree->size + offset) {
            bine_tree_add_edge(tree, (bine_edge_t){.round = bine_floor_log2(position) - offset,
                                                   .parent = position / 2 - offset,
                                                   .child = position - offset});
        }
    }
}

void bine_tree_binary(bine_plan_t *plan, bine_tree_t *tree)
{
    heap(plan, tree, 1);
}

void bine_tree_stemmed(bine_plan_t *plan, bine_tree_t *tree)
{
    heap(plan, tree, 0);
}
