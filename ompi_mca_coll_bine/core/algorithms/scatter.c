/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The scatters along a single tree, which run backwards as gather. */

#include "core/algorithms/builders.h"

#include "core/compose/reverse.h"
#include "core/compose/segments.h"
#include "core/compose/thresholds.h"
#include "core/patterns/tree.h"

/* In a short vector, a subtree that wraps round is cheaper to copy than to send in two parts. */
static void along(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    const bine_call_t *call = &plan->call;
    bine_tree_scatter(plan, plan->world, bine_view_of_call(call), call->root, shape)->packed =
        bine_vector_is_short(call);
    bine_orient(plan);
}

void bine_scatter_bine(bine_plan_t *plan)
{
    along(plan, bine_tree_bine);
    bine_overlap(plan);
}

void bine_scatter_linear(bine_plan_t *plan)
{
    along(plan, bine_tree_flat);
    plan->flow = BINE_FLOWS_IN_TURNS;
}

void bine_scatter_binomial(bine_plan_t *plan)
{
    along(plan, bine_tree_binomial);
}

void bine_scatter_knomial(bine_plan_t *plan)
{
    along(plan, bine_tree_knomial);
    bine_overlap(plan);
}
