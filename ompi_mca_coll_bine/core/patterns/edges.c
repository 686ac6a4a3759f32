/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/edges.h"

#include "core/plan/arithmetic.h"

typedef struct edges_t {
    const bine_call_t *call;
    const bool *is_left_out;
} edges_t;

static void add_blocks(const bine_stage_t *stage, bool sends, bine_step_t *step)
{
    const edges_t *edges = stage->shape;
    const bine_call_t *call = edges->call;
    int first = sends ? 0 : bine_call_sent_blocks(call);
    int count = sends ? bine_call_sent_blocks(call) : bine_call_received_blocks(call);
    bool is_listed = bine_collective_has_neighbors(call->collective);
    for (int i = 0; i < count; ++i) {
        int block = is_listed ? bine_neighbors_in_order(call->neighbors, first + i)
                              : first + bine_mod(call->rank + (sends ? i : -i), count);
        int peer = bine_call_peer(call, block);
        if (BINE_NOBODY != peer && (NULL == edges->is_left_out || !edges->is_left_out[block])) {
            (sends ? bine_stage_to : bine_stage_from)(stage, peer, step);
            bine_step_add(step, bine_call_blocks(call, block, 1));
        }
    }
}

static void edges_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    add_blocks(stage, true, step);
    add_blocks(stage, false, step);
}

void bine_send_edges(bine_plan_t *plan, const bool *is_left_out)
{
    edges_t *edges = bine_plan_allocate(plan, 1, sizeof(*edges));
    plan->swaps_blocks = true;
    if (NULL == is_left_out && !bine_collective_has_neighbors(plan->call.collective)) {
        plan->flow = BINE_FLOWS_IN_TURNS;
    }
    *edges = (edges_t){&plan->call, is_left_out};
    bine_plan_add(plan, edges_round, plan->world, (bine_view_t){0}, 1)->shape = edges;
}
