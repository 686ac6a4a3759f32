/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs a program by data flow: each action starts as soon as those that it waits for are over. So
 * receives are posted early, and segments are reduced and passed on while later ones arrive.
 */

#ifndef BINE_ENGINE_RUN_DATA_FLOW_H
#define BINE_ENGINE_RUN_DATA_FLOW_H

#include "engine/run/request.h"

/* A queue of actions that are ready. Each passes through once, so the queue never wraps. */
typedef struct bine_ready_t {
    int *head;
    int *tail;
} bine_ready_t;

/* How far a program has come. A program that runs in order uses only the first four fields. */
typedef struct bine_flow_state_t {
    const bine_program_t *program;
    bine_request_t *requests; /* oldest first; the memory has BINE_BYTES_PER_ACTION per action */
    int request_count;
    int host_request_count; /* those of the host, which move only in bine_host_progress() */

    int *waits;     /* by action: the events that it still waits for */
    int sends_left; /* that have not started */
    int receives_left;
    bine_ready_t messages;
    bine_ready_t local_work;
} bine_flow_state_t;

#define BINE_BYTES_PER_ACTION (sizeof(bine_request_t) + 3 * sizeof(int))

/* Takes over a program whose first actions have started. Those without a request are complete. */
void bine_flow_begin(bine_flow_state_t *flow, int started_actions);

/* Does all that can be done without waiting. True once the program has ended. */
bool bine_flow_advance(bine_flow_state_t *flow, bine_state_t *state);

#endif
