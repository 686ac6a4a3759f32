/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Four threads reduce at once, each on a communicator of its own.
 *
 * usage: threads CALLS_PER_THREAD
 */

#include "mpi/expect.h"

#include <pthread.h>

#define THREADS 4
#define MAX_COUNT 8

typedef struct worker_t {
    pthread_t thread;
    MPI_Comm comm;
    int index;
    int calls;
} worker_t;

static void *work(void *argument)
{
    const worker_t *worker = argument;
    int size = size_of(worker->comm);
    for (int call = 0; call < worker->calls; ++call) {
        /* Counts and values differ between threads, so any shared plan or scratch shows. */
        int count = 1 + (call / 2 + worker->index) % MAX_COUNT;
        int factor = THREADS * call + worker->index;
        int values[MAX_COUNT];
        int sums[MAX_COUNT] = {0};
        for (int i = 0; i < count; ++i) {
            values[i] = (factor + i) * (rank_in(worker->comm) + 1);
        }
        MPI_Allreduce(values, sums, count, MPI_INT, MPI_SUM, worker->comm);
        for (int i = 0; i < count; ++i) {
            EXPECT((factor + i) * triangle(size) == sums[i]);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    EXPECT(2 == argc && MPI_THREAD_MULTIPLE == provided);

    worker_t workers[THREADS];
    for (int i = 0; i < THREADS; ++i) {
        workers[i] = (worker_t){.index = i, .calls = number_from(argv[1])};
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].comm);
    }
    for (int i = 0; i < THREADS; ++i) {
        EXPECT(0 == pthread_create(&workers[i].thread, NULL, work, &workers[i]));
    }
    for (int i = 0; i < THREADS; ++i) {
        pthread_join(workers[i].thread, NULL);
    }
    for (int i = 0; i < THREADS; ++i) {
        MPI_Comm_free(&workers[i].comm);
    }

    MPI_Finalize();
    return EXIT_SUCCESS;
}
