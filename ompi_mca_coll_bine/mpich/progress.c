/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/progress.h"

#include "mpich/bell_thread.h"

#include <sched.h>

/* MPIX_STREAM_NULL, MPIX_ASYNC_NOPROGRESS and MPIX_ASYNC_DONE, which older headers lack. */
#define ANY_STREAM 0x3c000000
#define HOOK_GOES_ON 0
#define HOOK_IS_DONE 1

/* Of each kind. The engine, diagnosis and the requests add two urgent polls and four others. */
#define MOST_POLLS 4
#define ROUNDS_PER_SLOW_POLL 8

typedef int poll_t(void);

MPI_Comm bine_mpich_world = MPI_COMM_NULL;
_Atomic bine_hook_t bine_mpich_hook;
bool bine_mpich_yields;
_Thread_local bool bine_mpich_hook_is_paused;

static poll_t *_Atomic polls[2][MOST_POLLS]; /* the second are urgent */
static atomic_uint rounds;

bool bine_host_add_poll(poll_t *function, bool is_urgent)
{
    for (int i = 0; i < MOST_POLLS; ++i) {
        if (atomic_compare_exchange_strong(&polls[is_urgent][i], &(poll_t *){NULL}, function)) {
            return true;
        }
    }
    return false;
}

void bine_host_remove_poll(poll_t *function)
{
    for (int i = 0; i < 2 * MOST_POLLS; ++i) {
        atomic_compare_exchange_strong(&polls[i % 2][i / 2], &(poll_t *){function}, NULL);
    }
}

static inline void run(poll_t *_Atomic *list)
{
    for (int i = 0; i < MOST_POLLS; ++i) {
        poll_t *function = atomic_load_explicit(&list[i], memory_order_acquire);
        if (NULL != function) {
            function();
        }
    }
}

static void run_polls(void)
{
    run(polls[true]);
    unsigned round = atomic_load_explicit(&rounds, memory_order_relaxed) + 1;
    atomic_store_explicit(&rounds, round, memory_order_relaxed);
    if (0 == round % ROUNDS_PER_SLOW_POLL) {
        run(polls[false]);
    }
}

static int hook(void *thing)
{
    (void) thing;
    if (BINE_UNHOOKED == bine_mpich_hook) {
        return HOOK_IS_DONE;
    }
    /* MPICH 4.3 would enter the hook again from a poll's own MPI call. */
    if (!bine_mpich_hook_is_paused) {
        bine_mpich_hook_is_paused = true;
        run_polls();
        bine_mpich_hook_is_paused = false;
    }
    return HOOK_GOES_ON;
}

void bine_mpich_add_hook(void)
{
    if (NULL != bine_pmpi.Async_start && NULL != bine_pmpi.Request_is_complete
        && NULL != bine_pmpi.Stream_progress
        && MPI_SUCCESS == bine_pmpi.Async_start(hook, NULL, ANY_STREAM)) {
        bine_mpich_hook = BINE_HOOKED;
    }
}

void bine_mpich_remove_hook(void)
{
    if (bine_mpich_is_hooked()) {
        bine_mpich_hook = BINE_UNHOOKED;
        /* The library runs its hooks under a lock, so no other thread is in a poll after this. */
        bine_pmpi.Stream_progress(ANY_STREAM);
    }
}

void bine_mpich_idle(void)
{
    if (!bine_mpich_is_hooked()) {
        bine_mpich_enter();
        run_polls();
        bine_mpich_leave();
    }
    if (bine_mpich_yields) {
        sched_yield();
    }
}

void bine_host_progress(void)
{
    if (bine_mpich_is_hooked()) {
        bine_pmpi.Stream_progress(ANY_STREAM);
    } else {
        /* No message has tag 0. */
        bine_pmpi.Iprobe(MPI_ANY_SOURCE, 0, bine_mpich_world, &(int){0}, MPI_STATUS_IGNORE);
    }
    bine_mpich_idle();
}
