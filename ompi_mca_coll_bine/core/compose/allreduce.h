/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Allreduces for any team, made of butterflies and rings. */

#ifndef BINE_CORE_COMPOSE_ALLREDUCE_H
#define BINE_CORE_COMPOSE_ALLREDUCE_H

#include "core/compose/fold.h"
#include "core/patterns/butterfly.h"
#include "core/compose/costs.h"

/* Swaps whole ranges, folded to a power of two. */
void bine_allreduce_whole(bine_plan_t *plan, bine_team_t team, bine_range_t range, bine_rule_t rule,
                          bine_fold_style_t style);

/* The same among `radix` members at a time. */
void bine_allreduce_exchanged(bine_plan_t *plan, bine_team_t team, bine_range_t range, int radix);

/* A circulant reduce-scatter, then such an allgather. */
void bine_allreduce_circulant_on(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                 int radix);

/* One of these, as the cost model has chosen. */
void bine_allreduce_by(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                       bine_choice_t choice);

/* A reduce-scatter, then an allgather. */
void bine_allreduce_scattered(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                              bine_butterfly_t *butterfly, bine_collect_t how);

/* The same in rank order, for a power of two. */
void bine_allreduce_in_order(bine_plan_t *plan, bine_team_t team, bine_range_t range);

/* A reduce-scatter and an allgather, both from each member to the next. */
void bine_allreduce_round_ring(bine_plan_t *plan, bine_team_t team, bine_range_t range);

/* Whether to pack the runs of a butterfly's messages, when a range is cut into a block per member.
 */
bool bine_should_pack(const bine_plan_t *plan, bine_range_t range,
                      const bine_butterfly_t *butterfly);

/*
 * Whether a butterfly on all ranks, with its blocks scattered, would spend longer on handling so
 * many short runs than on sending them.
 */
bool bine_runs_are_too_many(const bine_call_t *call);

/* Whether the call's own blocks are that short, on average. */
bool bine_blocks_are_short(const bine_call_t *call);

#endif
