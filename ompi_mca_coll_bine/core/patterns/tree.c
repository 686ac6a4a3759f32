/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/tree.h"

#include "core/plan/arithmetic.h"

void bine_tree_add_edge(bine_tree_t *tree, bine_edge_t edge)
{
    edge.parent = bine_mod(edge.parent + tree->root, tree->size);
    edge.child = bine_mod(edge.child + tree->root, tree->size);
    edge.first += tree->root;
    if (edge.parent == tree->me || edge.child == tree->me) {
        tree->edges[tree->edge_count++] = edge;
    }
}

/* A flat tree's root has an edge per member, so a round's edges are found by bisection. */
static int first_edge_of(const bine_tree_t *tree, int round)
{
    int low = 0;
    for (int high = tree->edge_count; low < high;) {
        int middle = (low + high) / 2;
        if (tree->edges[middle].round < round) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void add_edges(const bine_stage_t *stage, int round, bool whole, bine_step_t *step)
{
    const bine_tree_t *tree = stage->shape;
    for (int i = first_edge_of(tree, round); i < tree->edge_count && tree->edges[i].round == round;
         ++i) {
        const bine_edge_t *edge = &tree->edges[i];
        if (edge->parent == tree->me) {
            bine_stage_to(stage, edge->child, step);
        } else {
            bine_stage_from(stage, edge->parent, step);
        }
        if (whole) {
            bine_view_add(&stage->view, 0, 1, step);
        } else {
            bine_stage_add_blocks(stage, edge->first, edge->count, step);
        }
    }
}

static void broadcast_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    add_edges(stage, round, true, step);
}

static void scatter_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    add_edges(stage, round, false, step);
}

int bine_tree_rounds(bine_plan_t *plan, bine_tree_shape_t *shape, int size)
{
    bine_tree_t tree = {.size = size, .me = BINE_NOBODY};
    shape(plan, &tree);
    return tree.rounds;
}

static bine_stage_t *add_tree(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                              bine_view_t view, int root, bine_tree_shape_t *shape)
{
    bine_tree_t *tree = bine_plan_allocate(plan, 1, sizeof(*tree));
    *tree = (bine_tree_t){.size = team.size, .root = root, .me = team.me};
    shape(plan, tree);
    bine_stage_t *stage = bine_plan_add(plan, pattern, team, view, tree->rounds);
    stage->shape = tree;
    return stage;
}

bine_stage_t *bine_tree_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int root,
                                  bine_tree_shape_t *shape)
{
    return add_tree(plan, broadcast_round, team, bine_view_even(range, 1), root, shape);
}

bine_stage_t *bine_tree_scatter(bine_plan_t *plan, bine_team_t team, bine_view_t view, int root,
                                bine_tree_shape_t *shape)
{
    return add_tree(plan, scatter_round, team, view, root, shape);
}
