/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A receiver that expects too little makes the PML fail. Needs 2 ranks. */

#include "mpi/expect.h"

#define GUARD (-7)

/* Rank 1 has room for half of what rank 0 broadcasts. */
static void truncate_bcast(MPI_Comm comm, int count)
{
    bool is_root = 0 == rank_in(comm);
    int *data = allocate((size_t) count, sizeof(int));
    for (int i = 0; i < count; ++i) {
        data[i] = is_root ? i : GUARD;
    }
    int error = MPI_Bcast(data, is_root ? count : count / 2, MPI_INT, 0, comm);
    EXPECT((is_root ? MPI_SUCCESS : MPI_ERR_TRUNCATE) == error_class(error));
    EXPECT(is_root || GUARD == data[count / 2]);
    free(data);
}

/* Here the failing rank has a send in flight as well. */
static void truncate_allreduce(MPI_Comm comm)
{
    int values[8] = {0};
    int sums[8];
    bool too_short = 1 == rank_in(comm);
    int error = MPI_Allreduce(values, sums, too_short ? 4 : 8, MPI_INT, MPI_SUM, comm);
    EXPECT(!too_short || MPI_ERR_TRUNCATE == error_class(error));
}

/* A receive left behind would steal a message of these calls. */
static void expect_usable(MPI_Comm comm)
{
    int sum = rank_in(comm) + 1;
    EXPECT(MPI_SUCCESS == MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm));
    EXPECT(triangle(2) == sum);
    EXPECT(MPI_SUCCESS == MPI_Bcast(&sum, 1, MPI_INT, 0, comm));
    EXPECT(triangle(2) == sum);
}

int main(void)
{
    MPI_Init(NULL, NULL);
    EXPECT(2 == size_of(MPI_COMM_WORLD));
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);

    truncate_bcast(comm, 8);
    expect_usable(comm);
    truncate_bcast(comm, 800);
    expect_usable(comm);
    truncate_allreduce(comm);
    expect_usable(comm);

    MPI_Comm_free(&comm);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
