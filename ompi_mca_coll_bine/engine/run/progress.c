/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/progress.h"

#include <pthread.h>
#include <sched.h>

/* An operation whose watch is quiet is still advanced now and then, to notice failures. */
#define SWEEPS_PER_ADVANCE 64

/* Leaving the progress loop after every request would cost more than staying in it. */
#define IDLE_SWEEPS 256

static bine_lock_t lock = BINE_UNLOCKED;
static bine_pending_t *_Atomic newcomers; /* newest first */
static _Atomic int64_t pending_count;
static _Atomic int64_t pending_on_device; /* counted only for the progress thread */
static bool is_registered;

/* These belong to the one thread that is in sweep(). The flag also stops re-entry from the host. */
static atomic_bool is_sweeping;
static bine_pending_t *active; /* oldest first */
static unsigned sweeps;
static int idle_sweeps;

static struct {
    pthread_t id;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    bool is_running;
    bool must_stop;
} thread = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};

static _Thread_local bool is_progress_thread;

static int sweep(void);

static inline bool is_on_device(const bine_pending_t *pending)
{
    const bine_description_t *description = pending->operation->executor.state.description;
    return description->input_is_on_device || description->output_is_on_device;
}

/* The progress thread has no device context, so it rests while a device's buffer is in use. */
static bool thread_has_work(void)
{
    return 0 != pending_count && 0 == pending_on_device;
}

static void wake_thread(void)
{
    pthread_mutex_lock(&thread.lock);
    pthread_cond_signal(&thread.has_work);
    pthread_mutex_unlock(&thread.lock);
}

static void append_newcomers(bine_pending_t **end)
{
    bine_lock(&lock);
    bine_pending_t *pending = atomic_load_explicit(&newcomers, memory_order_relaxed);
    atomic_store_explicit(&newcomers, NULL, memory_order_relaxed);
    bine_unlock(&lock);
    while (NULL != pending) {
        bine_pending_t *older = pending->next;
        pending->next = *end;
        *end = pending;
        pending = older;
    }
}

static void leave_progress_loop(void)
{
    bine_lock(&lock);
    if (is_registered && 0 == pending_count) {
        bine_host_remove_poll(sweep);
        is_registered = false;
    }
    bine_unlock(&lock);
}

/* Advances every pending operation once, and returns how many have ended. */
static int sweep(void)
{
    if (!bine_try_claim(&is_sweeping)) {
        return 0;
    }
    int ended = 0;
    ++sweeps;
    for (bine_pending_t **link = &active;;) {
        if (NULL == *link && NULL != atomic_load_explicit(&newcomers, memory_order_relaxed)) {
            append_newcomers(link);
        }
        bine_pending_t *pending = *link;
        if (NULL == pending) {
            break;
        }
        bool is_quiet = pending->has_started && 0 != sweeps % SWEEPS_PER_ADVANCE
                        && bine_watch_is_quiet(pending->operation->executor.watch);
        if (is_quiet || (pending->keeps_thread_out && is_progress_thread)) {
            link = &pending->next;
            continue;
        }
        int error = pending->has_started ? bine_operation_advance(pending->operation)
                                         : bine_operation_start(pending->operation);
        pending->has_started = true;
        if (BINE_PENDING == error) {
            link = &pending->next;
            continue;
        }
        *link = pending->next;
        ++ended;
        bine_add_to(&pending_count, -1);
        if (pending->keeps_thread_out && 0 == bine_add_to(&pending_on_device, -1)) {
            wake_thread();
        }
        pending->complete(pending, error);
    }
    idle_sweeps = NULL == active && 0 == ended ? idle_sweeps + 1 : 0;
    if (idle_sweeps >= IDLE_SWEEPS) {
        leave_progress_loop();
    }
    bine_end_claim(&is_sweeping);
    return ended;
}

void bine_progress_add(bine_pending_t *pending)
{
    pending->keeps_thread_out = thread.is_running && is_on_device(pending);
    if (pending->keeps_thread_out) {
        bine_add_to(&pending_on_device, 1);
    }
    bine_lock(&lock);
    pending->next = atomic_load_explicit(&newcomers, memory_order_relaxed);
    atomic_store_explicit(&newcomers, pending, memory_order_relaxed);
    bool is_first = 1 == bine_add_to(&pending_count, 1);
    if (!is_registered) {
        is_registered = bine_host_add_poll(sweep, true);
    }
    bine_unlock(&lock);
    if (is_first && thread.is_running) {
        wake_thread();
    }
}

static void *run_thread(void *unused)
{
    is_progress_thread = true;
    pthread_mutex_lock(&thread.lock);
    while (!thread.must_stop) {
        if (!thread_has_work()) {
            pthread_cond_wait(&thread.has_work, &thread.lock);
            continue;
        }
        pthread_mutex_unlock(&thread.lock);
        bine_host_progress();
        /* The program's own thread may be bound to the same core. */
        if (!bine_host_yields()) {
            sched_yield();
        }
        pthread_mutex_lock(&thread.lock);
    }
    pthread_mutex_unlock(&thread.lock);
    return unused;
}

bool bine_progress_start_thread(void)
{
    if (thread.is_running) {
        return true;
    }
    thread.must_stop = false;
    thread.is_running = bine_thread_start(&thread.id, run_thread);
    return thread.is_running;
}

void bine_progress_stop_thread(void)
{
    if (thread.is_running) {
        pthread_mutex_lock(&thread.lock);
        thread.must_stop = true;
        pthread_cond_signal(&thread.has_work);
        pthread_mutex_unlock(&thread.lock);
        pthread_join(thread.id, NULL);
        thread.is_running = false;
    }
}

void bine_progress_close(void)
{
    bine_progress_stop_thread();
    if (is_registered) {
        bine_host_remove_poll(sweep);
        is_registered = false;
    }
}
