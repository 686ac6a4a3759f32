/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/doubling.h"

#include "core/plan/arithmetic.h"

/* Adds the blocks of the aligned group of `width` that a member is in, as far as they exist. */
static void add_group(const bine_stage_t *stage, int member, int width, bine_step_t *step)
{
    int first = member & -width;
    bine_view_add(&stage->view, first, bine_min(width, stage->team.size - first), step);
}

/* There is one stage per distance, which is kept in `radix`. Its round 0 is the swap. */
static void doubling_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    int me = stage->team.me;
    int width = stage->radix;
    int distance = width >> round;
    int partner = me ^ distance;
    if (0 == round) {
        if (partner < stage->team.size) {
            bine_stage_to(stage, partner, step);
            add_group(stage, me, width, step);
            bine_stage_from(stage, partner, step);
            add_group(stage, partner, width, step);
        }
        return;
    }

    /* In each stretch of 2 * distance members, the first `served` have the upper half already. */
    int upper = (me & -width) + width;
    int served = stage->team.size - upper;
    int lower_offset = me % distance;
    if (0 == (me & width) && lower_offset < served && lower_offset + distance >= served) {
        (me < partner ? bine_stage_to : bine_stage_from)(stage, partner, step);
        add_group(stage, upper, width, step);
    }
}

void bine_doubling_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view)
{
    for (int level = 0; level < bine_ceil_log2(team.size); ++level) {
        int width = 1 << level;
        bool needs_repair = 0 != (team.size & width) && 0 != team.size % width;
        bine_plan_add(plan, doubling_round, team, view, needs_repair ? 1 + level : 1)->radix =
            width;
    }
}
