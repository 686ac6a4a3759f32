/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Who advances an operation: the caller of a blocking one, or else Open MPI's progress loop. */

#ifndef BINE_RUNTIME_PROGRESS_H
#define BINE_RUNTIME_PROGRESS_H

#include "runtime/operation.h"

/* Starts an operation and advances it to its end. */
int bine_progress_run(bine_operation_t *operation);

/* The same for one that is loaded. */
int bine_progress_run_again(bine_operation_t *operation);

/*
 * Starts one for a request. The caller may not be back for long, so this sends all that can be
 * sent without its receivers. Returns what bine_operation_start() does.
 */
int bine_progress_start(bine_operation_t *operation);

/* An operation that the progress loop advances. */
typedef struct bine_pending_t {
    bine_operation_t *operation;
    bool has_started;
    bool keeps_thread_out; /* the progress thread, because a buffer is on a device */
    void (*complete)(struct bine_pending_t *pending, int error);
    struct bine_pending_t *next;
} bine_pending_t;

/* Any thread may call this, from inside the progress loop too. */
void bine_progress_add(bine_pending_t *pending);

/* A thread that runs the progress loop while anything is pending. False if it cannot start. */
bool bine_progress_start_thread(void);
void bine_progress_stop_thread(void);

void bine_progress_close(void);

#endif
