/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Circulant schedules, which have the least rounds and bytes on any number of ranks. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/segments.h"
#include "core/patterns/bruck.h"
#include "core/patterns/circulant.h"
#include "core/plan/derived_teams.h"

void bine_allgather_circulant(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_bruck_allgather(plan, plan->world, bine_view_of_call(call), bine_call_radix(call))
        ->packed = bine_vector_is_short(call);
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_allreduce_circulant(bine_plan_t *plan)
{
    bine_allreduce_circulant_on(plan, plan->world, bine_call_vector(&plan->call),
                                bine_call_radix(&plan->call));
    bine_overlap(plan);
}

void bine_bcast_circulant(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    size_t wanted = (size_t) bine_circulant_blocks(call);
    bine_circulant_broadcast(plan, bine_team_turn(plan, &plan->world, call->root, 1),
                             bine_call_vector(call),
                             (int) bine_min_size(wanted, bine_max_size(call->count, 1)));
    bine_orient(plan);
}
