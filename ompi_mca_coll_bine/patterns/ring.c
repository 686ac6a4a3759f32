/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "patterns/ring.h"

#include "plan/arithmetic.h"

static void ring_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    int me = stage->team.me;
    bine_stage_to(stage, bine_mod(me + 1, stage->team.size), step);
    bine_stage_add_blocks(stage, me - round, 1, step);
    bine_stage_from(stage, bine_mod(me - 1, stage->team.size), step);
    bine_stage_add_blocks(stage, me - round - 1, 1, step);
}

bine_stage_t *bine_ring_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view)
{
    return bine_plan_add(plan, ring_round, team, view, team.size - 1);
}
