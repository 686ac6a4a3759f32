/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/clock.h"

#include "tools/bench/job.h"

#include <math.h>
#include <mpi.h>
#include <time.h>

#define ROUND_TRIPS 8

static double offset;
static bool one_clock;

/* Not MPI_Wtime(), which counts from each process's first call even on one host. */
static double local_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double) now.tv_sec + (double) now.tv_nsec * 1e-9;
}

double bench_clock_now(void)
{
    return local_seconds() + offset;
}

/* The parent reads its clock between our question and its answer, which brackets the offset. */
static double ask_offset(int parent)
{
    double least = -INFINITY;
    double most = INFINITY;
    for (int trip = 0; trip < ROUND_TRIPS; ++trip) {
        double theirs = 0;
        double asked = local_seconds();
        MPI_Sendrecv(NULL, 0, MPI_DOUBLE, parent, BENCH_TAG_CLOCK, &theirs, 1, MPI_DOUBLE, parent,
                     BENCH_TAG_CLOCK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        least = fmax(least, theirs - local_seconds());
        most = fmin(most, theirs - asked);
    }
    /* Ranks under one kernel share its clock, and an estimate would only add an error. */
    return least <= 0 && 0 <= most ? 0 : (least + most) / 2;
}

static void tell_time(int child)
{
    for (int trip = 0; trip < ROUND_TRIPS; ++trip) {
        MPI_Recv(NULL, 0, MPI_DOUBLE, child, BENCH_TAG_CLOCK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        double now = bench_clock_now();
        MPI_Send(&now, 1, MPI_DOUBLE, child, BENCH_TAG_CLOCK, MPI_COMM_WORLD);
    }
}

/* Along a binomial tree: in each round, the ranks that have the time double in number. */
void bench_clock_align(void)
{
    if (one_clock) {
        return;
    }
    int rank = bench_rank();
    int ranks = bench_ranks();
    for (int aligned = 1; aligned < ranks; aligned *= 2) {
        if (rank < aligned && rank + aligned < ranks) {
            tell_time(rank + aligned);
        } else if (rank >= aligned && rank < 2 * aligned) {
            offset = ask_offset(rank - aligned);
        }
    }
    one_clock = !bench_any(0 != offset);
}
