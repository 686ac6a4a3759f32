/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Allgather, reduce-scatter, broadcast and allreduce along a butterfly. Costs are per member, for a
 * vector of n bytes.
 *
 * A Bine reduce-scatter on 6 members. An allgather is the same from the last line up.
 *
 *             partners           member 0 gives away   and keeps
 *   step 0    0-1  2-3  4-5      blocks 2, 3           0, 1, 4, 5
 *   step 1    5-0  1-2  3-4      4, 5                  0, 1
 *   step 2    0-1  2-3  4-5      1                     0
 *
 * Limitations: unless the blocks go by position, a message may have many runs, and every member
 * builds a table of size p.
 */

#ifndef BINE_CORE_PATTERNS_BUTTERFLY_STAGES_H
#define BINE_CORE_PATTERNS_BUTTERFLY_STAGES_H

#include "core/patterns/butterfly.h"

/* log p rounds, n(p - 1)/p bytes. Backwards it is a reduce-scatter. */
bine_stage_t *bine_butterfly_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                       bine_butterfly_t *butterfly);

/*
 * For powers of two: each member first hands its block to the member at that position, so that
 * every later message is one run.
 */
void bine_butterfly_allgather_by_position(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                          bine_rule_t rule);

/*
 * A scatter along the root's own paths, then an allgather that skips those paths, so that each
 * member receives each block once: 2 log p rounds, under 2n bytes.
 */
void bine_butterfly_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int root,
                              bine_butterfly_t *butterfly, bool packed);

/*
 * An allreduce in which partners swap and reduce the whole range: log p rounds, n log p bytes. For
 * powers of two. The steps run last to first, because only then do all members group the operands
 * alike and get the same bits.
 */
bine_stage_t *bine_butterfly_exchange(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                      const bine_butterfly_t *butterfly);

#endif
