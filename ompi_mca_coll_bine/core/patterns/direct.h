/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Every block goes straight to where it is needed: p - 1 messages of n/p bytes, and nothing is
 * forwarded. The partners of member 1, by shift on 6 members and by XOR on 8:
 *
 *   turn               1  2  3  4  5  6  7
 *   by shift, to       2  3  4  5  0
 *   by shift, from     0  5  4  3  2
 *   by XOR, both ways  0  3  2  5  4  7  6
 *
 * Limitations: XOR needs a power of two.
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
