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
 *   foreign      a duplicate that passes for a communicator of several jobs
 *   reverse      the same ranks, backwards
 *   odd          its odd ranks; the others stop here
 *   cart=2px3    MPI_Cart_create; "p" marks a periodic dimension
 *   sub          MPI_Cart_sub without the first dimension, for the ranks at its coordinate 0
 *   hold         the odd ranks of the world sum on such a communicator of their own, and keep it
 *   release      they free it
 *   threads      first of all: MPI_THREAD_MULTIPLE
 */

#include "mpi/foreign.h"

#include "mpi/cartesian.h"

static MPI_Comm derive(MPI_Comm comm, const char *step)
{
    MPI_Comm derived = MPI_COMM_NULL;
    if (0 == strcmp(step, "dup")) {
        MPI_Comm_dup(comm, &derived);
    } else if (0 == strcmp(step, "foreign")) {
        MPI_Comm_dup(comm, &derived);
        as_foreign(derived);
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

static void sum_on(MPI_Comm comm)
{
    if (MPI_COMM_NULL != comm) {
        int sum = rank_in(comm) + 1;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
        EXPECT(triangle(size_of(comm)) == sum);
    }
}

int main(int argc, char **argv)
{
    bool threads = argc > 1 && 0 == strcmp(argv[1], "threads");
    int provided;
    MPI_Init_thread(NULL, NULL, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);

    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Comm held = MPI_COMM_NULL;
    for (int i = 1 + threads; i < argc && MPI_COMM_NULL != comm; ++i) {
        if (0 == strcmp(argv[i], "sum")) {
            sum_on(comm);
        } else if (0 == strcmp(argv[i], "hold")) {
            held = as_foreign(derive(MPI_COMM_WORLD, "odd"));
            sum_on(held);
        } else if (0 == strcmp(argv[i], "release")) {
            EXPECT(MPI_COMM_NULL == held || MPI_SUCCESS == MPI_Comm_free(&held));
        } else {
            comm = derive(comm, argv[i]);
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
