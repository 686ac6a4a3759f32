/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The classic reduce-scatters, each written as the allgather that it runs backwards. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/segments.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/ring.h"

/* With `by_position`, one extra exchange makes every message a single run. */
static void with_xor_partners(bine_plan_t *plan, bine_fold_style_t style, bine_rule_t rule,
                              bool by_position)
{
    bine_fold_t fold = bine_fold(plan, plan->world, style);
    bine_view_t view = bine_fold_blocks(plan, &fold, bine_view_of_call(&plan->call));
    if (by_position) {
        bine_butterfly_allgather_by_position(plan, fold.core, view, rule);
    } else {
        bine_butterfly_t *butterfly = bine_butterfly_create(plan, rule, fold.core.size);
        bine_butterfly_allgather(plan, fold.core, view, butterfly)->packed =
            bine_should_pack(plan, view.range, butterfly);
    }
    bine_fold_out(plan, &fold, view.range);
}

void bine_reduce_scatter_halving(bine_plan_t *plan)
{
    with_xor_partners(plan, BINE_FOLD_FIRST, BINE_RULE_XOR_FAR, false);
    bine_orient(plan);
}

/* The next three meet the nearest partner first, so each partial result is a rank interval. */
void bine_reduce_scatter_doubling(bine_plan_t *plan)
{
    with_xor_partners(plan, BINE_FOLD_FIRST, BINE_RULE_XOR, false);
    bine_orient_in_order(plan);
}

void bine_reduce_scatter_butterfly(bine_plan_t *plan)
{
    with_xor_partners(plan, BINE_FOLD_FIRST, BINE_RULE_XOR, true);
    bine_orient_in_order(plan);
}

void bine_reduce_scatter_ordered(bine_plan_t *plan)
{
    with_xor_partners(plan, BINE_FOLD_EVENLY, BINE_RULE_XOR, false);
    bine_overlap(plan);
    bine_orient_in_order(plan);
}

void bine_reduce_scatter_ring(bine_plan_t *plan)
{
    bine_ring_allgather_downwards(plan, plan->world, bine_view_of_call(&plan->call));
    bine_orient(plan);
}

void bine_reduce_scatter_direct(bine_plan_t *plan)
{
    bine_allgather_spread(plan);
    bine_orient(plan);
}
