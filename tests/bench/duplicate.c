/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Prints the microseconds that it takes to duplicate MPI_COMM_WORLD, sum one int on the duplicate
 * and free it: the median of many batches. Run it with and without "--mca coll ^bine".
 *
 *   duplicate [--threads]      with MPI_THREAD_MULTIPLE
 */

#include "mpi/expect.h"

#include <string.h>

#define BATCHES 101
#define BATCH_CYCLES 40

static double time_batch(void)
{
    double start = MPI_Wtime();
    for (int i = 0; i < BATCH_CYCLES; ++i) {
        MPI_Comm comm;
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        int sum = rank_in(comm) + 1;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
        EXPECT(triangle(size_of(comm)) == sum);
        MPI_Comm_free(&comm);
    }
    return (MPI_Wtime() - start) / BATCH_CYCLES;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *) left;
    double b = *(const double *) right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
    bool threads = 2 == argc && 0 == strcmp(argv[1], "--threads");
    EXPECT(1 == argc || threads);
    int provided;
    MPI_Init_thread(NULL, NULL, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);

    double seconds[BATCHES];
    for (int i = 0; i < BATCHES; ++i) {
        seconds[i] = time_batch();
    }
    qsort(seconds, BATCHES, sizeof(*seconds), compare_times);
    if (0 == rank_in(MPI_COMM_WORLD)) {
        printf("%.2f\n", 1e6 * seconds[BATCHES / 2]);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
