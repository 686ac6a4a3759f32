/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The classic broadcasts, and the classic reductions, which are broadcasts run backwards. */

#include "core/algorithms/builders.h"

#include "core/compose/fold.h"
#include "core/compose/hierarchy.h"
#include "core/compose/segments.h"
#include "core/compose/timing.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/doubling.h"
#include "core/patterns/ring.h"
#include "core/plan/derived_teams.h"

static bine_stage_t *along(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    const bine_call_t *call = &plan->call;
    bine_stage_t *stage =
        bine_tree_broadcast(plan, plan->world, bine_call_vector(call), call->root, shape);
    bine_orient(plan);
    return stage;
}

void bine_bcast_binomial(bine_plan_t *plan)
{
    along(plan, bine_tree_binomial);
}

void bine_bcast_distance_doubling(bine_plan_t *plan)
{
    along(plan, bine_tree_bine_doubling);
    bine_overlap(plan);
}

void bine_bcast_knomial(bine_plan_t *plan)
{
    along(plan, bine_tree_knomial);
    bine_overlap(plan);
}

void bine_bcast_flat(bine_plan_t *plan)
{
    along(plan, bine_tree_flat);
}

void bine_bcast_one_by_one(bine_plan_t *plan)
{
    along(plan, bine_tree_one_by_one)->lockstep = true;
}

void bine_bcast_one_by_one_pipeline(bine_plan_t *plan)
{
    bine_bcast_one_by_one(plan);
    bine_pipeline_vector(plan);
}

void bine_bcast_binary(bine_plan_t *plan)
{
    along(plan, bine_tree_binary);
    bine_pipeline_vector(plan);
}

void bine_bcast_chain(bine_plan_t *plan)
{
    along(plan, bine_tree_chain);
    bine_pipeline_vector(plan);
}

/* The ranks counted from the root. */
static bine_team_t from_root(bine_plan_t *plan)
{
    return bine_team_turn(plan, &plan->world, plan->call.root, 1);
}

void bine_bcast_scatter_ring(bine_plan_t *plan)
{
    bine_team_t team = from_root(plan);
    bine_tree_scatter(plan, team, bine_view_of_call(&plan->call), 0, bine_tree_binomial);
    bine_ring_allgather(plan, team, bine_view_of_call(&plan->call));
}

void bine_bcast_scatter_doubling(bine_plan_t *plan)
{
    bine_team_t team = from_root(plan);
    bine_tree_scatter(plan, team, bine_view_of_call(&plan->call), 0, bine_tree_binomial);
    bine_doubling_allgather(plan, team, bine_view_of_call(&plan->call));
}

void bine_reduce_halving_gather(bine_plan_t *plan)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_fold_t fold = bine_fold(plan, from_root(plan), BINE_FOLD_FIRST);
    bine_view_t view = bine_view_even(vector, fold.core.size);
    bine_tree_scatter(plan, fold.core, view, 0, bine_tree_binomial)->only_moves = true;
    bine_butterfly_allgather(plan, fold.core, view,
                             bine_butterfly_create(plan, BINE_RULE_XOR_FAR, fold.core.size));
    bine_fold_out(plan, &fold, vector);
    bine_orient(plan);
}

void bine_reduce_direct(bine_plan_t *plan)
{
    bine_tree_scatter(plan, plan->world, bine_view_of_call(&plan->call), plan->call.root,
                      bine_tree_flat)
        ->only_moves = true;
    bine_reduce_scatter_direct(plan);
}

static void through_leaders(bine_plan_t *plan, bine_tree_shape_t *shape)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_nodes_t nodes = bine_nodes(plan);
    bine_tree_broadcast(plan, nodes.leaders.team, vector, nodes.leaders.leader, shape);
    bine_tree_broadcast(plan, nodes.own.team, vector, nodes.own.leader, shape);
    bine_allow_rounds(plan, bine_tree_rounds(plan, shape, nodes.most_ranks));
}

void bine_bcast_smp_binomial(bine_plan_t *plan)
{
    through_leaders(plan, bine_tree_binomial);
}

void bine_bcast_smp_binary(bine_plan_t *plan)
{
    through_leaders(plan, bine_tree_binary);
    bine_pipeline_vector(plan);
}

void bine_bcast_smp_chain(bine_plan_t *plan)
{
    through_leaders(plan, bine_tree_chain);
    bine_pipeline_vector(plan);
}
