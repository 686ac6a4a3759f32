/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The classic allreduces: flat ones, and the same among the leaders of the nodes. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/hierarchy.h"
#include "core/compose/segments.h"
#include "core/compose/timing.h"
#include "core/patterns/direct.h"
#include "core/patterns/doubling.h"

typedef void allreduce_t(bine_plan_t *plan, bine_team_t team, bine_range_t range);

static void doubling(bine_plan_t *plan, bine_team_t team, bine_range_t range)
{
    bine_allreduce_whole(plan, team, range, BINE_RULE_XOR_FAR, BINE_FOLD_FIRST);
}

static void far_halving(bine_plan_t *plan, bine_team_t team, bine_range_t range)
{
    bine_fold_t fold = bine_fold(plan, team, BINE_FOLD_FIRST);
    bine_fold_in(plan, &fold, range);
    bine_allreduce_scattered(plan, fold.core, range,
                             bine_butterfly_create(plan, BINE_RULE_XOR_FAR, fold.core.size),
                             BINE_COLLECT_REDUCING);
    bine_fold_out(plan, &fold, range);
}

/* These two have member 0 as root, and take as many rounds as a team of `largest` does. */
static void binomial_bcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int largest)
{
    bine_tree_broadcast(plan, team, range, 0, bine_tree_binomial);
    bine_allow_rounds(plan, bine_ceil_log2(largest));
}

static void binomial_reduce(bine_plan_t *plan, bine_team_t team, bine_range_t range, int largest)
{
    bine_mark_t mark = bine_mark(plan);
    binomial_bcast(plan, team, range, largest);
    bine_reverse(plan, mark, BINE_COLLECT_IN_ORDER);
}

static void reduce_and_bcast(bine_plan_t *plan, bine_team_t team, bine_range_t range)
{
    binomial_reduce(plan, team, range, team.size);
    binomial_bcast(plan, team, range, team.size);
}

static void among_all(bine_plan_t *plan, allreduce_t *allreduce)
{
    allreduce(plan, plan->world, bine_call_vector(&plan->call));
}

static void among_leaders(bine_plan_t *plan, allreduce_t *allreduce)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_nodes_t nodes = bine_nodes(plan);
    binomial_reduce(plan, nodes.own.team, vector, nodes.most_ranks);
    allreduce(plan, nodes.leaders.team, vector);
    binomial_bcast(plan, nodes.own.team, vector, nodes.most_ranks);
}

void bine_allreduce_recursive_doubling(bine_plan_t *plan)
{
    among_all(plan, doubling);
}

void bine_allreduce_rabenseifner(bine_plan_t *plan)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_fold_t fold = bine_fold(plan, plan->world, BINE_FOLD_FIRST);
    bine_fold_in_by_halves(plan, &fold, vector);
    bine_allreduce_in_order(plan, fold.core, vector);
    bine_fold_out(plan, &fold, vector);
}

void bine_allreduce_ring(bine_plan_t *plan)
{
    among_all(plan, bine_allreduce_round_ring);
}

void bine_allreduce_far_halving(bine_plan_t *plan)
{
    among_all(plan, far_halving);
}

void bine_allreduce_direct(bine_plan_t *plan)
{
    bine_view_t view = bine_view_of_call(&plan->call);
    bine_mark_t mark = bine_mark(plan);
    bine_direct_allgather(plan, plan->world, view, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
    bine_reverse(plan, mark, BINE_COLLECT_REDUCING);
    bine_doubling_allgather(plan, plan->world, view);
}

void bine_allreduce_reduce_bcast(bine_plan_t *plan)
{
    among_all(plan, reduce_and_bcast);
}

void bine_allreduce_recursive_exchange(bine_plan_t *plan)
{
    bine_allreduce_exchanged(plan, plan->world, bine_call_vector(&plan->call),
                             bine_call_radix(&plan->call));
}

void bine_allreduce_smp_binomial(bine_plan_t *plan)
{
    among_leaders(plan, reduce_and_bcast);
}

void bine_allreduce_smp_pipeline(bine_plan_t *plan)
{
    among_leaders(plan, reduce_and_bcast);
    bine_pipeline_vector(plan);
}

void bine_allreduce_smp_doubling(bine_plan_t *plan)
{
    among_leaders(plan, doubling);
}

void bine_allreduce_smp_ring(bine_plan_t *plan)
{
    among_leaders(plan, bine_allreduce_round_ring);
}

void bine_allreduce_smp_halving(bine_plan_t *plan)
{
    among_leaders(plan, far_halving);
}
