/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/recursive_exchange.h"

#include "core/plan/arithmetic.h"

/*
 * One exchange among all members of a team. Only round 0 has messages: it collects the members'
 * ranges in the slots of `shape`. The other two rounds are local. Round 1 copies the last member's
 * range to the result, and round 2 reduces the others into it, from last to first.
 */
static void exchange_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    const bine_view_t *slots = stage->shape;
    int me = stage->team.me;
    int last = stage->team.size - 1;
    bine_transfer_t arrival = {
        .kind = BINE_COMBINE, .order = BINE_PEER_FIRST, .peer = bine_team_rank(&stage->team, me)};
    if (0 == round) {
        for (int member = 0; member <= last; ++member) {
            if (member != me || me != last) {
                bine_stage_to(stage, member, step);
                bine_step_add(step, stage->view.range);
                bine_stage_from(stage, member, step);
                bine_view_add(slots, member, 1, step);
            }
        }
    } else if (1 == round && me != last) {
        bine_stage_to(stage, me, step);
        bine_view_add(slots, last, 1, step);
        bine_stage_from(stage, me, step);
        bine_step_add(step, stage->view.range);
    } else if (2 == round) {
        for (int member = last - 1; member >= 0; --member) {
            bine_stage_to(stage, me, step);
            bine_view_add(slots, member, 1, step);
            bine_step_open(step, arrival);
            bine_step_add(step, stage->view.range);
        }
    }
}

int bine_recursive_exchange_size(int size, int radix)
{
    int power = 1;
    while (size / power >= radix) {
        power *= radix;
    }
    return size / power * power;
}

void bine_recursive_exchange(bine_plan_t *plan, bine_team_t team, bine_range_t range, int radix)
{
    radix = bine_min(radix, team.size);
    bine_view_t *slots = bine_plan_allocate(plan, 1, sizeof(*slots));
    *slots = bine_view_even(bine_plan_temporary(plan, range.length * (size_t) radix), radix);

    for (int stride = 1, members; stride < team.size; stride *= members) {
        members = bine_min(radix, team.size / stride);
        int me = bine_max(team.me, 0);
        bine_team_t peers =
            bine_team_slice(&team, me - me / stride % members * stride, stride, members);
        bine_plan_add(plan, exchange_round, peers, bine_view_even(range, 1), 3)->shape = slots;
    }
}
