/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/ring.h"

#include "core/plan/arithmetic.h"

static void pass_on(const bine_stage_t *stage, int round, int direction, bine_step_t *step)
{
    int me = stage->team.me;
    bine_stage_to(stage, bine_mod(me + direction, stage->team.size), step);
    bine_stage_add_blocks(stage, me - direction * round, 1, step);
    bine_stage_from(stage, bine_mod(me - direction, stage->team.size), step);
    bine_stage_add_blocks(stage, me - direction * (round + 1), 1, step);
}

static void upward_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    pass_on(stage, round, 1, step);
}

static void downward_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    pass_on(stage, round, -1, step);
}

bine_stage_t *bine_ring_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view)
{
    return bine_plan_add(plan, upward_round, team, view, team.size - 1);
}

bine_stage_t *bine_ring_allgather_downwards(bine_plan_t *plan, bine_team_t team, bine_view_t view)
{
    return bine_plan_add(plan, downward_round, team, view, team.size - 1);
}
