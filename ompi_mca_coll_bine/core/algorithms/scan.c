/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Scan and exscan. All keep rank order. */

#include "core/algorithms/builders.h"

#include "core/compose/costs.h"
#include "core/compose/hierarchy.h"
#include "core/compose/runs.h"
#include "core/compose/segments.h"

void bine_scan_doubling(bine_plan_t *plan)
{
    bine_scan_flat(plan, 2);
    bine_overlap(plan);
}

void bine_scan_multiplying(bine_plan_t *plan)
{
    bine_scan_flat(plan, bine_call_radix(&plan->call));
    bine_overlap(plan);
}

void bine_scan_chain(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_scan_flat(plan, BINE_CHAIN);
    if (call->size > 2) {
        bine_pipeline(plan, bine_call_bytes(call), 8 * (size_t) (call->size - 1));
    } else {
        bine_overlap(plan);
    }
}

void bine_scan_one_node(bine_plan_t *plan)
{
    if (BINE_EXSCAN == plan->call.collective && 2 == plan->call.size) {
        /* One copy, with no arithmetic to overlap. */
        bine_scan_flat(plan, BINE_CHAIN);
        return;
    }
    bool is_chain = BINE_CHAIN == bine_cheapest_prefix(&plan->call, plan->call.size, 2);
    (is_chain ? bine_scan_chain : bine_scan_doubling)(plan);
}

/*
 * A single chain reduces once on each rank, and a scan by runs twice. The chain also leaves each
 * run only once. So it wins as soon as its pipeline fills in less time than the vector takes to
 * send.
 */
void bine_hier_scan(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    size_t bytes = bine_call_bytes(call);
    if (!bine_has_hierarchy(call)) {
        bine_scan_one_node(plan);
    } else if (bine_chain_cost(call, call->size) <= 2 * (double) bytes) {
        bine_scan_chain(plan);
    } else {
        bine_scan_in_runs(plan);
        bine_pipeline(plan, bytes, 8 * (size_t) bine_ceil_log2(call->size));
    }
}
