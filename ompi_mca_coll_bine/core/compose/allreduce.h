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

/* Partners in a butterfly swap whole ranges, after the team is folded to a power of two. */
void bine_allreduce_whole(bine_plan_t *plan, bine_team_t team, bine_range_t range, bine_rule_t rule,
                          bine_fold_style_t style);

/* Swaps whole ranges among `radix` members at a time. */
void bine_allreduce_exchanged(bine_plan_t *plan, bine_team_t team, bine_range_t range, int radix);

/* A circulant reduce-scatter, then a circulant allgather. */
void bine_allreduce_circulant_on(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                                 int radix);

/* Adds the allreduce that the cost model has chosen. */
void bine_allreduce_by(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                       bine_choice_t choice);

/* A reduce-scatter, then an allgather, along a butterfly. */
void bine_allreduce_scattered(bine_plan_t *plan, bine_team_t team, bine_range_t range,
                              bine_butterfly_t *butterfly, bine_collect_t how);

/* A reduce-scatter in rank order, then an allgather. For a power of two. */
void bine_allreduce_in_order(bine_plan_t *plan, bine_team_t team, bine_range_t range);

/* A reduce-scatter and an allgather, both from each member to the next. */
void bine_allreduce_round_ring(bine_plan_t *plan, bine_team_t team, bine_range_t range);

/* Whether to pack a butterfly's messages, when the range is cut into a block per member. */
bool bine_should_pack(const bine_plan_t *plan, bine_range_t range,
                      const bine_butterfly_t *butterfly);

/*
 * Whether a butterfly on all ranks would have so many short runs that handling them takes longer
 * than sending them.
 */
bool bine_runs_are_too_many(const bine_call_t *call);

/* Whether the call's average block is too short to be worth a message of its own. */
bool bine_blocks_are_short(const bine_call_t *call);

#endif
