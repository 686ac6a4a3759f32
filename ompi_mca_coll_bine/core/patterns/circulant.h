/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A broadcast of n blocks in n - 1 + ceil(log2 p) rounds, which is the least for any p (Traeff,
 * arXiv 2407.18004). The hops, which halve from p down to 1, take turns from the shortest on. In
 * each round all members send by the same hop. On 11 members, they are 1, 2, 3 and 6.
 *
 * The other circulant schedules are in core/patterns/bruck.h.
 */

#ifndef BINE_CORE_PATTERNS_CIRCULANT_H
#define BINE_CORE_PATTERNS_CIRCULANT_H

#include "core/plan/plan.h"

/* From member 0. Each member sends and receives at most one block in a round. */
bine_stage_t *bine_circulant_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                       int blocks);

#endif
