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

/* What limits the messages in flight, besides a window for each peer. */
typedef enum bine_flow_t {
    BINE_FLOWS_FREELY,
    /* Lanes would all start at once, and end at once, unless their sources hold back. */
    BINE_FLOWS_IN_LANES,
    /* All ranks list their messages in one order, so that even few receives cannot deadlock. */
    BINE_FLOWS_IN_TURNS
} bine_flow_t;

typedef struct bine_plan_t {
    bine_call_t call;
    bine_team_t world; /* all ranks */
    /* Alike on all ranks. The next stage starts here, so stages form a sequence by default. */
    int rounds;
    size_t extent;        /* units in the vector, and in the temporary ranges after it */
    size_t segment_bytes; /* the algorithm's own choice; 0 for whole messages */
    bool swaps_blocks;    /* an alltoall that sends to a rank no later than it hears from it */

    bine_flow_t flow;
    bine_stage_t *first_stage;
    bine_stage_t *last_stage;
    bine_arena_t *arenas;
    /* A caller that builds one call for rank after rank sets this, and gets a table reused. */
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

/* For builders. */

/* Zeroed memory that lives as long as the plan. Running out ends the build, so it is never NULL. */
void *bine_plan_allocate(bine_plan_t *plan, size_t count, size_t item_bytes);

/* A range of the vector's address space that is neither input nor output. */
bine_range_t bine_plan_temporary(bine_plan_t *plan, size_t length);

/* Appends a stage. Ranks outside its team add it too, to keep their round numbers in step. */
bine_stage_t *bine_plan_add(bine_plan_t *plan, bine_pattern_t *pattern, bine_team_t team,
                            bine_view_t view, int rounds);

#endif
