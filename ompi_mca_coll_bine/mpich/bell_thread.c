/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/bell_thread.h"

#include "engine/run/route.h"
#include "engine/shm/bell.h"
#include "mpich/sleep.h"

/* After a ring, the pauses start short and then double. */
#define SHORTEST_PAUSE_NANOSECONDS 100000L
#define LONGEST_PAUSE_NANOSECONDS 100000000L

bine_bell_guard_t bine_bell_guard;

static bine_shm_t *memory; /* NULL unless the thread runs */
static pthread_t thread;
static sem_t must_stop;

static void *run(void *unused)
{
    for (long pause = LONGEST_PAUSE_NANOSECONDS; !bine_sleep(&must_stop, pause);) {
        pause = 2 * pause < LONGEST_PAUSE_NANOSECONDS ? 2 * pause : LONGEST_PAUSE_NANOSECONDS;
        /* While the program's thread holds the guard, it answers the bell itself. */
        if (bine_bell_has_rung(memory) && !atomic_exchange(&bine_bell_guard.is_held, true)) {
            bine_lock(&bine_shm_lock);
            bine_bell_answer(memory);
            bine_unlock(&bine_shm_lock);
            bine_bell_guard.is_held = false;
            pause = SHORTEST_PAUSE_NANOSECONDS;
        }
    }
    return unused;
}

void bine_bell_thread_start(bine_shm_t *shm)
{
    memory = shm;
    bine_bell_guard.is_needed = !bine_host_has_threads();
    if (0 != sem_init(&must_stop, 0, 0) || !bine_thread_start(&thread, run)) {
        memory = NULL;
        bine_show_help("no-bell-thread");
    }
}

void bine_bell_thread_stop(void)
{
    if (NULL != memory) {
        sem_post(&must_stop);
        pthread_join(thread, NULL);
        memory = NULL;
    }
}
