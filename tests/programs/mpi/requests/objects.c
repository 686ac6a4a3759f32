/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Requests hold their communicator, types and op for as long as they need them, and no longer. */

#include "mpi/requests/scenes.h"

#include <limits.h>
#include <malloc.h>

#define BATCHES 6
#define BATCH 10

/* An element is the first and the last of three ints. */
#define STRIDE 3

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature */
static void add_ends(void *in, void *in_out, int *count, MPI_Datatype *type)
{
    int bytes = 0;
    MPI_Type_size(*type, &bytes);
    EXPECT(2 * sizeof(int) == bytes);
    for (int i = 0; i < STRIDE * *count; ++i) {
        if (1 != i % STRIDE) {
            ((int *) in_out)[i] += ((const int *) in)[i];
        }
    }
}

static MPI_Datatype vector_type(int stride)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_vector(2, 1, stride - 1, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

/* An allreduce and an allgather. Rank 0 frees everything before any other rank has started. */
static void use_after_freeing(int count, bool is_persistent)
{
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    int length = STRIDE * count;
    int *input = allocate((size_t) length, sizeof(int));
    int *sums = allocate((size_t) length, sizeof(int));
    int *blocks = allocate((size_t) size * length, sizeof(int));
    for (int i = 0; i < length; ++i) {
        input[i] = (rank + 1) * (i + 1);
    }
    MPI_Comm comm = duplicate_world();
    MPI_Datatype types[] = {vector_type(STRIDE), vector_type(STRIDE), vector_type(STRIDE)};
    MPI_Op op = MPI_OP_NULL;
    MPI_Op_create(add_ends, true, &op);

    MPI_Request requests[2];
    if (is_persistent) {
        INIT(Allreduce)(input, sums, count, types[0], op, comm, MPI_INFO_NULL, &requests[0]);
        INIT(Allgather)
        (input, count, types[1], blocks, count, types[2], comm, MPI_INFO_NULL, &requests[1]);
    }
    if (0 != rank) {
        hear(0);
    }
    if (!is_persistent) {
        MPI_Iallreduce(input, sums, count, types[0], op, comm, &requests[0]);
        MPI_Iallgather(input, count, types[1], blocks, count, types[2], comm, &requests[1]);
    }
    MPI_Comm_free(&comm);
    MPI_Op_free(&op);
    for (int i = 0; i < LENGTH(types); ++i) {
        MPI_Type_free(&types[i]);
    }
    /* It would take the memory of a type that was really freed. */
    MPI_Datatype other_type = vector_type(2 * STRIDE);
    for (int other = 1; 0 == rank && other < size; ++other) {
        tell(other);
    }

    if (is_persistent) {
        MPI_Startall(2, requests);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    WAITED_FOR(requests[0]);
    WAITED_FOR(requests[1]);
    for (int i = 0; i < size * length; ++i) {
        int factor = 1 == i % STRIDE ? 0 : i % length + 1;
        EXPECT((i / length + 1) * factor == blocks[i]);
        EXPECT(triangle(size) * factor == sums[i % length]);
    }
    for (int i = 0; is_persistent && i < 2; ++i) {
        MPI_Request_free(&requests[i]);
    }
    MPI_Type_free(&other_type);
    free(input);
    free(sums);
    free(blocks);
}

void outlives_objects(void)
{
    for (int turn = 0; turn < 4; ++turn) {
        use_after_freeing(turn & 1 ? LONG : SHORT, turn & 2);
    }
}

static long heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (long) (heap.uordblks + heap.hblkhd);
}

/* Open MPI's own pools grow now and then, but a leak shows in every batch. */
void leaks(void)
{
    long least = LONG_MAX;
    for (int batch = 0; batch < BATCHES; ++batch) {
        long before = heap_bytes();
        for (int i = 0; i < BATCH; ++i) {
            use_after_freeing(MEDIUM, false);
            use_after_freeing(MEDIUM, true);
        }
        long growth = heap_bytes() - before;
        least = growth < least ? growth : least;
    }
    printf("leaked %ld\n", least < 0 ? 0 : least);
}
