/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The Bine and `ordered` allreduces. A barrier is an allreduce of no bytes. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/segments.h"
#include "core/compose/thresholds.h"

/* Two ranks send as much either way, and blocks save them only arithmetic. */
static bool is_short(const bine_call_t *call)
{
    return call->size <= 2 ? bine_call_bytes(call) < BINE_CACHED_SEGMENT_BYTES
                           : bine_vector_is_short(call);
}

void bine_allreduce_latency(bine_plan_t *plan)
{
    bine_overlap(plan);
    /* Two eager messages beat one handshake. */
    const bine_call_t *call = &plan->call;
    size_t eager_bytes =
        (bine_call_spans_nodes(call) ? bine_network_prices : bine_node_prices)(call).eager_bytes;
    if (bine_call_bytes(call) <= 2 * eager_bytes) {
        plan->segment_bytes = eager_bytes;
    }
    bine_allreduce_whole(plan, plan->world, bine_call_vector(&plan->call), BINE_RULE_BINE,
                         BINE_FOLD_EVENLY);
}

static void scatter_and_gather(bine_plan_t *plan, bine_team_t team)
{
    bine_overlap(plan);
    bine_allreduce_scattered(plan, team, bine_call_vector(&plan->call),
                             bine_butterfly_create_relabelled(plan, BINE_RULE_BINE, team.size),
                             BINE_COLLECT_REDUCING);
}

void bine_allreduce_bandwidth(bine_plan_t *plan)
{
    scatter_and_gather(plan, plan->world);
}

void bine_allreduce_bine(bine_plan_t *plan)
{
    if (is_short(&plan->call)) {
        bine_allreduce_latency(plan);
    } else if (bine_runs_are_too_many(&plan->call)) {
        /* On a power of two, every message is one run. */
        bine_fold_t fold = bine_fold(plan, plan->world, BINE_FOLD_EVENLY);
        bine_fold_in(plan, &fold, bine_call_vector(&plan->call));
        scatter_and_gather(plan, fold.core);
        bine_fold_out(plan, &fold, bine_call_vector(&plan->call));
    } else {
        bine_allreduce_bandwidth(plan);
    }
}

/* The nearest XOR partner comes first, so every partial result is an interval of ranks. */
void bine_allreduce_ordered(bine_plan_t *plan)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_overlap(plan);
    if (is_short(&plan->call)) {
        bine_allreduce_whole(plan, plan->world, vector, BINE_RULE_XOR_FAR, BINE_FOLD_EVENLY);
        return;
    }
    bine_fold_t fold = bine_fold(plan, plan->world, BINE_FOLD_EVENLY);
    bine_fold_in(plan, &fold, vector);
    bine_allreduce_in_order(plan, fold.core, vector);
    bine_fold_out(plan, &fold, vector);
}
