/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Derives a chain of communicators from MPI_COMM_WORLD, one for each argument, so that
 * coll_bine_verbose shows what bine finds on them.
 *
 *   sum          an allreduce on the latest communicator
 *   dup          MPI_Comm_dup
 *   reverse      the same ranks, backwards
 *   odd          its odd ranks; the others stop here
 *   cart=2px3    MPI_Cart_create; "p" marks a periodic dimension
 *   sub          MPI_Cart_sub without the first dimension, for the ranks at its coordinate 0
 *   threads      first of all: MPI_THREAD_MULTIPLE
 */

#include "mpi/cartesian.h"

static MPI_Comm derive(MPI_Comm comm, const char *step)
{
    MPI_Comm derived = MPI_COMM_NULL;
    if (0 == strcmp(step, "dup")) {
        MPI_Comm_dup(comm, &derived);
    } else if (0 == strcmp(step, "reverse")) {
        MPI_Comm_split(comm, 0, -rank_in(comm), &derived);
    } else if (0 == strcmp(step, "odd")) {
        MPI_Comm_split(comm, 1 == rank_in(comm) % 2 ? 0 : MPI_UNDEFINED, 0, &derived);
    } else if (0 == strcmp(step, "sub")) {
        derived = cartesian_slice(comm);
        derived = rank_in(comm) < size_of(derived) ? derived : MPI_COMM_NULL;
    } else {
        EXPECT(0 == strncmp(step, "cart=", strlen("cart=")));
        derived = cartesian_create(comm, step + strlen("cart="));
    }
    return derived;
}

int main(int argc, char **argv)
{
    bool threads = argc > 1 && 0 == strcmp(argv[1], "threads");
    int provided;
    MPI_Init_thread(NULL, NULL, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);

    MPI_Comm comm = MPI_COMM_WORLD;
    for (int i = 1 + threads; i < argc && MPI_COMM_NULL != comm; ++i) {
        if (0 == strcmp(argv[i], "sum")) {
            int sum = rank_in(comm) + 1;
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
            EXPECT(triangle(size_of(comm)) == sum);
        } else {
            comm = derive(comm, argv[i]);
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
