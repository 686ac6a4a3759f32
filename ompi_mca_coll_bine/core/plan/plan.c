/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/plan.h"

#include "core/plan/arithmetic.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_ARENA_BYTES 960

struct bine_arena_t {
    bine_arena_t *next;
    size_t capacity;
    size_t used;
    alignas(max_align_t) char bytes[];
};

void *bine_plan_allocate(bine_plan_t *plan, size_t count, size_t item_bytes)
{
    size_t alignment = alignof(max_align_t);
    size_t bytes = (count * item_bytes + alignment - 1) / alignment * alignment;

    bine_arena_t **link = &plan->arenas;
    size_t held = 0;
    while (NULL != *link && (*link)->capacity - (*link)->used < bytes) {
        held += (*link)->capacity;
        link = &(*link)->next;
    }
    if (NULL == *link) {
        size_t capacity = bine_max_size(bytes, bine_max_size(held / 2, SMALLEST_ARENA_BYTES));
        *link = malloc(sizeof(bine_arena_t) + capacity);
        if (NULL == *link) {
            longjmp(plan->out_of_memory, 1);
        }
        **link = (bine_arena_t){.capacity = capacity};
    }
    void *memory = (*link)->bytes + (*link)->used;
    (*link)->used += bytes;
    return memset(memory, 0, bytes);
}

/* Stages that this rank is not in were needed only to number the rounds. */
static void drop_foreign_stages(bine_plan_t *plan)
{
    for (bine_stage_t **link = &plan->first_stage; NULL != *link;) {
        if (BINE_NOBODY == (*link)->team.me) {
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
}

bool bine_plan_build(bine_plan_t *plan, const bine_call_t *call, bine_builder_t *builder)
{
    assert(0 <= call->rank && call->rank < call->size);
    assert(NULL == call->topology || call->topology->size == call->size);
    plan->call = *call;
    plan->world = (bine_team_t){.size = call->size, .me = call->rank, .stride = 1};
    plan->rounds = 0;
    plan->extent =
        bine_max_size(bine_call_vector(call).length, bine_range_end(bine_call_output(call)));
    plan->segment_bytes = 0;
    plan->swaps_blocks = false;
    plan->flow = BINE_FLOWS_FREELY;
    plan->first_stage = NULL;
    plan->last_stage = NULL;
    for (bine_arena_t *arena = plan->arenas; NULL != arena; arena = arena->next) {
        arena->used = 0;
    }

    /* Builders own nothing but the plan's arenas, so they need no error paths of their own. */
    if (0 != setjmp(plan->out_of_memory)) {
        return false;
    }
    builder(plan);
    drop_foreign_stages(plan);
    return true;
}

void bine_plan_free(bine_plan_t *plan)
{
    free(plan->table);
    plan->table = NULL;
    while (NULL != plan->arenas) {
        bine_arena_t *next = plan->arenas->next;
        free(plan->arenas);
        plan->arenas = next;
    }
}

bine_range_t bine_plan_temporary(bine_plan_t *plan, size_t length)
{
    /* The gap keeps a run of this range from merging with a run of its neighbour. */
    bine_range_t range = {plan->extent + 1, length};
    plan->extent = bine_range_end(range);
    return range;
}

bine_stage_t *bine_plan_add(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                            bine_view_t view, int rounds)
{
    assert(rounds >= 0 && team.size > 0 && team.me < team.size);
    assert(BINE_NOBODY == team.me || bine_team_rank(&team, team.me) == plan->call.rank);
    assert(bine_range_end(view.range) <= plan->extent);
    bine_stage_t *stage = bine_plan_allocate(plan, 1, sizeof(*stage));
    *stage = (bine_stage_t){.pattern = pattern,
                            .team = team,
                            .view = view,
                            .first_round = plan->rounds,
                            .rounds = rounds};
    if (NULL == plan->last_stage) {
        plan->first_stage = stage;
    } else {
        plan->last_stage->next = stage;
    }
    plan->last_stage = stage;
    plan->rounds += rounds;
    return stage;
}

bool bine_plan_step(const bine_plan_t *plan, int round, bine_step_t *step)
{
    bine_step_clear(step);
    for (const bine_stage_t *stage = plan->first_stage; NULL != stage; stage = stage->next) {
        int own_round = round - stage->first_round;
        if (own_round < 0 || own_round >= stage->rounds) {
            continue;
        }
        size_t before = step->transfer_count;
        stage->pattern(stage, stage->backwards ? stage->rounds - 1 - own_round : own_round, step);
        step->fenced |= stage->lockstep && step->transfer_count > before;
    }
    return !step->out_of_memory;
}
