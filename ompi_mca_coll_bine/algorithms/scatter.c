/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Scatter, and backwards gather. */

#include "algorithms/builders.h"

#include "compose/reverse.h"
#include "compose/segments.h"
#include "patterns/tree.h"

/* Below this, a subtree that wraps round is cheaper to copy than to send in two messages. */
#define SHORT_BYTES (16 * BINE_KIB)

void bine_scatter_bine(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_tree_scatter(plan, plan->world, bine_view_of_call(call), call->root, bine_tree_bine)
        ->packed = bine_call_bytes(call) < SHORT_BYTES;
    bine_overlap(plan);
    bine_orient(plan);
}
