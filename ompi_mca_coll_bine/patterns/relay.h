/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Alltoall along a butterfly: each block follows the path that a reduce-scatter would take to its
 * destination. log p rounds, and about (n / 2) log p bytes per member.
 */

#ifndef BINE_PATTERNS_RELAY_H
#define BINE_PATTERNS_RELAY_H

#include "plan/plan.h"

/* Block j of `from` is for member j, and block j of `to` comes from it.  */
void bine_relay_alltoall(bine_plan_t *plan, bine_team_t team, bine_view_t from, bine_view_t to,
                         size_t block_units);

#endif
