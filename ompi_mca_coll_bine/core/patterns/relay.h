/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Alltoall along a butterfly: each block follows the path that a reduce-scatter would take to its
 * destination. log p rounds, and about (n / 2) log p bytes per member. Member 0's blocks, of 4:
 *
 *   round 0   those for 1 and 2 go to member 1
 *   round 1   the one for 3 goes to member 3, and member 1 passes on the one for 2
 */

#ifndef BINE_CORE_PATTERNS_RELAY_H
#define BINE_CORE_PATTERNS_RELAY_H

#include "core/plan/plan.h"

/* Block j of `from` is for member j, and block j of `to` comes from it.  */
void bine_relay_alltoall(bine_plan_t *plan, bine_team_t team, bine_view_t from, bine_view_t to,
                         size_t block_units);

#endif
