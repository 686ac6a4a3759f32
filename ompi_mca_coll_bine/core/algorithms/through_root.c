/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Collectives without a root, done up a tree to rank 0 and down again. That takes 2(p - 1)
 * messages, the fewest possible, and 2 log_radix p rounds. On 7 ranks with a radix of 8:
 *
 *   round 0   1, 2, 3, 4, 5, 6 -> 0
 *   round 1   0 -> 1, 2, 3, 4, 5, 6
 *
 * Limitations: rank 0 handles the whole vector once for each of its children.
 */

#include "core/algorithms/builders.h"

#include "core/compose/reverse.h"
#include "core/patterns/tree.h"

static void broadcast(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    bine_tree_broadcast(plan, plan->world, bine_call_vector(&plan->call), 0, shape);
}

static void scatter(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    bine_tree_scatter(plan, plan->world, bine_view_of_call(&plan->call), 0, shape);
}

static void through_root(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    bool has_blocks = bine_collective_has_blocks(plan->call.collective);
    bool reduces = bine_collective_reduces(plan->call.collective);
    bine_mark_t mark = bine_mark(plan);
    if (has_blocks && !reduces) {
        scatter(plan, shape);
        bine_reverse(plan, mark, BINE_COLLECT_BLOCKS);
    } else {
        broadcast(plan, shape);
        bine_reverse(plan, mark, BINE_COLLECT_REDUCING);
    }
    (has_blocks && reduces ? scatter : broadcast)(plan, shape);
}

void bine_through_root_binomial(bine_plan_t *plan)
{
    through_root(plan, bine_tree_binomial);
}

void bine_through_root_knomial(bine_plan_t *plan)
{
    through_root(plan, bine_tree_knomial);
}
