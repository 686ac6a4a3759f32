/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Every block goes straight to where it is needed: p - 1 messages of n/p bytes, and nothing is
 * forwarded. Member 1 of 4 meets:
 *
 *   turn        1              2              3
 *   by shift    to 2, from 0   to 3, from 3   to 0, from 2
 *   by XOR      0              3              2
 */

#ifndef BINE_CORE_PATTERNS_DIRECT_H
#define BINE_CORE_PATTERNS_DIRECT_H

#include "core/plan/plan.h"

/* Whom member m meets in turn i. */
typedef enum bine_partners_t {
    BINE_BY_SHIFT, /* sends to m + i, and receives from m - i */
    BINE_BY_XOR,   /* swaps with m XOR i; for powers of two */
    BINE_BY_NUMBER /* swaps with member i; only all at once */
} bine_partners_t;

/* When turns start. Barriers and signals are messages without data. */
typedef enum bine_pace_t {
    BINE_ALL_AT_ONCE,
    BINE_ONE_BY_ONE,
    BINE_AFTER_ONE_BARRIER,  /* one by one, after an opening barrier */
    BINE_AFTER_EACH_BARRIER, /* a barrier before every turn */
    BINE_AFTER_EACH_SIGNAL   /* the receiver says that it is ready before every turn */
} bine_pace_t;

bine_stage_t *bine_direct_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                                    bine_partners_t partners, bine_pace_t pace);

/* The call's alltoall or alltoallv, on all ranks. */
void bine_direct_alltoall(bine_plan_t *plan, bine_partners_t partners, bine_pace_t pace);

#endif
