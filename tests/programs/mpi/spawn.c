/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Spawns and merges twice, then reduces over the ranks of all three jobs. Start it on 2 ranks. */

#include "mpi/expect.h"

#define FINAL_SIZE 5

/* An intercommunicator and its merger for each spawn. */
static MPI_Comm links[4];
static int link_count;

static MPI_Comm merge(MPI_Comm inter, bool is_child)
{
    links[link_count++] = inter;
    MPI_Intercomm_merge(inter, is_child, &links[link_count]);
    return links[link_count++];
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm_get_parent(&inter);
    MPI_Comm all = MPI_COMM_NULL == inter ? MPI_COMM_WORLD : merge(inter, true);

    /* 2 ranks, then 3, then 5. */
    while (size_of(all) < FINAL_SIZE) {
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, size_of(all) - 1, MPI_INFO_NULL, 0, all, &inter,
                       MPI_ERRCODES_IGNORE);
        all = merge(inter, false);
    }

    int sum = rank_in(all) + 1;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, all);
    printf("sum %d\n", sum);

    /* Open MPI's own farewell to jobs that are still connected can die of a broken pipe. */
    while (link_count > 0) {
        MPI_Comm_free(&links[--link_count]);
        MPI_Comm_disconnect(&links[--link_count]);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
