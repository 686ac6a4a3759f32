/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Decides when each action of a program runs. It never waits. */

#ifndef BINE_RUNTIME_EXECUTOR_H
#define BINE_RUNTIME_EXECUTOR_H

#include "runtime/flight.h"

/*
 * opal_progress() would delay an arrival in shared memory, so a wait first polls without it. One
 * that lasts longer calls it every time, as stock does, since a peer may be waiting for the PML.
 */
#define BINE_QUICK_POLLS 128

/* Actions that wait for nothing any more. Each passes through once, so it never wraps. */
typedef struct bine_ready_t {
    int *head;
    int *tail;
} bine_ready_t;

typedef struct bine_executor_t {
    bine_context_t context;
    const bine_program_t *program;
    bool starts_in_order;
    bool is_in_order;
    int next; /* in order: the first action that has not started */
    bine_flight_t *flights;
    int flight_count;
    int request_count; /* flights on the PML, which move only in opal_progress() */
    unsigned idle_polls;
    int polls;          /* without opal_progress(), so far */
    bine_watch_t watch; /* while it is quiet, only a failure can give the program anything to do */

    int *waits;
    int sends_left; /* to start */
    int receives_left;
    bine_ready_t messages;
    bine_ready_t local_work;
    size_t copied_bytes; /* of the first local work */

    bine_memory_t scratch;
    bine_memory_t bounce;
    bine_memory_t bookkeeping;
    bool is_still_read; /* by a send that could not be cancelled, so the memory must stay */
} bine_executor_t;

/* The context is set, but for its scratch, bounce and publications. False if out of memory. */
bool bine_executor_load(bine_executor_t *executor, const bine_program_t *program);

/* True once the program has ended, and no request is left. The context has its error. */
bool bine_executor_advance(bine_executor_t *executor);

/* For a program that has ended well, on buffers without gaps: lets it start again. */
void bine_executor_rewind(bine_executor_t *executor);

/* The same, and it runs as far as short messages take it. True if that is to a good end. */
bool bine_executor_run_again(bine_executor_t *executor);

/* Whether a send waits for room that will soon be there, or else be done without. */
bool bine_executor_is_held_up(const bine_executor_t *executor);

#endif
