/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Prefix reductions, which keep the members' order. What each of 6 members holds:
 *
 *   by doubling: log p rounds, and the whole vector in each
 *     round 0   0   0-1   1-2   2-3   3-4   4-5
 *     round 1   0   0-1   0-2   0-3   1-4   2-5
 *     round 2   0   0-1   0-2   0-3   0-4   0-5
 *
 *   with a higher radix k: log_k p rounds, in each of which a member receives from k - 1 others
 *   along a chain: p - 1 rounds, in which each member adds its own and passes the result on
 */

#ifndef BINE_CORE_PATTERNS_PREFIX_H
#define BINE_CORE_PATTERNS_PREFIX_H

#include "core/plan/plan.h"

/* A reproducible scan chains this many ranks, then this many such runs, and so on. */
#define BINE_REPRODUCIBLE_RUN 16

/* The radix that stands for a chain. */
#define BINE_CHAIN 1

typedef struct bine_prefix_t {
    bine_team_t team;
    int most_members; /* the size of the largest team that runs in the same rounds */
    int radix;
} bine_prefix_t;

/* Replaces `own` with the result of the members up to this one. */
void bine_prefix_inclusive(bine_plan_t *plan, const bine_prefix_t *prefix, bine_range_t own);

/*
 * Gives every member but the first the result of those before it, in `before`. That must not
 * overlap `own`, which may change. With `needs_total`, the last member's `own` ends as the total.
 */
void bine_prefix_exclusive(bine_plan_t *plan, const bine_prefix_t *prefix, bine_range_t own,
                           bine_range_t before, bool needs_total);

/* One round, in which each member's `own` goes to the next one's `before`. */
void bine_prefix_shift(bine_plan_t *plan, bine_team_t team, bine_range_t own, bine_range_t before);

/* One round each, in which an active rank does to = from, or to = from op to. */
void bine_local_copy(bine_plan_t *plan, bool is_active, bine_range_t from, bine_range_t to);
void bine_local_prepend(bine_plan_t *plan, bool is_active, bine_range_t from, bine_range_t to);

#endif
