/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/requests/call.h"

#include "tools/analysis/dice.h"

static int value(const call_t *call, int rank, int index)
{
    return call->key % 100003 * 31 + rank * 1009 + index % 65521;
}

static int sum(const call_t *call, int index)
{
    return call->size * value(call, 0, index) + 1009 * triangle(call->size - 1);
}

static int input_length(const call_t *call)
{
    bool has_blocks =
        ALLTOALL == call->kind || REDUCE_SCATTER_BLOCK == call->kind || SCATTER == call->kind;
    return call->count * (has_blocks ? call->size : 1);
}

static int output_length(const call_t *call)
{
    bool is_rooted = REDUCE == call->kind || GATHER == call->kind;
    if (BARRIER == call->kind || (is_rooted && call->rank != call->root)) {
        return 0;
    }
    bool has_blocks = ALLTOALL == call->kind || ALLGATHER == call->kind || GATHER == call->kind;
    return call->count * (has_blocks ? call->size : 1);
}

int call_expected(const call_t *call, int index)
{
    int own_block = call->rank * call->count;
    switch (call->kind) {
    case BCAST:
        return value(call, call->root, index);
    case ALLGATHER:
    case GATHER:
        return value(call, index / call->count, index % call->count);
    case ALLTOALL:
        return value(call, index / call->count, own_block + index % call->count);
    case REDUCE_SCATTER_BLOCK:
        return sum(call, own_block + index);
    case SCATTER:
        return value(call, call->root, own_block + index);
    default:
        return sum(call, index);
    }
}

static void fill(call_t *call)
{
    int *data = BCAST == call->kind ? call->output : call->input;
    for (int i = 0, length = input_length(call); i < length; ++i) {
        data[i] = value(call, call->rank, i);
    }
}

#define CALL(name, nonblocking_name, ...)                                                          \
    (is_persistent ? INIT(name)(__VA_ARGS__, MPI_INFO_NULL, &call->request)                        \
                   : MPI_##nonblocking_name(__VA_ARGS__, &call->request))

static int post(call_t *call, bool is_persistent, MPI_Comm comm)
{
    const int *in = call->input;
    int *out = call->output;
    int count = call->count;
    switch (call->kind) {
    case ALLREDUCE:
        return CALL(Allreduce, Iallreduce, in, out, count, MPI_INT, MPI_SUM, comm);
    case BCAST:
        return CALL(Bcast, Ibcast, out, count, MPI_INT, call->root, comm);
    case REDUCE:
        return CALL(Reduce, Ireduce, in, out, count, MPI_INT, MPI_SUM, call->root, comm);
    case ALLGATHER:
        return CALL(Allgather, Iallgather, in, count, MPI_INT, out, count, MPI_INT, comm);
    case ALLTOALL:
        return CALL(Alltoall, Ialltoall, in, count, MPI_INT, out, count, MPI_INT, comm);
    case REDUCE_SCATTER_BLOCK:
        return CALL(Reduce_scatter_block, Ireduce_scatter_block, in, out, count, MPI_INT, MPI_SUM,
                    comm);
    case GATHER:
        return CALL(Gather, Igather, in, count, MPI_INT, out, count, MPI_INT, call->root, comm);
    case SCATTER:
        return CALL(Scatter, Iscatter, in, count, MPI_INT, out, count, MPI_INT, call->root, comm);
    default:
        return CALL(Barrier, Ibarrier, comm);
    }
}

static call_t create(kind_t kind, int count, int key, bool is_persistent, MPI_Comm comm)
{
    call_t call = {.kind = kind,
                   .count = count,
                   .key = key,
                   .root = (int) (bine_scramble(0, 0, key) % (uint32_t) size_of(comm)),
                   .rank = rank_in(comm),
                   .size = size_of(comm)};
    call.input = allocate((size_t) input_length(&call), sizeof(int));
    call.output = allocate((size_t) output_length(&call), sizeof(int));
    fill(&call);
    EXPECT(MPI_SUCCESS == post(&call, is_persistent, comm));
    return call;
}

call_t call_start(kind_t kind, int count, int key, MPI_Comm comm)
{
    return create(kind, count, key, false, comm);
}

call_t call_init(kind_t kind, int count, int key, MPI_Comm comm)
{
    return create(kind, count, key, true, comm);
}

void call_refill(call_t *call)
{
    call->key += 7919;
    fill(call);
}

void call_wait(call_t *call)
{
    EXPECT(MPI_SUCCESS == MPI_Wait(&call->request, MPI_STATUS_IGNORE));
    WAITED_FOR(call->request);
    for (int i = 0, length = output_length(call); i < length; ++i) {
        EXPECT(call_expected(call, i) == call->output[i]);
    }
}

void call_free(call_t *call)
{
    if (MPI_REQUEST_NULL != call->request) {
        MPI_Request_free(&call->request);
    }
    free(call->input);
    free(call->output);
}

int *shuffled(int count, int seed)
{
    bine_dice_t dice = {.size = count, .seed = seed};
    int *order = allocate((size_t) count, sizeof(int));
    for (int i = 0; i < count; ++i) {
        int other = bine_roll(&dice, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}
