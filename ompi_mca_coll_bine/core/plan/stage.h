/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A stage is one pattern, run by a team over a view, for a span of rounds.
 *
 * Patterns are written in the direction that spreads data (bcast, scatter, allgather). Run
 * backwards, the same edges collect it (reduce, gather, reduce-scatter).
 */

#ifndef BINE_CORE_PLAN_STAGE_H
#define BINE_CORE_PLAN_STAGE_H

#include "core/plan/team.h"
#include "core/plan/view.h"

typedef struct bine_stage_t bine_stage_t;

/* Adds this member's transfers of one round. It keeps no state. */
typedef void bine_pattern_t(const bine_stage_t *stage, int round, bine_step_t *step);

struct bine_stage_t {
    bine_pattern_t *pattern;
    const void *shape; /* the pattern's own tables */
    bine_team_t team;
    bine_view_t view;
    int root;  /* a member */
    int radix; /* or another number that the pattern needs */
    int first_round;
    int rounds;
    bool packed;     /* one message per peer and round, instead of one per run */
    bool lockstep;   /* each round waits for the one before */
    bool backwards;  /* rounds and edges are reversed */
    bool reduces;    /* what arrives is combined with what is there */
    bool ordered;    /* the lower member's operand comes first */
    bool only_moves; /* hands blocks to a new owner, so it never reduces */
    bine_stage_t *next;
};

/* These open a transfer to, or from, another member. A backwards stage swaps the two. */
void bine_stage_to(const bine_stage_t *stage, int member, bine_step_t *step);
void bine_stage_from(const bine_stage_t *stage, int member, bine_step_t *step);

/* Adds `count` blocks from `first` on, which wrap round at the size of the team. */
void bine_stage_add_blocks(const bine_stage_t *stage, int first, int count, bine_step_t *step);

/* For an alltoall: copies this member's block for itself from the stage's view to `to`. */
void bine_stage_keep_own_block(const bine_stage_t *stage, const bine_view_t *to, bine_step_t *step);

#endif
