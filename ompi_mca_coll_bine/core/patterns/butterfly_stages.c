/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * In a reduce-scatter each block travels to its owner along a tree, and an edge of that tree is a
 * "handover". An allgather runs all handovers backwards. A broadcast hangs each tree from the
 * root instead: the handovers on the root's own path run forwards, and then the rest backwards.
 */

#include "core/patterns/butterfly_stages.h"

#include "core/plan/arithmetic.h"

#include <assert.h>

typedef enum {
    EVERY_PATH,
    ROOT_PATH,
    OTHER_PATHS
} paths_t;

typedef struct handover_t {
    const bine_stage_t *stage;
    paths_t paths;
    int step;
    int giver;
    int giver_seat; /* on the step's axis */
    int taker;
} handover_t;

/* Who holds `member`'s contribution to a block after `steps` steps, at any size. */
static int follow_block(const bine_butterfly_t *butterfly, int member, int block, int steps)
{
    for (int step = 0; step < steps; ++step) {
        const bine_axis_t *axis = &butterfly->axes[butterfly->axis_of[step]];
        const bine_pairing_t *pairing = &axis->pairing;
        int level = butterfly->level_of[step];
        int owner = bine_axis_coordinate(axis, block);
        int seat = bine_pairing_giver(pairing, bine_axis_coordinate(axis, member), owner);
        if (bine_pairing_leaves_at(pairing, seat, owner) == level) {
            int partner = bine_pairing_member(pairing, bine_pairing_partner(pairing, seat, level));
            member = bine_axis_move(axis, member, partner);
        }
    }
    return member;
}

static void add_block(const handover_t *handover, int block, bine_step_t *step)
{
    const bine_stage_t *stage = handover->stage;
    if (EVERY_PATH != handover->paths) {
        int holder = follow_block(stage->shape, stage->root, block, handover->step);
        if ((holder == handover->giver) != (ROOT_PATH == handover->paths)) {
            return;
        }
    }
    bine_view_add(&stage->view, block, 1, step);
}

/*
 * Adds the blocks that leave on the step's axis and are still held on every other axis. `block`
 * has its coordinates set on the axes before `axis_index`.
 */
/* NOLINTNEXTLINE(misc-no-recursion): one level per axis */
static void add_scattered(const handover_t *handover, int axis_index, int block, bine_step_t *step)
{
    const bine_butterfly_t *butterfly = handover->stage->shape;
    if (axis_index == butterfly->axis_count) {
        add_block(handover, block, step);
        return;
    }
    const bine_axis_t *axis = &butterfly->axes[axis_index];
    const bine_pairing_t *pairing = &axis->pairing;
    int giver = bine_axis_coordinate(axis, handover->giver);

    if (axis_index != butterfly->axis_of[handover->step]) {
        for (int owner = 0; owner < pairing->size; ++owner) {
            int seat = bine_pairing_giver(pairing, giver, owner);
            if (axis->step_of[bine_pairing_leaves_at(pairing, seat, owner)] > handover->step) {
                add_scattered(handover, axis_index + 1, block + owner * axis->stride, step);
            }
        }
        return;
    }

    int seat = handover->giver_seat;
    int level = butterfly->level_of[handover->step];
    int first = pairing->first_leaving[level];
    int last = pairing->first_leaving[level + 1] - 1;
    bool counts_down = 1 == seat % 2;
    for (int i = 0; i <= last - first; ++i) {
        /* Rising block numbers let neighbours merge into runs. */
        int distance = pairing->leaving[counts_down ? last - i : first + i];
        int owner = bine_pairing_seat_at(pairing, seat, distance);
        if (owner < pairing->size && bine_pairing_giver(pairing, giver, owner) == seat) {
            add_scattered(handover, axis_index + 1, block + owner * axis->stride, step);
        }
    }
}

/* When blocks go by position, a handover is one run: the half that the taker keeps. */
static void add_half(const handover_t *handover, bine_step_t *step)
{
    const bine_stage_t *stage = handover->stage;
    const bine_butterfly_t *butterfly = stage->shape;
    int length = butterfly->size >> (handover->step + 1);
    int first = bine_butterfly_position(butterfly, handover->taker) & -length;
    if (EVERY_PATH != handover->paths) {
        int holder = bine_butterfly_follow(butterfly, stage->root, first, handover->step);
        if ((holder == handover->giver) != (ROOT_PATH == handover->paths)) {
            return;
        }
    }
    bine_view_add(&stage->view, first, length, step);
}

/* Whether the giver is near enough to the root to hold any of its data yet. */
static bool may_be_on_root_path(const handover_t *handover, const bine_pairing_t *pairing)
{
    long long reach = 0;
    for (int step = 0; step < handover->step; ++step) {
        int distance = pairing->partner_distance[step];
        reach += bine_min(distance, pairing->seats - distance) + 1;
    }
    int apart = bine_mod(handover->giver - handover->stage->root, pairing->size);
    return bine_min(apart, pairing->size - apart) <= reach;
}

/* Adds one run as long as all that add_scattered() would add, in log time. False if it cannot. */
static bool add_sum(const handover_t *handover, bine_step_t *step)
{
    const bine_view_t *view = &handover->stage->view;
    const bine_butterfly_t *butterfly = handover->stage->shape;
    const bine_pairing_t *pairing = &butterfly->axes->pairing;
    if (1 != butterfly->axis_count || bine_pairing_is_xor(pairing) || NULL != view->bounds
        || NULL != view->chunks || view->parts > 1 || handover->giver == pairing->size - 1
        || (EVERY_PATH != handover->paths && may_be_on_root_path(handover, pairing))) {
        return false;
    }
    int seat = handover->giver_seat;
    int longer = (int) (view->range.length % (size_t) pairing->size);
    size_t length =
        view->range.length / (size_t) pairing->size
            * (size_t) bine_pairing_count_leaving(pairing, seat, handover->step, pairing->size)
        + (size_t) bine_pairing_count_leaving(pairing, seat, handover->step, longer);
    bine_step_add(step, (bine_range_t){0, ROOT_PATH == handover->paths ? 0 : length});
    return true;
}

static void add_handover(const handover_t *handover, bine_step_t *step)
{
    const bine_stage_t *stage = handover->stage;
    const bine_butterfly_t *butterfly = stage->shape;
    bool i_give = handover->giver == stage->team.me;
    int peer = i_give ? handover->taker : handover->giver;
    if (i_give == (ROOT_PATH == handover->paths)) {
        bine_stage_to(stage, peer, step);
    } else {
        bine_stage_from(stage, peer, step);
    }

    if (butterfly->by_position) {
        add_half(handover, step);
    } else if (!step->only_counts || !add_sum(handover, step)) {
        add_scattered(handover, 0, 0, step);
    }
}

static void add_handovers(const bine_stage_t *stage, int number, paths_t paths, bine_step_t *step)
{
    const bine_butterfly_t *butterfly = stage->shape;
    const bine_axis_t *axis = &butterfly->axes[butterfly->axis_of[number]];
    const bine_pairing_t *pairing = &axis->pairing;
    int me = stage->team.me;
    int coordinate = bine_axis_coordinate(axis, me);

    for (int seat = coordinate; seat <= bine_pairing_last_seat(pairing, coordinate); ++seat) {
        int peer_seat = bine_pairing_partner(pairing, seat, butterfly->level_of[number]);
        int peer = bine_axis_move(axis, me, bine_pairing_member(pairing, peer_seat));
        if (peer != me) {
            add_handover(&(handover_t){stage, paths, number, peer, peer_seat, me}, step);
            add_handover(&(handover_t){stage, paths, number, me, seat, peer}, step);
        }
    }
}

static void allgather_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    paths_t paths = BINE_NOBODY == stage->root ? EVERY_PATH : OTHER_PATHS;
    add_handovers(stage, stage->rounds - 1 - round, paths, step);
}

static void scatter_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    add_handovers(stage, round, ROOT_PATH, step);
}

static bine_stage_t *add_stage(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                               bine_view_t view, int root, bine_butterfly_t *butterfly)
{
    for (int i = 0; i < butterfly->axis_count && !butterfly->by_position; ++i) {
        bine_pairing_tabulate(plan, &butterfly->axes[i].pairing);
    }
    bine_stage_t *stage = bine_plan_add(plan, pattern, team, view, butterfly->steps);
    stage->shape = butterfly;
    stage->root = root;
    return stage;
}

bine_stage_t *bine_butterfly_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                       bine_butterfly_t *butterfly)
{
    assert(team.size == butterfly->size);
    return add_stage(plan, allgather_round, team, view, BINE_NOBODY, butterfly);
}

static void handing_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    const bine_butterfly_t *butterfly = stage->shape;
    int me = stage->team.me;
    int position = bine_butterfly_position(butterfly, me);
    if (position != me) {
        bine_stage_to(stage, bine_butterfly_follow(butterfly, me, me, butterfly->steps), step);
        bine_view_add(&stage->view, me, 1, step);
        bine_stage_from(stage, position, step);
        bine_view_add(&stage->view, position, 1, step);
    }
}

void bine_butterfly_allgather_by_position(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                          bine_rule_t rule)
{
    bine_butterfly_t *butterfly = bine_butterfly_create_relabelled(plan, rule, team.size);
    bine_stage_t *stage = bine_plan_add(plan, handing_round, team, view, 1);
    stage->shape = butterfly;
    stage->only_moves = true;
    bine_butterfly_allgather(plan, team, view, butterfly);
}

void bine_butterfly_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int root,
                              bine_butterfly_t *butterfly, bool packed)
{
    bine_view_t view = bine_view_even(range, team.size);
    add_stage(plan, scatter_round, team, view, root, butterfly)->packed = packed;
    add_stage(plan, allgather_round, team, view, root, butterfly)->packed = packed;
}

static void exchange_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    const bine_butterfly_t *butterfly = stage->shape;
    int me = stage->team.me;
    int peer = bine_butterfly_partner(butterfly, me, stage->rounds - 1 - round);
    bine_stage_to(stage, peer, step);
    bine_step_add(step, stage->view.range);

    bool mine_first = 0 == (bine_butterfly_position(butterfly, me) >> round & 1);
    bine_step_open(step, (bine_transfer_t){.kind = BINE_COMBINE,
                                           .order = mine_first ? BINE_MINE_FIRST : BINE_PEER_FIRST,
                                           .peer = bine_team_rank(&stage->team, peer)});
    bine_step_add(step, stage->view.range);
}

bine_stage_t *bine_butterfly_exchange(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                      const bine_butterfly_t *butterfly)
{
    assert(team.size == butterfly->size && bine_is_power_of_two(team.size));
    bine_stage_t *stage =
        bine_plan_add(plan, exchange_round, team, bine_view_even(range, 1), butterfly->steps);
    stage->shape = butterfly;
    return stage;
}
