/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A plan is one rank's description of an algorithm for one call: a list of stages, from which any
 * round is generated on demand.
 */

#ifndef BINE_CORE_PLAN_PLAN_H
#define BINE_CORE_PLAN_PLAN_H

#include "core/plan/stage.h"

#include <setjmp.h>

typedef struct bine_arena_t bine_arena_t;

/* What limits a rank's outstanding messages, besides the window for each peer. */
typedef enum bine_flow_t {
    BINE_FLOWS_FREELY,
    /* The source limits its sends, so that lanes follow each other instead of all ending late. */
    BINE_FLOWS_IN_LANES,
    /* The total is limited. All ranks list their messages in one order, so this cannot deadlock. */
    BINE_FLOWS_IN_TURNS
} bine_flow_t;

typedef struct bine_plan_t {
    bine_call_t call;
    bine_team_t world; /* all ranks */
    /* The rounds so far, equal on all ranks. The next stage starts after them by default. */
    int rounds;
    size_t extent;        /* units in the vector, and in the temporary ranges after it */
    size_t segment_bytes; /* the algorithm's own choice; 0 for whole messages */
    /* An alltoall that sends to each rank no later than it receives from it. */
    bool swaps_blocks;

    bine_flow_t flow;
    bine_stage_t *first_stage;
    bine_stage_t *last_stage;
    bine_arena_t *arenas;
    /* Keeps a butterfly's table between builds, for a caller that plans one call for many ranks. */
    bool keeps_table;
    struct bine_kept_table_t *table;
    jmp_buf out_of_memory;
} bine_plan_t;

/* An algorithm: adds its stages to a plan. */
typedef void bine_builder_t(bine_plan_t *plan);

/* A plan starts zeroed, and keeps its memory from one build to the next. False if out of memory. */
bool bine_plan_build(bine_plan_t *plan, const bine_call_t *call, bine_builder_t *builder);
void bine_plan_free(bine_plan_t *plan);

/* Fills `step` with a round of the plan. False if out of memory. */
bool bine_plan_step(const bine_plan_t *plan, int round, bine_step_t *step);

/* The rest is for builders. */

/* Zeroed memory that lives as long as the plan. Running out ends the build, so it is never NULL. */
void *bine_plan_allocate(bine_plan_t *plan, size_t count, size_t item_bytes);

/* A range of the vector's address space that is neither input nor output. */
bine_range_t bine_plan_temporary(bine_plan_t *plan, size_t length);

/* Appends a stage. Ranks outside its team add it too, to keep their round numbers in step. */
bine_stage_t *bine_plan_add(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                            bine_view_t view, int rounds);

#endif
