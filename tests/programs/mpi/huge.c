/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Calls of more than 2^31 bytes. A case would hold too many copies of that.
 *
 * usage: huge gather|bcast|allreduce
 */

#include "mpi/expect.h"

#include <stdint.h>
#include <string.h>

#define GIB_WORDS ((size_t) 1 << 28)

/* One message of this many is past 2^31 bytes, too. */
#define VECTOR_WORDS (2 * GIB_WORDS + 12345)

/* A stretch of one sequence, which does not repeat within 2^32 words. */
static uint32_t *sequence(size_t first, size_t words, uint32_t factor)
{
    uint32_t *data = allocate(words, sizeof(uint32_t));
    for (size_t i = 0; i < words; ++i) {
        data[i] = (uint32_t) (first + i) * factor;
    }
    return data;
}

static void expect_sequence(const uint32_t *data, size_t words, uint32_t factor)
{
    for (size_t i = 0; i < words; ++i) {
        EXPECT((uint32_t) i * factor == data[i]);
    }
}

static void gather(int rank, int size)
{
    const int root = 1;
    size_t total = rank == root ? (size_t) size * GIB_WORDS : 0;
    uint32_t *mine = sequence((size_t) rank * GIB_WORDS, GIB_WORDS, 1);
    uint32_t *all = allocate(total, sizeof(uint32_t));
    MPI_Gather(mine, GIB_WORDS, MPI_UINT32_T, all, GIB_WORDS, MPI_UINT32_T, root, MPI_COMM_WORLD);
    expect_sequence(all, total, 1);
    free(all);
    free(mine);
}

static void bcast(int rank)
{
    uint32_t *data = sequence(0, VECTOR_WORDS, 0 == rank ? 1 : 0);
    MPI_Bcast(data, VECTOR_WORDS, MPI_UINT32_T, 0, MPI_COMM_WORLD);
    expect_sequence(data, VECTOR_WORDS, 1);
    free(data);
}

static void allreduce(int rank, int size)
{
    uint32_t *data = sequence(0, VECTOR_WORDS, (uint32_t) rank + 1);
    MPI_Allreduce(MPI_IN_PLACE, data, VECTOR_WORDS, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
    expect_sequence(data, VECTOR_WORDS, (uint32_t) triangle(size));
    free(data);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(2 == argc);
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    if (0 == strcmp(argv[1], "gather")) {
        gather(rank, size);
    } else if (0 == strcmp(argv[1], "bcast")) {
        bcast(rank);
    } else {
        EXPECT(0 == strcmp(argv[1], "allreduce"));
        allreduce(rank, size);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
