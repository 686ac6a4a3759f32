/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs a program. Its actions are listed in an order in which they can run, and a program of short
 * messages just follows that order, which takes the fewest instructions. Any other goes by data
 * flow, as does the rest of a short one whose next action would have to wait for a send.
 */

#ifndef BINE_ENGINE_RUN_EXECUTOR_H
#define BINE_ENGINE_RUN_EXECUTOR_H

#include "engine/run/data_flow.h"

/*
 * A wait first polls this many times without the host's progress, which would delay a message in
 * shared memory. After that it calls the host at every poll, since a peer may depend on that.
 */
#define BINE_QUICK_POLLS 128

typedef struct bine_executor_t {
    bine_state_t state;
    bine_flow_state_t flow;
    bool starts_in_order;
    bool is_in_order;
    int next; /* while in order: the first action that has not started */
    unsigned idle_polls;
    int polls;          /* so far; see BINE_QUICK_POLLS */
    bine_watch_t watch; /* on the slot that the program is waiting for, if any */

    bine_memory_t scratch;
    bine_memory_t bounce;
    bine_memory_t bookkeeping;
    bool is_still_read; /* a send that could not be cancelled may still read the memory */
} bine_executor_t;

/* Makes a program ready to start. The state needs its route and buffers. False if out of memory. */
bool bine_executor_load(bine_executor_t *executor, const bine_program_t *program);

/* True once the program has ended and no request is left. The state then has its error. */
bool bine_executor_advance(bine_executor_t *executor);

/* Reruns a program that has succeeded on contiguous buffers. False if it needs advancing. */
bool bine_executor_restart(bine_executor_t *executor);

/* Whether a send waits for room in shared memory that its receiver is about to make. */
bool bine_executor_is_held_up(const bine_executor_t *executor);

#endif
