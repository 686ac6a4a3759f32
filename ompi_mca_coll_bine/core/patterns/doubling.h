/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Allgather by recursive doubling, for any p: XOR partners at distance 1, 2, 4, ... swap all that
 * they hold. Where the upper half of a group is incomplete, the members of the lower half that had
 * a partner pass its blocks on to those that had none, in extra rounds. log p rounds for a power
 * of two, and n(p - 1)/p bytes received. On 6 members:
 *
 *   round 0   0 <-> 1   2 <-> 3   4 <-> 5
 *   round 1   0 <-> 2   1 <-> 3
 *   round 2   0 <-> 4   1 <-> 5
 *   round 3   0 --> 2   1 --> 3   with blocks 4-5
 */

#ifndef BINE_CORE_PATTERNS_DOUBLING_H
#define BINE_CORE_PATTERNS_DOUBLING_H

#include "core/plan/plan.h"

void bine_doubling_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view);

#endif
