/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Decides in which rounds stages run. By default each follows the one before. */

#ifndef BINE_CORE_COMPOSE_TIMING_H
#define BINE_CORE_COMPOSE_TIMING_H

#include "core/plan/arithmetic.h"
#include "core/plan/plan.h"

#include <assert.h>

/* Sequences of stages that run side by side, on different parts of the vector. */
typedef struct bine_parallel_t {
    int start;
    int end;
} bine_parallel_t;

static inline bine_parallel_t bine_parallel(const bine_plan_t *plan)
{
    return (bine_parallel_t){plan->rounds, plan->rounds};
}

/* Starts the next sequence, `delay` rounds late. */
static inline void bine_parallel_branch(bine_plan_t *plan, bine_parallel_t *parallel, int delay)
{
    assert(delay >= 0);
    parallel->end = bine_max(parallel->end, plan->rounds);
    plan->rounds = parallel->start + delay;
}

static inline void bine_parallel_join(bine_plan_t *plan, const bine_parallel_t *parallel)
{
    plan->rounds = bine_max(parallel->end, plan->rounds);
}

/*
 * Teams of different sizes need different numbers of rounds. This gives the latest stage as many as
 * the largest team takes, so that what follows starts in the same round on all ranks.
 */
static inline void bine_allow_rounds(bine_plan_t *plan, int rounds)
{
    assert(rounds >= plan->last_stage->rounds);
    plan->rounds = plan->last_stage->first_round + rounds;
}

#endif
