/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The Bine allgathers, which run backwards as reduce_scatter. The blocks of a Bine message are not
 * adjacent in rank order. The four variants handle that by sending each run alone, by taking the
 * far partners first, by permuting the blocks locally, or by one extra exchange.
 */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/segments.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/moves.h"

static void in_natural_order(bine_plan_t *plan, bine_rule_t rule, bool packed)
{
    bine_butterfly_t *butterfly = bine_butterfly_create(plan, rule, plan->call.size);
    bine_butterfly_allgather(plan, plan->world, bine_view_of_call(&plan->call), butterfly)->packed =
        packed;
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_allgather_block_by_block(bine_plan_t *plan)
{
    in_natural_order(plan, BINE_RULE_BINE, false);
}

void bine_allgather_two_blocks(bine_plan_t *plan)
{
    in_natural_order(plan, BINE_RULE_BINE_FAR, false);
}

void bine_allgather_permute(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_butterfly_t *butterfly =
        bine_butterfly_create_relabelled(plan, BINE_RULE_BINE, call->size);
    if (!butterfly->by_position || NULL != call->offsets) {
        in_natural_order(plan, BINE_RULE_BINE, true);
        return;
    }

    bine_range_t permuted = bine_plan_temporary(plan, bine_call_vector(call).length);
    int own_position = bine_butterfly_position(butterfly, call->rank);
    bine_moves_copy(bine_moves_create(plan, 2, false), bine_call_blocks(call, call->rank, 1),
                    bine_range_part(permuted, own_position, call->size));

    bine_butterfly_allgather(plan, plan->world, bine_view_even(permuted, call->size), butterfly);

    bine_moves_t *moves = bine_moves_create(plan, 2 * (size_t) call->size, false);
    for (int rank = 0; rank < call->size; ++rank) {
        int position = bine_butterfly_position(butterfly, rank);
        bine_moves_copy(moves, bine_range_part(permuted, position, call->size),
                        bine_call_blocks(call, rank, 1));
    }
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_allgather_send(bine_plan_t *plan)
{
    bine_butterfly_allgather_by_position(plan, plan->world, bine_view_of_call(&plan->call),
                                         BINE_RULE_BINE);
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_allgather_bine(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    in_natural_order(plan, bine_runs_are_too_many(call) ? BINE_RULE_BINE_FAR : BINE_RULE_BINE,
                     bine_blocks_are_short(call));
}
