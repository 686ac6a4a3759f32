/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Butterflies: in each of log p steps every member meets one partner. Bine's, on 8 members:
 *
 *   step 0   0-1  2-3  4-5  6-7
 *   step 1   7-0  1-2  3-4  5-6
 *   step 2   0-3  1-6  2-5  4-7
 *
 * A butterfly has one pairing per axis, and its steps take the axes in turn. A flat one has a
 * single axis; one with several keeps every message within one dimension of a grid.
 */

#ifndef BINE_CORE_PATTERNS_BUTTERFLY_H
#define BINE_CORE_PATTERNS_BUTTERFLY_H

#include "core/patterns/pairing.h"

typedef struct bine_axis_t {
    bine_pairing_t pairing;
    int stride;                      /* the difference in member number between neighbours */
    int step_of[BINE_MAX_STEPS + 1]; /* the butterfly's number for each step of the pairing */
} bine_axis_t;

typedef struct bine_butterfly_t {
    int size;
    int steps;
    bine_axis_t *axes; /* by falling stride */
    int axis_count;
    /* For each step: its axis, and which of that pairing's steps it is. */
    unsigned char axis_of[2 * BINE_MAX_STEPS];
    unsigned char level_of[2 * BINE_MAX_STEPS];
    /* Member m owns block position(m) instead of block m, which makes every message one run. */
    bool by_position;
} bine_butterfly_t;

/* A flat butterfly in which member m owns block m. */
bine_butterfly_t *bine_butterfly_create(bine_plan_t *plan, bine_rule_t rule, int size);

/* A flat butterfly for callers that do not care who owns which block: by position if it can be. */
bine_butterfly_t *bine_butterfly_create_relabelled(bine_plan_t *plan, bine_rule_t rule, int size);

/* One axis per dimension, the last with stride 1. Member m owns block m. */
bine_butterfly_t *bine_butterfly_create_grid(bine_plan_t *plan, const bine_rule_t *rules,
                                             const int *sizes, int axis_count, int first_axis);

/* The next three functions need a size that is a power of two. */
int bine_butterfly_partner(const bine_butterfly_t *butterfly, int member, int step);
int bine_butterfly_position(const bine_butterfly_t *butterfly, int member);
/* Who holds `member`'s contribution to the block at `position`, after `steps` steps. */
int bine_butterfly_follow(const bine_butterfly_t *butterfly, int member, int position, int steps);

static inline int bine_axis_coordinate(const bine_axis_t *axis, int member)
{
    return member / axis->stride % axis->pairing.size;
}

/* The member that differs from `member` only in having this coordinate. */
static inline int bine_axis_move(const bine_axis_t *axis, int member, int coordinate)
{
    return member + (coordinate - bine_axis_coordinate(axis, member)) * axis->stride;
}

#endif
