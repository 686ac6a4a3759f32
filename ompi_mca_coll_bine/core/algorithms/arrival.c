/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The plan for one batch of arrival_scatter; engine/run/arrival.h forms the batches. A member may
 * talk only to the root and to its two neighbours, since it is told of no other rank.
 */

#include "core/algorithms/builders.h"

#include "core/patterns/ring.h"
#include "core/patterns/tree.h"
#include "core/plan/derived_teams.h"

/*
 * The root deals one block to each of the b members, and takes no part in their ring. It sends the
 * vector once, in one round, and the ring takes b - 1 more.
 */
void bine_bcast_deal_ring(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    int members = call->size - 1;
    if (0 == members) {
        return;
    }
    bine_team_t team = bine_team_turn(plan, &plan->world, call->root, 1);
    bine_view_t blocks = bine_view_even(bine_call_vector(call), members);

    /* The same blocks, after an empty one for the root. */
    int *bounds = bine_plan_allocate(plan, (size_t) call->size + 1, sizeof(int));
    for (int member = 1; member <= members; ++member) {
        bounds[member + 1] = member;
    }
    bine_view_t shares = blocks;
    shares.bounds = bounds;

    bine_tree_scatter(plan, team, shares, 0, bine_tree_flat);
    bine_ring_allgather(plan, bine_team_slice(&team, 1, 1, members), blocks);
}
