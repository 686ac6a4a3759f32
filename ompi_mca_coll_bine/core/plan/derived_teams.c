/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/derived_teams.h"

#include "core/plan/arithmetic.h"

typedef struct derived_t {
    bine_roster_t roster;
    bine_team_t base;
    int member;
    int value; /* the direction, or the rank */
} derived_t;

static bine_team_t derive(bine_plan_t *plan, derived_t derived, int size, int me)
{
    derived_t *kept = bine_plan_allocate(plan, 1, sizeof(*kept));
    *kept = derived;
    return (bine_team_t){.size = size, .me = me, .stride = 1, .roster = &kept->roster};
}

static int turned_rank(const bine_roster_t *roster, int entry)
{
    const derived_t *turned = (const derived_t *) roster;
    return bine_team_rank(&turned->base,
                          bine_mod(turned->member + entry * turned->value, turned->base.size));
}

bine_team_t bine_team_turn(bine_plan_t *plan, const bine_team_t *team, int first, int direction)
{
    int me = bine_mod((team->me - first) * direction, team->size);
    return derive(plan, (derived_t){{turned_rank}, *team, first, direction}, team->size,
                  BINE_NOBODY == team->me ? BINE_NOBODY : me);
}

static int replaced_rank(const bine_roster_t *roster, int entry)
{
    const derived_t *replaced = (const derived_t *) roster;
    if (BINE_NOBODY == replaced->value) {
        return bine_team_rank(&replaced->base, entry + (entry >= replaced->member));
    }
    return entry == replaced->member ? replaced->value : bine_team_rank(&replaced->base, entry);
}

bine_team_t bine_team_replace(bine_plan_t *plan, const bine_team_t *team, int member, int rank)
{
    bool removes = BINE_NOBODY == rank;
    int me = team->me == member ? BINE_NOBODY : team->me - (removes && team->me > member);
    return derive(plan, (derived_t){{replaced_rank}, *team, member, rank}, team->size - removes,
                  rank == plan->call.rank ? member : me);
}
