/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/stage.h"

#include "core/plan/arithmetic.h"

#include <assert.h>

static void open_edge(const bine_stage_t *stage, int member, bool sends, bine_step_t *step)
{
    bine_transfer_t transfer = {.kind = sends ? BINE_SEND : BINE_RECEIVE,
                                .peer = bine_team_rank(&stage->team, member),
                                .packed = stage->packed};
    if (!sends && stage->reduces) {
        transfer.kind = BINE_COMBINE;
        if (stage->ordered) {
            transfer.order = member < stage->team.me ? BINE_PEER_FIRST : BINE_MINE_FIRST;
        }
    }
    bine_step_open(step, transfer);
}

void bine_stage_to(const bine_stage_t *stage, int member, bine_step_t *step)
{
    open_edge(stage, member, !stage->backwards, step);
}

void bine_stage_from(const bine_stage_t *stage, int member, bine_step_t *step)
{
    open_edge(stage, member, stage->backwards, step);
}

void bine_stage_add_blocks(const bine_stage_t *stage, int first, int count, bine_step_t *step)
{
    assert(0 <= count && count <= stage->team.size);
    first = bine_mod(first, stage->team.size);
    int before_wrap = bine_min(count, stage->team.size - first);
    bine_view_add(&stage->view, first, before_wrap, step);
    if (before_wrap < count) {
        bine_view_add(&stage->view, 0, count - before_wrap, step);
    }
}

void bine_stage_keep_own_block(const bine_stage_t *stage, const bine_view_t *to, bine_step_t *step)
{
    int me = stage->team.me;
    bine_stage_to(stage, me, step);
    bine_view_add(&stage->view, me, 1, step);
    bine_stage_from(stage, me, step);
    bine_view_add(to, me, 1, step);
}
