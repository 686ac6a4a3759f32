/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/progress.h"

#include <pthread.h>
#include <signal.h>

/* What these count towards BINE_QUICK_POLLS. */
#define POLLS_PER_ADVANCE 2
#define POLLS_PER_YIELD 32

/* An operation whose watch is quiet is still advanced now and then, to notice failures. */
#define SWEEPS_PER_ADVANCE 64

/* Calls that never wait must not starve the program's other communication. */
#define CALLS_PER_PROGRESS 8

/* Leaving the progress loop after every request would cost more than staying in it. */
#define IDLE_SWEEPS 256

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static bine_pending_t *_Atomic newcomers; /* newest first */
static bine_atomic_int32_t pending_count;
static bine_atomic_int32_t pending_on_device; /* counted only for the progress thread */
static bool is_registered;

/* These belong to the one thread that is sweeping. The PML may call the progress loop inside it. */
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

static inline int32_t load(const bine_atomic_int32_t *number)
{
    return __atomic_load_n((const int32_t *) number, __ATOMIC_ACQUIRE);
}

static __opal_attribute_noinline__ int wait_for(bine_operation_t *operation)
{
    const bine_shm_t *shm = bine_operation_route(operation)->shm;
    bool yields = opal_progress_yield_when_idle || (NULL != shm && shm->is_oversubscribed);
    int error = BINE_PENDING;
    for (int polls = operation->executor.polls; BINE_PENDING == error;) {
        bine_watch_t watch = operation->executor.watch;
        for (; !yields && polls < BINE_QUICK_POLLS && bine_watch_is_quiet(watch); ++polls) {
            bine_pause();
        }
        bool is_due = polls >= BINE_QUICK_POLLS || bine_operation_needs_pml(operation);
        if (is_due) {
            opal_progress();
        } else {
            polls += yields ? POLLS_PER_YIELD : POLLS_PER_ADVANCE;
        }
        if (yields && !(is_due && opal_progress_yield_when_idle)) {
            sched_yield();
        }
        operation->executor.polls = polls;
        error = bine_operation_advance(operation);
    }
    return error;
}

/* `error` is what its start has returned. */
static inline int finish_blocking(bine_operation_t *operation, int error)
{
    /* After the sends, where it costs least. Without shared memory, the PML does as for stock. */
    if (NULL != bine_operation_route(operation)->shm
        && 0 == ++operation->blocking_runs % CALLS_PER_PROGRESS) {
        opal_progress();
        error = BINE_PENDING == error ? bine_operation_advance(operation) : error;
    }
    return BINE_PENDING == error ? wait_for(operation) : error;
}

int bine_progress_run(bine_operation_t *operation)
{
    return finish_blocking(operation, bine_operation_start(operation));
}

int bine_progress_run_again(bine_operation_t *operation)
{
    if (OPAL_UNLIKELY(OMPI_SUCCESS != bine_fault_of(bine_operation_route(operation)->comm))) {
        return bine_progress_run(operation);
    }
    bool has_ended = bine_executor_run_again(&operation->executor);
    int error = OMPI_SUCCESS;
    if (OPAL_UNLIKELY(!has_ended)) {
        operation->is_running = true;
        error = bine_operation_advance(operation);
    }
    return finish_blocking(operation, error);
}

int bine_progress_start(bine_operation_t *operation)
{
    int error = bine_operation_start(operation);
    while (BINE_PENDING == error && bine_executor_is_held_up(&operation->executor)) {
        if (bine_operation_route(operation)->shm->is_oversubscribed) {
            sched_yield();
        }
        error = bine_operation_advance(operation);
    }
    return error;
}

static int sweep(void);

static inline bool is_on_device(const bine_pending_t *pending)
{
    const bine_binding_t *binding = pending->operation->executor.context.binding;
    return binding->input_is_on_device || binding->output_is_on_device;
}

/* A device's buffers can be reached only from a thread that has the program's context for it. */
static bool thread_has_work(void)
{
    return 0 != load(&pending_count) && 0 == load(&pending_on_device);
}

static void wake_thread(void)
{
    pthread_mutex_lock(&thread.lock);
    pthread_cond_signal(&thread.has_work);
    pthread_mutex_unlock(&thread.lock);
}

static void append_newcomers(bine_pending_t **end)
{
    OPAL_THREAD_LOCK(&lock);
    bine_pending_t *pending = atomic_load_explicit(&newcomers, memory_order_relaxed);
    atomic_store_explicit(&newcomers, NULL, memory_order_relaxed);
    OPAL_THREAD_UNLOCK(&lock);
    while (NULL != pending) {
        bine_pending_t *older = pending->next;
        pending->next = *end;
        *end = pending;
        pending = older;
    }
}

static void leave_progress_loop(void)
{
    OPAL_THREAD_LOCK(&lock);
    if (is_registered && 0 == load(&pending_count)) {
        opal_progress_unregister(sweep);
        is_registered = false;
    }
    OPAL_THREAD_UNLOCK(&lock);
}

static inline bool try_to_sweep(void)
{
    if (atomic_load_explicit(&is_sweeping, memory_order_relaxed)) {
        return false;
    }
    if (opal_using_threads()) {
        return !atomic_exchange_explicit(&is_sweeping, true, memory_order_acquire);
    }
    atomic_store_explicit(&is_sweeping, true, memory_order_relaxed);
    return true;
}

/* Advances every pending operation once, and returns how many have ended. */
static int sweep(void)
{
    if (!try_to_sweep()) {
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
        OPAL_THREAD_ADD_FETCH32(&pending_count, -1);
        if (pending->keeps_thread_out && 0 == OPAL_THREAD_ADD_FETCH32(&pending_on_device, -1)) {
            wake_thread();
        }
        pending->complete(pending, error);
    }
    idle_sweeps = NULL == active && 0 == ended ? idle_sweeps + 1 : 0;
    if (idle_sweeps >= IDLE_SWEEPS) {
        leave_progress_loop();
    }
    atomic_store_explicit(&is_sweeping, false, memory_order_release);
    return ended;
}

void bine_progress_add(bine_pending_t *pending)
{
    pending->keeps_thread_out = thread.is_running && is_on_device(pending);
    if (pending->keeps_thread_out) {
        OPAL_THREAD_ADD_FETCH32(&pending_on_device, 1);
    }
    OPAL_THREAD_LOCK(&lock);
    pending->next = atomic_load_explicit(&newcomers, memory_order_relaxed);
    atomic_store_explicit(&newcomers, pending, memory_order_relaxed);
    bool is_first = 1 == OPAL_THREAD_ADD_FETCH32(&pending_count, 1);
    if (!is_registered) {
        is_registered = OPAL_SUCCESS == opal_progress_register(sweep);
    }
    OPAL_THREAD_UNLOCK(&lock);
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
        opal_progress();
        /* The program's own thread may be bound to the same core. */
        if (!opal_progress_yield_when_idle) {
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
    /* The program's signals are for its own threads. */
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    thread.must_stop = false;
    thread.is_running = 0 == pthread_create(&thread.id, NULL, run_thread, NULL);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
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
        opal_progress_unregister(sweep);
        is_registered = false;
    }
}
