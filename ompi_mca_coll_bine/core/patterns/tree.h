/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Broadcast and scatter along a tree. A shape is a function that lists a member's edges.
 *
 * A broadcast sends block 0 of its view, which is the whole range, down every edge. A scatter
 * sends the blocks of the subtree.
 */

#ifndef BINE_CORE_PATTERNS_TREE_H
#define BINE_CORE_PATTERNS_TREE_H

#include "core/plan/plan.h"

/* The subtree below an edge is the `count` members from `first` on, round the circle. */
typedef struct bine_edge_t {
    int round;
    int parent;
    int child;
    int first;
    int count;
} bine_edge_t;

typedef struct bine_tree_t {
    int size;
    int root;
    int me;
    int rounds;
    bine_edge_t *edges; /* those that touch `me`, by rising round */
    int edge_count;
} bine_tree_t;

/* Sets the rounds of a tree and, unless `me` is BINE_NOBODY, its edges. */
typedef void bine_tree_shape_t(bine_plan_t *plan, bine_tree_t *tree);

bine_stage_t *bine_tree_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int root,
                                  bine_tree_shape_t *shape);
bine_stage_t *bine_tree_scatter(bine_plan_t *plan, bine_team_t team, bine_view_t view, int root,
                                bine_tree_shape_t *shape);

int bine_tree_rounds(bine_plan_t *plan, bine_tree_shape_t *shape, int size);

/* A shape calls this for each edge, with members counted from the root. Only `me`'s are kept. */
void bine_tree_add_edge(bine_tree_t *tree, bine_edge_t edge);

/* The Bine tree: log p rounds. bine_tree.c draws one. */
bine_tree_shape_t bine_tree_bine;

/* For powers of two: the root's partners in a Bine butterfly, nearest first. It cannot scatter. */
bine_tree_shape_t bine_tree_bine_doubling;

/* Bine's halving without wrapping round: subtrees are intervals, which keeps rank order. */
bine_tree_shape_t bine_tree_line;

/*
 * The tree of reproducible reductions, for all ranks. It groups the operands alike for every root
 * and topology, which only choose who does the arithmetic. aligned_tree.c draws one.
 */
bine_tree_shape_t bine_tree_aligned;

/* The root sends to all others in one round. */
bine_tree_shape_t bine_tree_flat;

/* The root sends to one after the other, by rising number. */
bine_tree_shape_t bine_tree_one_by_one;

/*
 * Farthest child first, in log_radix p rounds; the k-nomial tree takes the call's radix. The
 * binomial tree on 7 members:
 *
 *   round 0   0 -> 4
 *   round 1   0 -> 2   4 -> 6
 *   round 2   0 -> 1   2 -> 3   4 -> 5
 */
bine_tree_shape_t bine_tree_binomial;
bine_tree_shape_t bine_tree_knomial;

/* The tree of a radix that is a power of two up to this. With 2, it is the Bine tree. */
#define BINE_WIDEST_RADIX 32
bine_tree_shape_t *bine_tree_of_radix(int radix);

/* A k-nomial tree for vectors so short that their bytes cost next to nothing. */
#define BINE_WIDE_RADIX 8
bine_tree_shape_t bine_tree_wide;

/* A k-nomial tree for shared memory. More readers of one copy would contend for its cache lines. */
#define BINE_FAN_RADIX 16
bine_tree_shape_t bine_tree_fan;

/* Each member sends to the next: p - 1 rounds. */
bine_tree_shape_t bine_tree_chain;

/* Member m has children 2m + 1 and 2m + 2. Subtrees are not intervals, so it cannot scatter. */
bine_tree_shape_t bine_tree_binary;

/* A binary tree below the root's only child. The later half are leaves. It cannot scatter. */
bine_tree_shape_t bine_tree_stemmed;

#endif
