/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Alltoall along a butterfly: each block follows the path that a reduce-scatter would take to its
 * destination. log p rounds, and about (n / 2) log p bytes per member. Member 0's blocks, of 6:
 *
 *   round 0   0 -> 1: blocks 2, 3
 *   round 1   0 -> 5: blocks 4, 5    1 -> 2: blocks 2, 3
 *   round 2   0 -> 1: block 1        2 -> 3: block 3        5 -> 4: block 4
 *
 * Limitations: all blocks must have the same length.
 */

#ifndef BINE_CORE_PATTERNS_RELAY_H
#define BINE_CORE_PATTERNS_RELAY_H

#include "core/plan/plan.h"

/* Block j of `from` is for member j, and block j of `to` comes from member j. */
void bine_relay_alltoall(bine_plan_t *plan, bine_team_t team, bine_view_t from, bine_view_t to,
                         size_t block_units);

#endif
