/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Allgather round a ring: p - 1 rounds, each passing on the block that has just arrived, and n(p -
 * 1)/p bytes. The block that each of 6 members sends to the next:
 *
 *   member    0  1  2  3  4  5
 *   round 0   0  1  2  3  4  5
 *   round 1   5  0  1  2  3  4
 *   ...
 *   round 4   2  3  4  5  0  1
 */

#ifndef BINE_CORE_PATTERNS_RING_H
#define BINE_CORE_PATTERNS_RING_H

#include "core/plan/plan.h"

/* Blocks travel to the next member. */
bine_stage_t *bine_ring_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view);

/* Blocks travel to the member before. In a reduce-scatter, data then travel to the next member. */
bine_stage_t *bine_ring_allgather_downwards(bine_plan_t *plan, bine_team_t team, bine_view_t view);

#endif
