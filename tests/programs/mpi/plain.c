/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/plain.h"

#include <string.h>

const bine_collective_t plain_collectives[] = {
    BINE_BCAST,          BINE_ALLGATHER,
    BINE_ALLGATHERV,     BINE_ALLREDUCE,
    BINE_ALLTOALL,       BINE_ALLTOALLV,
    BINE_ALLTOALLW,      BINE_BARRIER,
    BINE_EXSCAN,         BINE_GATHER,
    BINE_GATHERV,        BINE_REDUCE,
    BINE_REDUCE_SCATTER, BINE_REDUCE_SCATTER_BLOCK,
    BINE_SCAN,           BINE_SCATTER,
    BINE_SCATTERV,
};

static bool scatters(bine_collective_t collective)
{
    return (bine_collective_is_personalised(collective) && BINE_GATHERV != collective)
           || BINE_SCATTER == collective || BINE_REDUCE_SCATTER == collective
           || BINE_REDUCE_SCATTER_BLOCK == collective;
}

static bool only_root_sends(bine_collective_t collective)
{
    return BINE_BCAST == collective || BINE_SCATTER == collective || BINE_SCATTERV == collective;
}

int plain_send_blocks(const plain_t *call)
{
    if (BINE_BARRIER == call->collective
        || (only_root_sends(call->collective) && rank_in(call->comm) != call->root)) {
        return 0;
    }
    return scatters(call->collective) ? size_of(call->comm) : 1;
}

int plain_recv_blocks(const plain_t *call)
{
    bool is_root = rank_in(call->comm) == call->root;
    switch (call->collective) {
    case BINE_BARRIER:
        return 0;
    case BINE_BCAST:
        return !is_root;
    case BINE_REDUCE:
        return is_root;
    case BINE_EXSCAN:
        return 0 != rank_in(call->comm);
    case BINE_GATHER:
    case BINE_GATHERV:
        return is_root ? size_of(call->comm) : 0;
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV:
    case BINE_ALLTOALLW:
        return size_of(call->comm);
    default:
        return 1;
    }
}

int plain_sender(const plain_t *call, int block)
{
    return only_root_sends(call->collective) ? call->root : block;
}

/* Positive, and small enough to sum. */
static int input(const plain_t *call, int rank, int index)
{
    return 1 + 1000003 * rank + 7 * index + call->seed % 100000;
}

void plain_fill(const plain_t *call, int *send)
{
    int rank = rank_in(call->comm);
    for (int i = plain_send_blocks(call) * call->send_count - 1; i >= 0; --i) {
        send[i] = input(call, rank, i);
    }
}

int plain_expected(const plain_t *call, int block, int item, int sent_count)
{
    int index = item + (scatters(call->collective) ? rank_in(call->comm) * sent_count : 0);
    if (!bine_collective_reduces(call->collective)) {
        return input(call, plain_sender(call, block), index);
    }
    int sum = 0;
    int ranks = bine_collective_is_prefix(call->collective)
                    ? rank_in(call->comm) + (BINE_SCAN == call->collective)
                    : size_of(call->comm);
    for (int rank = 0; rank < ranks; ++rank) {
        sum += input(call, rank, index);
    }
    return sum;
}

#define MOST_RANKS 64

/* For the functions that describe each block. */
typedef struct blocks_t {
    int counts[MOST_RANKS];
    int starts[MOST_RANKS];
    int byte_starts[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
} blocks_t;

static blocks_t blocks_of(int count, MPI_Comm comm)
{
    blocks_t blocks;
    EXPECT(size_of(comm) <= MOST_RANKS);
    for (int i = 0; i < MOST_RANKS; ++i) {
        blocks.counts[i] = count;
        blocks.starts[i] = i * count;
        blocks.byte_starts[i] = i * count * (int) sizeof(int);
        blocks.types[i] = MPI_INT;
    }
    return blocks;
}

static int call_function(const plain_t *call, int *send, int *recv)
{
    int s = call->send_count;
    int r = call->recv_count;
    int root = call->root;
    MPI_Comm comm = call->comm;
    blocks_t out = blocks_of(s, comm);
    blocks_t in = blocks_of(r, comm);
    switch (call->collective) {
    case BINE_ALLGATHER:
        return MPI_Allgather(send, s, MPI_INT, recv, r, MPI_INT, comm);
    case BINE_ALLGATHERV:
        return MPI_Allgatherv(send, s, MPI_INT, recv, in.counts, in.starts, MPI_INT, comm);
    case BINE_ALLREDUCE:
        return MPI_Allreduce(send, recv, r, MPI_INT, MPI_SUM, comm);
    case BINE_ALLTOALL:
        return MPI_Alltoall(send, s, MPI_INT, recv, r, MPI_INT, comm);
    case BINE_ALLTOALLV:
        return MPI_Alltoallv(send, out.counts, out.starts, MPI_INT, recv, in.counts, in.starts,
                             MPI_INT, comm);
    case BINE_ALLTOALLW:
        return MPI_Alltoallw(send, out.counts, out.byte_starts, out.types, recv, in.counts,
                             in.byte_starts, in.types, comm);
    case BINE_BARRIER:
        return MPI_Barrier(comm);
    case BINE_BCAST:
        return rank_in(comm) == root ? MPI_Bcast(send, s, MPI_INT, root, comm)
                                     : MPI_Bcast(recv, r, MPI_INT, root, comm);
    case BINE_EXSCAN:
        return MPI_Exscan(send, recv, r, MPI_INT, MPI_SUM, comm);
    case BINE_GATHER:
        return MPI_Gather(send, s, MPI_INT, recv, r, MPI_INT, root, comm);
    case BINE_GATHERV:
        return MPI_Gatherv(send, s, MPI_INT, recv, in.counts, in.starts, MPI_INT, root, comm);
    case BINE_REDUCE:
        return MPI_Reduce(send, recv, r, MPI_INT, MPI_SUM, root, comm);
    case BINE_REDUCE_SCATTER:
        return MPI_Reduce_scatter(send, recv, in.counts, MPI_INT, MPI_SUM, comm);
    case BINE_REDUCE_SCATTER_BLOCK:
        return MPI_Reduce_scatter_block(send, recv, r, MPI_INT, MPI_SUM, comm);
    case BINE_SCAN:
        return MPI_Scan(send, recv, r, MPI_INT, MPI_SUM, comm);
    case BINE_SCATTER:
        return MPI_Scatter(send, s, MPI_INT, recv, r, MPI_INT, root, comm);
    case BINE_SCATTERV:
        return MPI_Scatterv(send, out.counts, out.starts, MPI_INT, recv, r, MPI_INT, root, comm);
    default:
        abort();
    }
}

int plain_call(const plain_t *call, int *send, int *recv)
{
    return error_class(call_function(call, send, recv));
}

void plain_check(bine_collective_t collective, int count, int root, MPI_Comm comm)
{
    /* Ranks may have made different calls before, so no counter can vary the data. */
    plain_t call = {collective, comm, root, count, count, count + (int) collective};
    int blocks = plain_recv_blocks(&call);
    int *send = allocate((size_t) plain_send_blocks(&call) * (size_t) count, sizeof(int));
    int *recv = malloc(((size_t) blocks * (size_t) count + 1) * sizeof(int));
    EXPECT(NULL != recv);
    plain_fill(&call, send);
    EXPECT(MPI_SUCCESS == plain_call(&call, send, recv));
    for (int i = 0; i < blocks * count; ++i) {
        int expected = plain_expected(&call, i / count, i % count, count);
        EXPECT(0 == memcmp(&expected, &recv[i], sizeof(int)));
        /* The next call may get the same memory. */
        ((volatile int *) recv)[i] = 0;
    }
    free(send);
    free(recv);
}

MPI_Comm plain_duplicate(int barriers)
{
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    for (int i = 0; i < barriers; ++i) {
        EXPECT(MPI_SUCCESS == MPI_Barrier(comm));
    }
    return comm;
}
