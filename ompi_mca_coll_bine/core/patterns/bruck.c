/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/bruck.h"

#include "core/plan/arithmetic.h"

static void allgather_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    int me = stage->team.me;
    int size = stage->team.size;
    int held = bine_power(stage->radix, round);
    for (int turn = 1, shift = held; turn < stage->radix && shift < size; ++turn, shift += held) {
        int count = bine_min(held, size - shift);
        bine_stage_to(stage, bine_mod(me - shift, size), step);
        bine_stage_add_blocks(stage, me, count, step);
        bine_stage_from(stage, bine_mod(me + shift, size), step);
        bine_stage_add_blocks(stage, me + shift, count, step);
    }
}

bine_stage_t *bine_bruck_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view, int radix)
{
    bine_stage_t *stage =
        bine_plan_add(plan, allgather_round, team, view, bine_ceil_log(radix, team.size));
    stage->radix = radix;
    return stage;
}

/* What `sender` passes on at this shift: every block that it holds and that is still needed. */
static void add_sparse_blocks(const bine_stage_t *stage, int sender, int shift, bine_step_t *step)
{
    for (int distance = 0; distance < stage->team.size - shift; distance += 2 * shift) {
        bine_stage_add_blocks(stage, sender - distance, 1, step);
    }
}

static void sparbit_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    int me = stage->team.me;
    int shift = 1 << (stage->rounds - 1 - round);
    bine_stage_to(stage, bine_mod(me + shift, stage->team.size), step);
    add_sparse_blocks(stage, me, shift, step);
    bine_stage_from(stage, bine_mod(me - shift, stage->team.size), step);
    add_sparse_blocks(stage, me - shift, shift, step);
}

bine_stage_t *bine_sparbit_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view)
{
    return bine_plan_add(plan, sparbit_round, team, view, bine_ceil_log2(team.size));
}

/* The next larger distance that has the same digit of weight `width`. */
static int next_with_digit(int distance, int width, int radix)
{
    return 0 != (distance + 1) % width ? distance + 1 : distance + 1 + (radix - 1) * width;
}

/*
 * A round moves each block by one digit of its distance, which is target minus source. Between its
 * moves, a block of distance d is stored where the result from d members back will go.
 */
static void alltoall_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    const bine_view_t *to = stage->shape;
    int me = stage->team.me;
    int size = stage->team.size;
    int radix = stage->radix;
    int width = bine_power(radix, round);

    for (int digit = 1, shift = width; digit < radix && shift < size; ++digit, shift += width) {
        bine_stage_to(stage, bine_mod(me + shift, size), step);
        for (int far = shift; far < size; far = next_with_digit(far, width, radix)) {
            if (0 == far % width) {
                bine_view_add(&stage->view, bine_mod(me + far, size), 1, step);
            } else {
                bine_view_add(to, bine_mod(me - far, size), 1, step);
            }
        }
        bine_step_open(step, (bine_transfer_t){.kind = 0 == round ? BINE_RECEIVE : BINE_REPLACE,
                                               .peer = bine_mod(me - shift, size),
                                               .packed = true});
        for (int far = shift; far < size; far = next_with_digit(far, width, radix)) {
            bine_view_add(to, bine_mod(me - far, size), 1, step);
        }
    }
    if (0 == round) {
        bine_stage_keep_own_block(stage, to, step);
    }
}

void bine_bruck_alltoall(bine_plan_t *plan, int radix)
{
    bine_view_t *to = bine_plan_allocate(plan, 1, sizeof(*to));
    *to = bine_view_of_results(&plan->call);
    bine_stage_t *stage =
        bine_plan_add(plan, alltoall_round, plan->world, bine_view_of_call(&plan->call),
                      bine_max(bine_ceil_log(radix, plan->call.size), 1));
    stage->shape = to;
    stage->radix = radix;
    stage->packed = true;
}
