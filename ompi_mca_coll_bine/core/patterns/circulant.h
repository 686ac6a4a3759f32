/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A broadcast of n blocks in n - 1 + ceil(log2 p) rounds, which is the least for any p (Traeff,
 * arXiv 2407.18004). In each round all members send the same distance, or hop. The hops come from
 * halving p down to 1, and are used in a rising cycle. Blocks a and b on 6 members:
 *
 *   round 0   hop 3   a: 0 -> 3
 *   round 1   hop 1   a: 3 -> 4           b: 0 -> 1
 *   round 2   hop 2   a: 3 -> 5           b: 0 -> 2
 *   round 3   hop 3   a: 4 -> 1, 5 -> 2   b: 0 -> 3, 1 -> 4, 2 -> 5
 *
 * The other circulant schedules are in core/patterns/bruck.h.
 */

#ifndef BINE_CORE_PATTERNS_CIRCULANT_H
#define BINE_CORE_PATTERNS_CIRCULANT_H

#include "core/plan/plan.h"

/* The root is member 0. Each member sends and receives at most one block in a round. */
bine_stage_t *bine_circulant_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                       int blocks);

#endif
