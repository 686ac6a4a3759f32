/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The Bine and `ordered` broadcasts, which run backwards as reduce. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/segments.h"
#include "core/compose/thresholds.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/tree.h"
#include "core/plan/derived_teams.h"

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

static void scatter_and_gather(bine_plan_t *plan, bine_team_t team, int root)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_butterfly_t *butterfly = bine_butterfly_create_relabelled(plan, BINE_RULE_BINE, team.size);
    bine_butterfly_broadcast(plan, team, vector, root, butterfly,
                             bine_should_pack(plan, vector, butterfly));
    bine_overlap(plan);
}

void bine_bcast_bandwidth(bine_plan_t *plan)
{
    scatter_and_gather(plan, plan->world, plan->call.root);
    bine_orient(plan);
}

void bine_bcast_bine(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    /* The bandwidth variant doubles the rounds, and only saves bytes at the root. */
    if (bine_call_bytes(call) < 4 * bine_network_prices(call).round || call->size <= 2) {
        bine_bcast_latency(plan);
    } else if (bine_runs_are_too_many(call)) {
        /* On a power of two, every message is one run. */
        bine_fold_t fold =
            bine_fold(plan, bine_team_turn(plan, &plan->world, call->root, 1), BINE_FOLD_EVENLY);
        scatter_and_gather(plan, fold.core, 0);
        bine_fold_out(plan, &fold, bine_call_vector(call));
        bine_orient(plan);
    } else {
        bine_bcast_bandwidth(plan);
    }
}

void bine_bcast_ordered(bine_plan_t *plan)
{
    along_tree(plan, bine_tree_line);
    bine_overlap(plan);
    bine_orient_in_order(plan);
}
