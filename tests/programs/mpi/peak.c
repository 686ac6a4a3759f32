/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Prints "grew KIB" on each rank: how much its peak memory grows in a long bcast, allgather and
 * alltoall, of a type with gaps and in place.
 *
 * usage: peak MEBIBYTES
 */

#include "mpi/expect.h"

#include <string.h>
#include <sys/resource.h>

/* Segments of a power of two cut these elements. */
#define RUN 1000
#define RUNS 3
#define STRIDE 1024

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(2 == argc);
    MPI_Comm comm = MPI_COMM_WORLD;
    int rank = rank_in(comm);
    int ranks = size_of(comm);
    MPI_Datatype type;
    MPI_Type_vector(RUNS, RUN, STRIDE, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    int count = (int) (((size_t) number_from(argv[1]) << 20) / (size_t) (RUN * RUNS * ranks));
    size_t block_span = (size_t) count * ((RUNS - 1) * STRIDE + RUN);
    size_t span = block_span * (size_t) ranks;
    char *input = memset(allocate(span, 1), 1 + rank, span);
    char *output = memset(allocate(span, 1), 1 + rank, span);
    MPI_Barrier(comm);
    long before = peak_kibibytes();

    MPI_Bcast(output, count * ranks, type, 0, comm);
    EXPECT(1 == output[span - 1]);
    MPI_Allgather(input, count, type, output, count, type, comm);
    EXPECT(ranks == output[span - 1]);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, output, count, type, comm);
    EXPECT(1 + rank == output[0] && 1 + rank == output[span - 1]);
    MPI_Alltoall(input, count, type, output, count, type, comm);
    EXPECT(1 == output[0] && ranks == output[span - 1]);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, output, (int) block_span, MPI_BYTE, comm);
    EXPECT(1 + rank == output[0] && 1 + rank == output[span - 1]);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, output, count, type, comm);
    EXPECT(1 == output[0] && ranks == output[span - 1]);

    printf("grew %ld\n", peak_kibibytes() - before);
    free(input);
    free(output);
    MPI_Type_free(&type);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
