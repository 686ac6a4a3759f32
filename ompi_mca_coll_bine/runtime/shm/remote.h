/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Other members' buffers, reached through the kernel (Linux's cross-memory attach). Members offer
 * their buffers, copy, and withdraw the offers once the others are done with theirs.
 */

#ifndef BINE_RUNTIME_SHM_REMOTE_H
#define BINE_RUNTIME_SHM_REMOTE_H

#include "runtime/shm/task.h"

/* A member's buffers, as addresses in its own process. */
typedef struct bine_remote_t {
    pid_t process;
    char *input;
    char *output;
} bine_remote_t;

/* Tries it out. Collective, and true only if it works for every member and all allow it. */
bool bine_remote_works(bine_shm_t *shm, bool allowed);

/* Takes a step in which this member offers its buffers as they are now. */
bine_slot_t bine_remote_offer(bine_task_t *task);

bine_remote_t bine_remote_await(bine_task_t *task, bine_slot_t offers, int member);

/* Both copy between `local` and a range of another process's buffer. */
void bine_remote_read(bine_task_t *task, char *local, pid_t process, char *buffer,
                      bine_range_t range);
void bine_remote_write(bine_task_t *task, char *local, pid_t process, char *buffer,
                       bine_range_t range);

/* Says that this member is done, and waits for one that used its buffers, or for all. */
void bine_remote_withdraw(bine_task_t *task, int user);

#endif
