/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/reverse.h"

void bine_reverse(bine_plan_t *plan, bine_mark_t mark, bine_collect_t how)
{
    bine_stage_t *stage = NULL == mark.last_stage ? plan->first_stage : mark.last_stage->next;
    for (; NULL != stage; stage = stage->next) {
        stage->first_round = mark.round + plan->rounds - (stage->first_round + stage->rounds);
        stage->backwards = !stage->backwards;
        stage->reduces = BINE_COLLECT_BLOCKS != how && !stage->only_moves;
        stage->ordered = BINE_COLLECT_IN_ORDER == how;
    }
}

static void orient(bine_plan_t *plan, bine_collect_t reduction)
{
    if (bine_collective_reduces(plan->call.collective) && BINE_ALLREDUCE != plan->call.collective) {
        bine_reverse(plan, (bine_mark_t){0}, reduction);
    } else if (BINE_GATHER == plan->call.collective) {
        bine_reverse(plan, (bine_mark_t){0}, BINE_COLLECT_BLOCKS);
    }
}

void bine_orient(bine_plan_t *plan)
{
    orient(plan, BINE_COLLECT_REDUCING);
}

void bine_orient_in_order(bine_plan_t *plan)
{
    orient(plan, BINE_COLLECT_IN_ORDER);
}
