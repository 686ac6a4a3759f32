/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/prefix.h"

#include "core/plan/arithmetic.h"

/* Data only ever go to higher members, so what arrives is the first operand. */
static void add_receive(const bine_stage_t *stage, int member, bine_range_t range,
                        bine_step_t *step)
{
    bine_step_open(step, (bine_transfer_t){.kind = stage->reduces ? BINE_COMBINE : BINE_RECEIVE,
                                           .order = BINE_PEER_FIRST,
                                           .peer = bine_team_rank(&stage->team, member)});
    bine_step_add(step, range);
}

/* Sends the view's range `distance` members up. The stage's `shape` is the range it arrives in. */
static void add_shift(const bine_stage_t *stage, int distance, bool sends, bool receives,
                      bine_step_t *step)
{
    int me = stage->team.me;
    if (sends && distance < stage->team.size - me) {
        bine_stage_to(stage, me + distance, step);
        bine_step_add(step, stage->view.range);
    }
    if (receives && distance <= me) {
        add_receive(stage, me - distance, *(const bine_range_t *) stage->shape, step);
    }
}

static void doubling_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    long long width = bine_power(stage->radix, round);
    for (int turn = 1; turn < stage->radix && turn * width < stage->team.size; ++turn) {
        add_shift(stage, (int) (turn * width), true, true, step);
    }
}

/* The rest of an exclusive scan's first round, after the shift by one. Its sends need not wait. */
static void farther_shifts_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    for (int distance = 2; distance <= stage->radix; ++distance) {
        add_shift(stage, distance, true, true, step);
    }
}

static void later_doubling_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    doubling_round(stage, round + 1, step);
}

static void local_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    add_shift(stage, 0, true, true, step);
}

/* Here `radix` is the number of rounds from one hop to the next. */
static void chain_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    int me = stage->team.me;
    add_shift(stage, 1, round == me * stage->radix, round == (me - 1) * stage->radix, step);
}

static bine_stage_t *add_stage(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                               bine_range_t from, bine_range_t to, int rounds)
{
    bine_range_t *shape = bine_plan_allocate(plan, 1, sizeof(*shape));
    *shape = to;
    bine_stage_t *stage = bine_plan_add(plan, pattern, team, bine_view_even(from, 1), rounds);
    stage->shape = shape;
    return stage;
}

static bine_stage_t *add_reduction(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                                   bine_range_t from, bine_range_t to, int rounds)
{
    bine_stage_t *stage = add_stage(plan, pattern, team, from, to, rounds);
    stage->reduces = true;
    return stage;
}

static bine_stage_t *add_local(bine_plan_t *plan, bool is_active, bine_range_t from,
                               bine_range_t to)
{
    bine_team_t alone = {
        .size = 1, .me = is_active ? 0 : BINE_NOBODY, .first = plan->call.rank, .stride = 1};
    return add_stage(plan, local_round, alone, from, to, 1);
}

void bine_local_copy(bine_plan_t *plan, bool is_active, bine_range_t from, bine_range_t to)
{
    add_local(plan, is_active, from, to);
}

void bine_local_prepend(bine_plan_t *plan, bool is_active, bine_range_t from, bine_range_t to)
{
    add_local(plan, is_active, from, to)->reduces = true;
}

void bine_prefix_inclusive(bine_plan_t *plan, const bine_prefix_t *prefix, bine_range_t own)
{
    int members = prefix->most_members;
    bool is_chain = BINE_CHAIN == prefix->radix;
    int rounds = is_chain ? members - 1 : bine_ceil_log(prefix->radix, members);
    add_reduction(plan, is_chain ? chain_round : doubling_round, prefix->team, own, own, rounds)
        ->radix = prefix->radix;
}

void bine_prefix_shift(bine_plan_t *plan, bine_team_t team, bine_range_t own, bine_range_t before)
{
    add_stage(plan, doubling_round, team, own, before, 1)->radix = 2;
}

void bine_prefix_exclusive(bine_plan_t *plan, const bine_prefix_t *prefix, bine_range_t own,
                           bine_range_t before, bool needs_total)
{
    const bine_team_t *team = &prefix->team;
    bool is_chain = BINE_CHAIN == prefix->radix;
    bool adds_own = team->me > 0 && (team->me < team->size - 1 ? is_chain : needs_total);
    if (is_chain) {
        /* A member adds its own in the round between its two hops. */
        int start = plan->rounds;
        add_stage(plan, chain_round, *team, own, before, 2 * (prefix->most_members - 1))->radix = 2;
        int end = plan->rounds;
        plan->rounds = start + 2 * bine_max(team->me, 1) - 1;
        bine_local_prepend(plan, adds_own, before, own);
        plan->rounds = end;
        return;
    }

    bine_prefix_shift(plan, *team, own, before);
    int rounds = bine_ceil_log(prefix->radix, bine_max(prefix->most_members - 1, 1));
    if (rounds > 0) {
        bine_team_t others = team->size > 1 ? bine_team_slice(team, 1, 1, team->size - 1) : *team;
        add_reduction(plan, farther_shifts_round, *team, own, before, 1)->radix = prefix->radix;
        add_reduction(plan, later_doubling_round, others, before, before, rounds - 1)->radix =
            prefix->radix;
    }
    if (needs_total) {
        bine_local_prepend(plan, adds_own, before, own);
    }
}
