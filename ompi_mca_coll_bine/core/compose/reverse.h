/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Turns stages that spread data into stages that collect it. */

#ifndef BINE_CORE_COMPOSE_REVERSE_H
#define BINE_CORE_COMPOSE_REVERSE_H

#include "core/plan/plan.h"

/* A point in a plan that is being built. */
typedef struct bine_mark_t {
    bine_stage_t *last_stage;
    int round;
} bine_mark_t;

typedef enum bine_collect_t {
    BINE_COLLECT_BLOCKS,
    BINE_COLLECT_REDUCING,
    BINE_COLLECT_IN_ORDER /* reducing, with the lower member's operand first */
} bine_collect_t;

static inline bine_mark_t bine_mark(const bine_plan_t *plan)
{
    return (bine_mark_t){plan->last_stage, plan->rounds};
}

/* Runs all that was added since the mark backwards. */
void bine_reverse(bine_plan_t *plan, bine_mark_t mark, bine_collect_t how);

/*
 * Makes a whole plan for bcast, scatter or allgather serve reduce, gather or reduce_scatter, if the
 * call is one of those.
 */
void bine_orient(bine_plan_t *plan);
void bine_orient_in_order(bine_plan_t *plan);

#endif
