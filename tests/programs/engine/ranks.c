/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The threads that stand for ranks, and the host's progress loop. */

#include "world.h"

#include <pthread.h>
#include <semaphore.h>

#define MOST_POLLS 4

world_t world;

static sem_t turns[MOST_RANKS];
static int running[MOST_RANKS]; /* the ranks that have not ended */
static int running_count;
static _Thread_local int own_rank;
static void (*rank_main)(int rank);
static int (*polls[MOST_POLLS])(void);

static void pass_turn(void)
{
    if (0 != running_count) {
        sem_post(&turns[running[roll(&world.dice, (size_t) running_count)]]);
    }
}

static void *run_rank(void *turn)
{
    own_rank = (int) ((sem_t *) turn - turns);
    sem_wait(turn);
    rank_main(own_rank);
    int index = 0;
    while (running[index] != own_rank) {
        ++index;
    }
    running[index] = running[--running_count];
    pass_turn();
    return NULL;
}

void ranks_run(void (*main)(int rank))
{
    pthread_t threads[MOST_RANKS];
    int size = running_count = world.size;
    rank_main = main;
    for (int rank = 0; rank < size; ++rank) {
        running[rank] = rank;
        sem_init(&turns[rank], 0, 0);
        need_memory(0 == pthread_create(&threads[rank], NULL, run_rank, &turns[rank]));
    }
    pass_turn();
    for (int rank = 0; rank < size; ++rank) {
        pthread_join(threads[rank], NULL);
        sem_destroy(&turns[rank]);
    }
}

void bine_host_progress(void)
{
    pass_turn();
    sem_wait(&turns[own_rank]);
    network_advance(own_rank);
    for (int i = 0; i < MOST_POLLS; ++i) {
        if (NULL != polls[i]) {
            polls[i]();
        }
    }
}

static bool replace_poll(int (*old)(void), int (*function)(void))
{
    for (int i = 0; i < MOST_POLLS; ++i) {
        if (old == polls[i]) {
            polls[i] = function;
            return true;
        }
    }
    return false;
}

bool bine_host_add_poll(int (*function)(void), bool is_urgent)
{
    (void) is_urgent;
    return replace_poll(NULL, function);
}

void bine_host_remove_poll(int (*function)(void))
{
    replace_poll(function, NULL);
}

bool bine_host_yields(void)
{
    return false;
}

bool bine_host_has_threads(void)
{
    return world.has_threads;
}

int bine_host_process_rank(void)
{
    return own_rank;
}
