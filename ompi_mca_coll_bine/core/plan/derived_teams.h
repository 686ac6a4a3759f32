/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Teams made from another, in constant time and memory. */

#ifndef BINE_CORE_PLAN_DERIVED_TEAMS_H
#define BINE_CORE_PLAN_DERIVED_TEAMS_H

#include "core/plan/plan.h"

/* The same members in another order: from `first` on, in steps of +1 or -1 round the circle. */
bine_team_t bine_team_turn(bine_plan_t *plan, const bine_team_t *team, int first, int direction);

/* The team with one member replaced by `rank`, or removed if `rank` is BINE_NOBODY. */
bine_team_t bine_team_replace(bine_plan_t *plan, const bine_team_t *team, int member, int rank);

#endif
