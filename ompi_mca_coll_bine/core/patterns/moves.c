/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/patterns/moves.h"

#include <assert.h>

typedef struct move_t {
    bool sends;
    int rank;
    bine_range_t range;
} move_t;

struct bine_moves_t {
    int rank;
    size_t count;
    size_t capacity;
    move_t *list;
};

static void moves_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    const bine_moves_t *moves = stage->shape;
    for (size_t i = 0; i < moves->count; ++i) {
        const move_t *move = &moves->list[i];
        bool continues =
            stage->packed && i > 0 && move[-1].sends == move->sends && move[-1].rank == move->rank;
        if (!continues) {
            (move->sends ? bine_stage_to : bine_stage_from)(stage, move->rank, step);
        }
        bine_step_add(step, move->range);
    }
}

bine_moves_t *bine_moves_create(bine_plan_t *plan, size_t capacity, bool packed)
{
    bine_moves_t *moves = bine_plan_allocate(plan, 1, sizeof(*moves));
    moves->rank = plan->call.rank;
    moves->capacity = capacity;
    moves->list = bine_plan_allocate(plan, capacity, sizeof(move_t));
    bine_stage_t *stage = bine_plan_add(plan, moves_round, plan->world, (bine_view_t){0}, 1);
    stage->shape = moves;
    stage->packed = packed;
    stage->only_moves = true;
    return moves;
}

void bine_moves_send(bine_moves_t *moves, int rank, bine_range_t range)
{
    assert(moves->count < moves->capacity);
    moves->list[moves->count++] = (move_t){true, rank, range};
}

void bine_moves_receive(bine_moves_t *moves, int rank, bine_range_t range)
{
    assert(moves->count < moves->capacity);
    moves->list[moves->count++] = (move_t){false, rank, range};
}

void bine_moves_copy(bine_moves_t *moves, bine_range_t from, bine_range_t to)
{
    bine_moves_send(moves, moves->rank, from);
    bine_moves_receive(moves, moves->rank, to);
}
