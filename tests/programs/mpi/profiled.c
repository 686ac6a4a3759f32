/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Known calls, for the profile to find. Takes the name of a scene, and 3 ranks. */

#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mpi/case/forms.h"

#define THREADS 4
#define CALLS_PER_THREAD 300

static int rank;
static double in[4096];
static double out[4096];

static void nap(long milliseconds)
{
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
}

static void make_varied_calls(void)
{
    for (int count = 16; count < 20; ++count) {
        MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Allreduce(MPI_IN_PLACE, out, 100, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    MPI_Reduce(0 == rank ? MPI_IN_PLACE : in, out, 50, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    for (int run = 1; run <= 64; run *= 64) {
        MPI_Datatype gapped;
        MPI_Type_vector(4, run, 2 * run, MPI_DOUBLE, &gapped);
        MPI_Type_commit(&gapped);
        MPI_Bcast(out, 1, gapped, 0, MPI_COMM_WORLD);
        MPI_Type_free(&gapped);
    }
    /* Rank 0 lacks these rows, and there are more of them than one message holds. */
    MPI_Comm pair;
    MPI_Comm_split(MPI_COMM_WORLD, 0 == rank ? MPI_UNDEFINED : 0, 0, &pair);
    for (int life = 0; life < 5 && 0 != rank; ++life) {
        MPI_Comm copy;
        MPI_Comm_dup(pair, &copy);
        for (int count = 1; count <= 16384; count *= 2) {
            MPI_Bcast(out, count, MPI_BYTE, 0, copy);
            MPI_Bcast(out, count, MPI_BYTE, 0, pair);
        }
        MPI_Comm_free(&copy);
    }
    if (0 != rank) {
        MPI_Comm_free(&pair);
    }
}

/* The last rank is 100 ms late for each collective. All compute for 300 ms after one start. */
static void make_late_calls(void)
{
    MPI_Request request;
    int is_done = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    nap(2 == rank ? 100 : 0);
    MPI_Iallgather(in, 1, MPI_DOUBLE, out, 1, MPI_DOUBLE, MPI_COMM_WORLD, &request);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);

    INIT(Allreduce)
    (in, out, 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int start = 0; start < 3; ++start) {
        nap(2 == rank && 0 == start ? 100 : 0);
        MPI_Startall(1, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);

    MPI_Ialltoall(in, 1, MPI_DOUBLE, out, 1, MPI_DOUBLE, MPI_COMM_WORLD, &request);
    nap(300);
    while (!is_done) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    }
}

static void *call_in_thread(void *comm)
{
    double values[5] = {0};
    for (int call = 0; call < CALLS_PER_THREAD; ++call) {
        MPI_Request request;
        MPI_Allreduce(MPI_IN_PLACE, values, 5, MPI_DOUBLE, MPI_SUM, *(MPI_Comm *) comm);
        MPI_Ibcast(values, 5, MPI_DOUBLE, 0, *(MPI_Comm *) comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return NULL;
}

static void call_in_threads(void)
{
    pthread_t threads[THREADS];
    MPI_Comm comms[THREADS];
    for (int i = 0; i < THREADS; ++i) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
        pthread_create(&threads[i], NULL, call_in_thread, &comms[i]);
    }
    for (int i = 0; i < THREADS; ++i) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
}

int main(int argc, char **argv)
{
    const char *scene = argv[argc - 1];
    bool has_threads = 0 == strcmp(scene, "threads");
    int provided = 0;
    MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (has_threads) {
        call_in_threads();
    } else if (0 == strcmp(scene, "late")) {
        make_late_calls();
    } else {
        make_varied_calls();
    }
    /* The file's name was relative to where the job began. */
    int status = chdir("/");
    MPI_Finalize();
    return status;
}
