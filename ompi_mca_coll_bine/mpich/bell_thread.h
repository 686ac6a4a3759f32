/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A sender that is far ahead needs its reader to answer the bell of engine/shm/bell.h, even while
 * that reader waits in MPI_Recv. Without the hook, a thread does so. It calls no MPI function, and
 * mostly sleeps.
 */

#ifndef BINE_MPICH_BELL_THREAD_H
#define BINE_MPICH_BELL_THREAD_H

#include "engine/shm/node.h"
#include "mpich/library.h"

#include <sched.h>

/* If the system refuses the thread, bine warns and goes on without it. */
void bine_bell_thread_start(bine_shm_t *shm);
void bine_bell_thread_stop(void);

/* In a program without threads the engine takes no locks, so this one keeps the thread out. */
typedef struct bine_bell_guard_t {
    bool is_needed;
    atomic_bool is_held;
    int depth; /* of the program's thread */
} bine_bell_guard_t;

extern BINE_HIDDEN bine_bell_guard_t bine_bell_guard;

/* These two enclose all code that may touch shared memory. They may be nested. */
static inline void bine_mpich_enter(void)
{
    if (bine_bell_guard.is_needed && 0 == bine_bell_guard.depth++) {
        while (atomic_exchange_explicit(&bine_bell_guard.is_held, true, memory_order_acquire)) {
            sched_yield();
        }
    }
}

static inline void bine_mpich_leave(void)
{
    if (bine_bell_guard.is_needed && 0 == --bine_bell_guard.depth) {
        atomic_store_explicit(&bine_bell_guard.is_held, false, memory_order_release);
    }
}

#endif
