/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Folds a team to a power of two: each surplus member leaves the work to the one before it.
 * Neighbours pair up, so rank order is kept.
 */

#ifndef BINE_CORE_COMPOSE_FOLD_H
#define BINE_CORE_COMPOSE_FOLD_H

#include "core/compose/reverse.h"

typedef enum bine_fold_style_t {
    BINE_FOLD_EVENLY, /* pairs spread round the circle, which keeps hops short */
    BINE_FOLD_FIRST   /* the first members pair up, as in the classic algorithms */
} bine_fold_style_t;

typedef struct bine_fold_t {
    bine_team_t core; /* the members that do the work */
    bine_team_t pair; /* this member's core member, then its surplus one if it has any */
    int pair_first;   /* the pair's first member in the whole team */
    const struct bine_pairs_t *pairs; /* NULL if no member is surplus */
} bine_fold_t;

bine_fold_t bine_fold(bine_plan_t *plan, bine_team_t team, bine_fold_style_t style);

/* Folds to any size that is at least half of the team's. */
bine_fold_t bine_fold_to(bine_plan_t *plan, bine_team_t team, bine_fold_style_t style,
                         int core_size);

/* Surplus members send their blocks to their core members. Returns the blocks of the core. */
bine_view_t bine_fold_blocks(bine_plan_t *plan, const bine_fold_t *fold, bine_view_t view);

/* Surplus members send the range to their core members, which reduce it in rank order. */
void bine_fold_in(bine_plan_t *plan, const bine_fold_t *fold, bine_range_t range);

/* Like bine_fold_in(), but a pair swaps halves to share the arithmetic, for 50% more bytes. */
void bine_fold_in_by_halves(bine_plan_t *plan, const bine_fold_t *fold, bine_range_t range);

/* Core members send the range to their surplus members. */
void bine_fold_out(bine_plan_t *plan, const bine_fold_t *fold, bine_range_t range);

#endif
