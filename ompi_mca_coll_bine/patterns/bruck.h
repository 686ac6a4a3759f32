/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Shifts by powers of the radix round the circle, for any p (Bruck et al., IEEE TPDS 8(11), 1997).
 * Blocks stay at their final places throughout, so nothing is rotated.
 */

#ifndef BINE_PATTERNS_BRUCK_H
#define BINE_PATTERNS_BRUCK_H

#include "plan/plan.h"

/* Sends all that it holds to radix - 1 members below: log_radix p rounds, n(p - 1)/p bytes. */
bine_stage_t *bine_bruck_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                   int radix);

/* The same cost upwards, farthest first, so that most bytes travel least (Loch and Koslovski). */
bine_stage_t *bine_sparbit_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view);

/* The call's alltoall: log p rounds, about (n / 2) log p bytes. */
void bine_bruck_alltoall(bine_plan_t *plan);

#endif
