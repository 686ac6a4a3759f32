/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Broadcasts and scatters through a hierarchy, from the outside inwards. */

#ifndef BINE_CORE_COMPOSE_SPREAD_H
#define BINE_CORE_COMPOSE_SPREAD_H

#include "core/compose/hierarchy.h"

/* The trees of all lanes, by level. */
typedef struct bine_trees_t {
    const bine_hierarchy_t *hierarchy;
    int outermost; /* the level at which they start */
    bine_choice_t at[BINE_LEVELS + 1];
} bine_trees_t;

typedef enum bine_origin_t {
    BINE_FROM_LEADERS, /* every member of the top has the lane already */
    BINE_FROM_ONE_ROOT,
    BINE_FROM_MANY_ROOTS /* each lane has its own */
} bine_origin_t;

/*
 * Chooses the tree at each level. With `will_reduce`, the trees in a node are narrower: many ranks
 * can read one copy at once, but one rank reduces its children's data one by one.
 */
bine_trees_t bine_choose_trees(const bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                               int lanes, bine_origin_t origin, bool will_reduce);

/* Broadcasts block 0 of a view. */
void bine_spread_lane(bine_plan_t *plan, const bine_trees_t *trees, const bine_lane_t *lane,
                      bine_view_t view);

/*
 * Broadcasts one of several lanes from one root. The root hands it to another member of its largest
 * group, which leads that group. So each byte leaves the root's own member only once.
 */
void bine_spread_relieving_root(bine_plan_t *plan, const bine_trees_t *trees,
                                const bine_lane_t *lane, bine_view_t view);

/* Hands each rank's block inwards from the members of the top. */
void bine_spread_blocks(bine_plan_t *plan, const bine_lane_t *lane);

#endif
