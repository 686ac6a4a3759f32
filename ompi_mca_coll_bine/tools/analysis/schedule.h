/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A schedule is the whole communicator's view of a call: every rank's plan and, one round at a
 * time, every rank's step with each send matched to its receive.
 */

#ifndef BINE_ANALYSIS_SCHEDULE_H
#define BINE_ANALYSIS_SCHEDULE_H

#include "tools/analysis/fault.h"
#include "core/plan/plan.h"

/* The two ends are transfers of steps[from] and steps[to]. */
typedef struct bine_message_t {
    int from;
    int to;
    const bine_transfer_t *send;
    const bine_transfer_t *receive;
} bine_message_t;

typedef struct bine_schedule_t {
    int size;
    int rounds;
    bine_plan_t *plans; /* by rank */

    /* The round that was loaded last. */
    int round;
    bine_step_t *steps;       /* by rank */
    bine_message_t *messages; /* by receiver, then by sender, then in the order they are sent */
    size_t message_count;

    size_t message_capacity;
    size_t *inbox_ends; /* by receiver: the end of its messages */
    size_t *next_from;  /* by sender: its first unmatched message to the receiver at hand */
} bine_schedule_t;

/*
 * Builds the plans for `calls`, which has an entry per rank and must outlive the schedule. Fails if
 * the ranks disagree. Free the schedule either way.
 */
bool bine_schedule_build(bine_schedule_t *schedule, const bine_call_t *calls,
                         bine_builder_t *builder, bine_fault_t *fault);
void bine_schedule_free(bine_schedule_t *schedule);

/* Loads a round. Fails unless all transfers are well formed and pair up. */
bool bine_schedule_load(bine_schedule_t *schedule, int round, bine_fault_t *fault);

#endif
