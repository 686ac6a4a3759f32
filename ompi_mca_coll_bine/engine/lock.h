/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Locks and counts that cost nothing in a program without threads. */

#ifndef BINE_ENGINE_LOCK_H
#define BINE_ENGINE_LOCK_H

#include "engine/host.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

typedef pthread_mutex_t bine_lock_t;

#define BINE_UNLOCKED PTHREAD_MUTEX_INITIALIZER

static inline void bine_lock(bine_lock_t *lock)
{
    if (BINE_UNLIKELY(bine_host_has_threads())) {
        pthread_mutex_lock(lock);
    }
}

static inline bool bine_try_lock(bine_lock_t *lock)
{
    return !bine_host_has_threads() || 0 == pthread_mutex_trylock(lock);
}

static inline void bine_unlock(bine_lock_t *lock)
{
    if (BINE_UNLIKELY(bine_host_has_threads())) {
        pthread_mutex_unlock(lock);
    }
}

/* Sets a flag, and returns false if it was set already. Unlike a lock, it also stops re-entry. */
static inline bool bine_try_claim(atomic_bool *is_busy)
{
    if (atomic_load_explicit(is_busy, memory_order_relaxed)) {
        return false;
    }
    if (BINE_UNLIKELY(bine_host_has_threads())) {
        return !atomic_exchange_explicit(is_busy, true, memory_order_acquire);
    }
    atomic_store_explicit(is_busy, true, memory_order_relaxed);
    return true;
}

static inline void bine_end_claim(atomic_bool *is_busy)
{
    atomic_store_explicit(is_busy, false, memory_order_release);
}

/* Starts a thread of bine's. It blocks all signals, which are for the program's own threads. */
static inline bool bine_thread_start(pthread_t *id, void *(*run)(void *) )
{
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    bool has_started = 0 == pthread_create(id, NULL, run, NULL);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return has_started;
}

/* Returns the new count. */
static inline int64_t bine_add_to(_Atomic int64_t *count, int64_t change)
{
    if (BINE_UNLIKELY(bine_host_has_threads())) {
        return atomic_fetch_add_explicit(count, change, memory_order_acq_rel) + change;
    }
    int64_t sum = atomic_load_explicit(count, memory_order_relaxed) + change;
    atomic_store_explicit(count, sum, memory_order_relaxed);
    return sum;
}

#endif
