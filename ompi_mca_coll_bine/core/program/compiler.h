/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Compiles a plan into programs. Most plans fit one program, which can be kept and run again. A
 * long one, such as a ring of many thousand ranks, comes in several. A round is never split.
 */

#ifndef BINE_CORE_PROGRAM_COMPILER_H
#define BINE_CORE_PROGRAM_COMPILER_H

#include "core/plan/plan.h"
#include "core/program/placement.h"
#include "core/program/writer.h"

typedef struct bine_compiler_t {
    const bine_plan_t *plan;
    int round;
    bool is_request;
    size_t action_limit; /* a program ends with the first round that takes it past this */
    size_t segment_units;
    bine_step_t step;
    bine_placement_t placement;
    bine_writer_t writer;
    size_t bounce_used;
    size_t bounce_budget;
    bine_address_t *local_messages; /* where the data of each message to self lie, in this pass */
    size_t local_capacity;
} bine_compiler_t;

/* A compiler starts zeroed, and keeps its memory. Both return false if out of memory. */
bool bine_compiler_begin(bine_compiler_t *compiler, const bine_plan_t *plan,
                         const bine_layout_t *layout);
bool bine_compiler_next(bine_compiler_t *compiler, bine_program_t *program);

/* Whether the latest program was the last. */
static inline bool bine_compiler_finished(const bine_compiler_t *compiler)
{
    return compiler->round == compiler->plan->rounds;
}

void bine_compiler_free(bine_compiler_t *compiler);

/* The number of messages for a transfer of `length` units, in a call that is not in place. */
size_t bine_count_segments(const bine_plan_t *plan, bool is_packed, size_t length);

#endif
