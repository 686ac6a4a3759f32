/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/runs.h"

#include "core/compose/costs.h"
#include "core/compose/hierarchy.h"
#include "core/compose/timing.h"

/* A team, cut where its ranks change clusters. */
typedef struct runs_t {
    bine_prefix_t own; /* this rank's run; for a rank outside the team, the first run */
    bine_team_t lasts;
    bool is_first; /* this rank's run */
    int level;
} runs_t;

static bine_prefix_t prefix_of(const bine_plan_t *plan, bine_team_t team, int most_members)
{
    return (bine_prefix_t){team, most_members,
                           bine_cheapest_prefix(&plan->call, most_members, BINE_WIDEST_RADIX)};
}

static runs_t cut(bine_plan_t *plan, const bine_team_t *team, int level)
{
    const bine_topology_t *topology = plan->call.topology;
    int *lasts = bine_plan_allocate(plan, (size_t) team->size, sizeof(int));
    int count = 0;
    int longest = 0;
    runs_t runs = {.level = level};
    for (int start = 0, end = 0; start < team->size; start = end) {
        int cluster = bine_topology_cluster_of(topology, level, bine_team_rank(team, start));
        while (end < team->size
               && cluster == bine_topology_cluster_of(topology, level, bine_team_rank(team, end))) {
            ++end;
        }
        if (0 == start || start <= team->me) {
            runs.own.team = bine_team_slice(team, start, 1, end - start);
            runs.is_first = 0 == start;
        }
        lasts[count++] = bine_team_rank(team, end - 1);
        longest = bine_max(longest, end - start);
    }
    runs.own = prefix_of(plan, runs.own.team, longest);
    runs.lasts = bine_team_of(lasts, count, plan->call.rank);
    return runs;
}

/* Looks from `level` outwards. Runs must at least halve the team, or they only add rounds. */
static bool find_runs(bine_plan_t *plan, const bine_team_t *team, int level, runs_t *runs)
{
    for (; level < BINE_LEVELS; ++level) {
        if (!bine_topology_divides(plan->call.topology, level)) {
            continue;
        }
        *runs = cut(plan, team, level);
        if (runs->lasts.size > 1 && 2 * runs->lasts.size <= team->size) {
            return true;
        }
    }
    return false;
}

static void exclusive(bine_plan_t *plan, const bine_team_t *team, int level, bine_range_t own,
                      bine_range_t before);

/*
 * Given each run's `total` at its last rank, returns a range with the result of the earlier runs.
 */
static bine_range_t carry_into_runs(bine_plan_t *plan, const runs_t *runs, bine_range_t total)
{
    bine_range_t carry = bine_plan_temporary(plan, total.length);
    exclusive(plan, &runs->lasts, runs->level + 1, total, carry);

    bine_team_t team = runs->own.team;
    team.me = runs->is_first ? BINE_NOBODY : team.me;
    bine_task_t task = bine_flat_task(&plan->call, runs->own.most_members);
    bine_tree_shape_t *shape = runs->level <= BINE_NODE
                                   ? bine_tree_fan
                                   : bine_tree_of_radix(bine_cheapest_tree(&task).radix);
    bine_tree_broadcast(plan, team, carry, team.size - 1, shape);
    bine_allow_rounds(plan, bine_tree_rounds(plan, shape, runs->own.most_members));
    return carry;
}

static void exclusive_in_runs(bine_plan_t *plan, const runs_t *runs, bine_range_t own,
                              bine_range_t before)
{
    int me = runs->own.team.me;
    bine_prefix_exclusive(plan, &runs->own, own, before, true);
    bine_range_t carry = carry_into_runs(plan, runs, own);
    if (0 == me) {
        bine_local_copy(plan, !runs->is_first, carry, before);
    } else {
        bine_local_prepend(plan, !runs->is_first && BINE_NOBODY != me, carry, before);
    }
}

static void exclusive(bine_plan_t *plan, const bine_team_t *team, int level, bine_range_t own,
                      bine_range_t before)
{
    runs_t runs;
    if (find_runs(plan, team, level, &runs)) {
        exclusive_in_runs(plan, &runs, own, before);
    } else {
        bine_prefix_t prefix = prefix_of(plan, *team, team->size);
        bine_prefix_exclusive(plan, &prefix, own, before, false);
    }
}

/* The vector, or a copy of it that may change. */
static bine_range_t vector_or_copy(bine_plan_t *plan, bool needs_copy)
{
    bine_range_t vector = bine_call_vector(&plan->call);
    bine_range_t own = needs_copy ? bine_plan_temporary(plan, vector.length) : vector;
    bine_local_copy(plan, needs_copy, vector, own);
    return own;
}

void bine_scan_flat(bine_plan_t *plan, int radix)
{
    const bine_call_t *call = &plan->call;
    bine_prefix_t prefix = {plan->world, call->size, radix};
    if (BINE_SCAN == call->collective) {
        bine_prefix_inclusive(plan, &prefix, bine_call_vector(call));
        return;
    }
    /* The first rank gets nothing, and the last gives nothing. */
    bine_range_t own = vector_or_copy(plan, call->rank > 0 && call->rank < call->size - 1);
    bine_prefix_exclusive(plan, &prefix, own, bine_call_vector(call), false);
}

void bine_scan_in_runs(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_range_t vector = bine_call_vector(call);
    runs_t runs;
    if (!find_runs(plan, &plan->world, BINE_NODE, &runs)) {
        bine_scan_flat(plan, bine_cheapest_prefix(call, call->size, BINE_WIDEST_RADIX));
    } else if (BINE_EXSCAN == call->collective) {
        exclusive_in_runs(plan, &runs, vector_or_copy(plan, 0 != runs.own.team.me), vector);
    } else {
        bine_prefix_inclusive(plan, &runs.own, vector);
        bine_range_t total = vector_or_copy(plan, runs.lasts.me > 0);
        bine_local_prepend(plan, !runs.is_first, carry_into_runs(plan, &runs, total), vector);
    }
}
