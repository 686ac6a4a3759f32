/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "patterns/direct.h"

#include "plan/arithmetic.h"

static void alltoall_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    const bine_view_t *to = stage->shape;
    for (int shift = 0; shift < stage->team.size; ++shift) {
        int target = bine_mod(stage->team.me + shift, stage->team.size);
        int source = bine_mod(stage->team.me - shift, stage->team.size);
        bine_stage_to(stage, target, step);
        bine_view_add(&stage->view, target, 1, step);
        bine_stage_from(stage, source, step);
        bine_view_add(to, source, 1, step);
    }
}

bine_stage_t *bine_direct_alltoall(bine_plan_t *plan, bine_team_t team, bine_view_t from,
                                   bine_view_t to)
{
    bine_view_t *shape = bine_plan_allocate(plan, 1, sizeof(*shape));
    *shape = to;
    bine_stage_t *stage = bine_plan_add(plan, alltoall_round, team, from, 1);
    stage->shape = shape;
    return stage;
}
