/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/direct.h"

#include "core/plan/arithmetic.h"

typedef struct direct_t {
    bine_partners_t partners;
    bine_pace_t pace;
    int waiting_rounds; /* of signals, before each turn */
    bool is_personalised;
    bine_view_t to;
} direct_t;

/* The member that this one sends to in a turn (direction 1), or receives from (-1). */
static int partner(const bine_stage_t *stage, int turn, int direction)
{
    const direct_t *direct = stage->shape;
    if (BINE_BY_SHIFT == direct->partners) {
        return bine_mod(stage->team.me + direction * turn, stage->team.size);
    }
    return BINE_BY_XOR == direct->partners ? stage->team.me ^ turn : turn;
}

static void add_turn(const bine_stage_t *stage, int turn, bine_step_t *step)
{
    const direct_t *direct = stage->shape;
    int target = partner(stage, turn, 1);
    int source = partner(stage, turn, -1);
    if (target == stage->team.me && !direct->is_personalised) {
        return;
    }
    bine_stage_to(stage, target, step);
    bine_view_add(&stage->view, direct->is_personalised ? target : stage->team.me, 1, step);
    bine_stage_from(stage, source, step);
    bine_view_add(&direct->to, source, 1, step);
}

static void add_signals(const bine_stage_t *stage, int target, int source, bine_step_t *step)
{
    bine_stage_to(stage, bine_mod(target, stage->team.size), step);
    bine_step_signal(step);
    bine_stage_from(stage, bine_mod(source, stage->team.size), step);
    bine_step_signal(step);
}

/* The dissemination barrier. */
static void barrier_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    add_signals(stage, stage->team.me + (1 << round), stage->team.me - (1 << round), step);
}

static void direct_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    const direct_t *direct = stage->shape;
    if (BINE_ALL_AT_ONCE == direct->pace || 1 == stage->team.size) {
        for (int turn = 0; turn < stage->team.size; ++turn) {
            add_turn(stage, turn, step);
        }
        return;
    }

    int turn = 1 + round / (direct->waiting_rounds + 1);
    int phase = round % (direct->waiting_rounds + 1);
    if (phase == direct->waiting_rounds) {
        add_turn(stage, turn, step);
        if (1 == turn) {
            add_turn(stage, 0, step);
        }
    } else if (BINE_AFTER_EACH_SIGNAL == direct->pace) {
        add_signals(stage, partner(stage, turn, -1), partner(stage, turn, 1), step);
    } else {
        barrier_round(stage, phase, step);
    }
}

static bine_stage_t *add_direct(bine_plan_t *plan, bine_team_t team, bine_view_t from,
                                direct_t style)
{
    int barrier_rounds = bine_ceil_log2(team.size);
    if (BINE_AFTER_ONE_BARRIER == style.pace) {
        bine_plan_add(plan, barrier_round, team, from, barrier_rounds)->lockstep = true;
    }
    style.waiting_rounds = BINE_AFTER_EACH_BARRIER == style.pace
                               ? barrier_rounds
                               : BINE_AFTER_EACH_SIGNAL == style.pace;
    bool at_once = BINE_ALL_AT_ONCE == style.pace || 1 == team.size;

    direct_t *direct = bine_plan_allocate(plan, 1, sizeof(*direct));
    *direct = style;
    bine_stage_t *stage = bine_plan_add(plan, direct_round, team, from,
                                        at_once ? 1 : (team.size - 1) * (style.waiting_rounds + 1));
    stage->shape = direct;
    stage->lockstep = !at_once;
    return stage;
}

bine_stage_t *bine_direct_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                    bine_partners_t partners, bine_pace_t pace)
{
    return add_direct(plan, team, view, (direct_t){.partners = partners, .pace = pace, .to = view});
}

void bine_direct_alltoall(bine_plan_t *plan, bine_partners_t partners, bine_pace_t pace)
{
    plan->flow = BINE_BY_NUMBER == partners ? BINE_FLOWS_FREELY : BINE_FLOWS_IN_TURNS;
    plan->swaps_blocks = BINE_ALL_AT_ONCE == pace || BINE_BY_XOR == partners;
    add_direct(plan, plan->world, bine_view_of_call(&plan->call),
               (direct_t){.partners = partners,
                          .pace = pace,
                          .is_personalised = true,
                          .to = bine_view_of_results(&plan->call)});
}
