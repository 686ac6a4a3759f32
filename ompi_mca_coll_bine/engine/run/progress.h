/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Advances the operations of nonblocking and persistent calls, from the host's progress loop. */

#ifndef BINE_ENGINE_RUN_PROGRESS_H
#define BINE_ENGINE_RUN_PROGRESS_H

#include "engine/run/operation.h"

/* An operation that the progress loop advances. */
typedef struct bine_pending_t {
    bine_operation_t *operation;
    bool has_started;
    bool keeps_thread_out; /* the progress thread must skip it, since a buffer is on a device */
    void (*complete)(struct bine_pending_t *pending, int error);
    struct bine_pending_t *next;
} bine_pending_t;

/* Any thread may call this, from inside the progress loop too. */
void bine_progress_add(bine_pending_t *pending);

/* Starts a thread that runs the progress loop while anything is pending. False on a failure. */
bool bine_progress_start_thread(void);
void bine_progress_stop_thread(void);

void bine_progress_close(void);

#endif
