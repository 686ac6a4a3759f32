/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "patterns/node.h"

static void node_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    if (stage->team.size > 1) {
        bine_step_open(
            step, (bine_transfer_t){.kind = stage->backwards ? BINE_NODE_REDUCE : BINE_NODE_BCAST,
                                    .peer = bine_team_rank(&stage->team, stage->root)});
        bine_step_add(step, stage->view.range);
    }
}

void bine_node_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int root)
{
    bine_plan_add(plan, node_round, team, bine_view_even(range, 1), 1)->root = root;
}
