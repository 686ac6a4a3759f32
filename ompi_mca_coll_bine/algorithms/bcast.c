/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Bcast, and backwards reduce. */

#include "algorithms/builders.h"

#include "compose/allreduce.h"
#include "compose/segments.h"
#include "patterns/butterfly_stages.h"
#include "patterns/tree.h"

/* Below this, saving half of the rounds is worth more than sparing the root. */
#define SHORT_BYTES (64 * BINE_KIB)

static void along_tree(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    const bine_call_t *call = &plan->call;
    bine_tree_broadcast(plan, plan->world, bine_call_vector(call), call->root, shape);
}

void bine_bcast_latency(bine_plan_t *plan)
{
    along_tree(plan, bine_tree_bine);
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_bcast_bandwidth(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_range_t vector = bine_call_vector(call);
    bine_butterfly_t *butterfly =
        bine_butterfly_create_relabelled(plan, BINE_RULE_BINE, call->size);
    bine_butterfly_broadcast(plan, plan->world, vector, call->root, butterfly,
                             bine_should_pack(plan, vector, butterfly));
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_bcast_bine(bine_plan_t *plan)
{
    bool use_tree = bine_call_bytes(&plan->call) < SHORT_BYTES || plan->call.size <= 2;
    (use_tree ? bine_bcast_latency : bine_bcast_bandwidth)(plan);
}

void bine_bcast_ordered(bine_plan_t *plan)
{
    along_tree(plan, bine_tree_line);
    bine_overlap(plan);
    bine_orient_in_order(plan);
}
