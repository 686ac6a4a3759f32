/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Collectives that the runtime carries out in a node's shared memory. */

#ifndef BINE_PATTERNS_NODE_H
#define BINE_PATTERNS_NODE_H

#include "plan/plan.h"

/* How many members meet at once in shared memory. */
#define BINE_SHM_RADIX 8

/* Up to here a reduction in shared memory keeps the vector whole. */
#define BINE_SHM_SHORT_BYTES ((size_t) 2048)

/* An element must fit a step of the rings. */
#define BINE_SHM_LONGEST_UNIT_BYTES ((size_t) 65536)

static inline bool bine_node_memory_is_ready(const bine_call_t *call)
{
    return BINE_SHM_READY == call->shm_state && call->unit_bytes <= BINE_SHM_LONGEST_UNIT_BYTES;
}

/*
 * One round of `count` bcasts, allgathers, scatters or alltoalls, with equal blocks, among all
 * ranks of a node. The caller fills in their vectors. All but alltoall can run backwards.
 */
bine_range_t *bine_node_series(bine_plan_t *plan, bine_team_t team, bine_collective_t collective,
                               int root, int count);

static inline void bine_node_collective(bine_plan_t *plan, bine_team_t team,
                                        bine_collective_t collective, int root, bine_range_t vector)
{
    *bine_node_series(plan, team, collective, root, 1) = vector;
}

#endif
