/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Prints 40 sums of 1, 1e16, -1e16 and 0 on 4 ranks. The 1 survives only if it is added last. */

#include "mpi/expect.h"

int main(void)
{
    static const double terms[] = {1, 1e16, -1e16, 0};
    MPI_Init(NULL, NULL);
    EXPECT(4 == size_of(MPI_COMM_WORLD));
    int rank = rank_in(MPI_COMM_WORLD);
    for (int call = 0; call < 40; ++call) {
        double sum = 0;
        MPI_Allreduce(&terms[rank], &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (0 == rank) {
            printf("sum %.0f\n", sum);
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
