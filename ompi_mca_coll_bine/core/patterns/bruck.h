/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Shifts by powers of the radix round the circle, for any p (Bruck et al., IEEE TPDS 8(11), 1997).
 * Blocks stay at their final offsets throughout, so nothing is rotated. Member 0 of 6, in an
 * allgather with radix 2:
 *
 *   round 0   sends block 0 to member 5     gets block 1 from member 1
 *   round 1   sends 0-1 to 4                gets 2-3 from 2
 *   round 2   sends 0-1 to 2                gets 4-5 from 4
 *
 * Limitations: the alltoall needs blocks of equal length.
 */

#ifndef BINE_CORE_PATTERNS_BRUCK_H
#define BINE_CORE_PATTERNS_BRUCK_H

#include "core/plan/plan.h"

/* Each sends all that it holds to radix - 1 members below: log_radix p rounds, n(p - 1)/p bytes. */
bine_stage_t *bine_bruck_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                   int radix);

/*
 * Sparbit (Loch and Koslovski) costs as much as radix 2, but the longest messages take the shortest
 * hops. Member 0 of 6 sends block 0 to member 4, block 0 to 2, then blocks 0, 4 and 2 to 1.
 */
bine_stage_t *bine_sparbit_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view);

/* The call's alltoall: log_radix p rounds, with n(radix - 1)/radix bytes in each. */
void bine_bruck_alltoall(bine_plan_t *plan, int radix);

#endif
