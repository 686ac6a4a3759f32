/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/interpreter/call.h"

#include "mpi/case/forms.h"
#include "mpi/expect.h"

#include <string.h>

#define UNTOUCHED (-7)
#define EVERYBODY (-100)

static MPI_Datatype every_other_int;
static MPI_Op user_sum;

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void) type;
    for (int i = 0; i < *count; ++i) {
        ((int *) inout)[i] += ((const int *) in)[i];
    }
}

void calls_open(void)
{
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &every_other_int);
    MPI_Type_commit(&every_other_int);
    MPI_Op_create(add, true, &user_sum);
}

void calls_close(void)
{
    MPI_Type_free(&every_other_int);
    MPI_Op_free(&user_sum);
}

static uint32_t draw(const call_t *call, int a, int b, uint32_t limit)
{
    return case_hash(case_hash(call->seed, (uint32_t) a), (uint32_t) b) % limit;
}

/* Whether a rank's one block goes to all that get anything. */
static bool gives_one_block(bine_collective_t collective)
{
    return !bine_collective_has_blocks(collective)
           || bine_collective_in(collective, BINE_BIT(BINE_ALLGATHER) | BINE_BIT(BINE_ALLGATHERV)
                                                 | BINE_BIT(BINE_GATHER) | BINE_BIT(BINE_GATHERV)
                                                 | BINE_BIT(BINE_NEIGHBOR_ALLGATHER)
                                                 | BINE_BIT(BINE_NEIGHBOR_ALLGATHERV));
}

static bool takes_counts(bine_collective_t collective)
{
    return bine_collective_has_offsets(collective)
           && !bine_collective_in(collective, BINE_SKIPPABLE);
}

/* A third of the blocks that may differ are empty, and now and then all are. */
static int length_of(const call_t *call, int from, int to)
{
    from = BINE_REDUCE_SCATTER == call->collective ? EVERYBODY : from;
    to = gives_one_block(call->collective) ? EVERYBODY : to;
    if (!takes_counts(call->collective)) {
        return call->count;
    }
    return 0 == call->seed % 16 || 0 == draw(call, from, to, 3)
               ? 0
               : 1 + (int) draw(call, to, ~from, (uint32_t) call->count + 1);
}

static int value_of(const call_t *call, int from, int to, int item)
{
    to = gives_one_block(call->collective) ? EVERYBODY : to;
    return (int) (draw(call, from + MOST_RANKS * (int) call->turn, to, 1000000)) + item;
}

static int expected(const call_t *call, int from, int item)
{
    if (!bine_collective_reduces(call->collective)) {
        return value_of(call, from, call->rank, item);
    }
    int end = bine_collective_is_prefix(call->collective)
                  ? call->rank + (BINE_SCAN == call->collective)
                  : call->size;
    int sum = end * item;
    for (int rank = 0; rank < end; ++rank) {
        sum += value_of(call, rank, call->rank, 0);
    }
    return sum;
}

static void list_neighbors(call_t *call, MPI_Comm comm)
{
    int kind = MPI_UNDEFINED;
    MPI_Topo_test(comm, &kind);
    if (MPI_CART == kind) {
        call->send.blocks = call->receive.blocks = 2;
        MPI_Cart_shift(comm, 0, 1, &call->send.peers[0], &call->send.peers[1]);
        memcpy(call->receive.peers, call->send.peers, 2 * sizeof(int));
        return;
    }
    int weights[MOST_RANKS];
    MPI_Dist_graph_neighbors_count(comm, &call->receive.blocks, &call->send.blocks, weights);
    MPI_Dist_graph_neighbors(comm, call->receive.blocks, call->receive.peers, weights,
                             call->send.blocks, call->send.peers, weights);
}

static void list_ranks(side_t *side, int first, int count)
{
    for (side->blocks = 0; side->blocks < count; ++side->blocks) {
        side->peers[side->blocks] = first + side->blocks;
    }
}

static void list_blocks(call_t *call, MPI_Comm comm)
{
    bine_collective_t collective = call->collective;
    bool is_root = call->rank == call->root;
    bool spreads =
        BINE_BCAST == collective || BINE_SCATTER == collective || BINE_SCATTERV == collective;
    if (bine_collective_has_neighbors(collective)) {
        list_neighbors(call, comm);
    } else if (spreads) {
        list_ranks(&call->send, 0, is_root ? call->size : 0);
        list_ranks(&call->receive, call->root, !is_root || BINE_BCAST != collective);
    } else if (BINE_BARRIER != collective) {
        bool receives = bine_collective_has_root(collective)
                            ? is_root
                            : BINE_EXSCAN != collective || 0 != call->rank;
        list_ranks(&call->send, 0, call->size);
        list_ranks(&call->receive, 0,
                   !receives                             ? 0
                   : bine_collective_reduces(collective) ? 1
                                                         : call->size);
    }
    call->out_degree = call->send.blocks;
    if (gives_one_block(collective) && (0 != call->send.blocks || takes_counts(collective))) {
        list_ranks(&call->send, 0, 1);
    }
}

/* What a receiver tells MPI of a block of some length. */
static int count_for(const call_t *call, int source, int length)
{
    /* Open MPI checks this one block, and would keep only this rank out of the call. */
    if (source == call->rank
        && (BINE_ALLTOALLV == call->collective || BINE_ALLTOALLW == call->collective)) {
        return length;
    }
    /* coll/self fills the rest of the room with rubbish. */
    if (1 == call->size) {
        return length;
    }
    if (0 != (call->habits & HABIT_TRUNCATES) && call->rank == call->root) {
        return (length + 1) / 2;
    }
    bool has_room = 0 != (call->habits & HABIT_ROOMY) && 0 != length;
    return has_room ? length + (1 << draw(call, 0, 0, 18)) / call->size : length;
}

static void lay_out(const call_t *call, side_t *side, bool sends)
{
    bool has_gaps = 0 != (call->habits & HABIT_GAPS) && !bine_collective_reduces(call->collective);
    side->stride = has_gaps ? 1 + (int) draw(call, call->rank, sends, 2) : 1;
    side->size = 0;
    for (int block = 0; block < side->blocks; ++block) {
        int peer = side->peers[block];
        int length = sends ? length_of(call, call->rank, peer) : length_of(call, peer, call->rank);
        side->lengths[block] = MPI_PROC_NULL == peer ? 0 : length;
        side->counts[block] = sends ? length : count_for(call, peer, length);
        side->starts[block] = side->size;
        side->size += side->counts[block];
    }
    /* An exscan in place has its input there on rank 0 too. */
    side->ints = allocate(2 * ((size_t) side->size + (size_t) call->count), sizeof(int));
}

static bool is_in_place(const call_t *call)
{
    return 0 != (call->habits & HABIT_IN_PLACE) && bine_collective_reduces(call->collective)
           && !bine_collective_has_blocks(call->collective) && 0 != call->receive.blocks;
}

static void fill(call_t *call)
{
    for (int i = 0; i < 2 * call->receive.size + 1; ++i) {
        call->receive.ints[i] = UNTOUCHED;
    }
    const side_t *send = &call->send;
    int *ints = is_in_place(call) ? call->receive.ints : send->ints;
    for (int block = 0; block < send->blocks; ++block) {
        int first = value_of(call, call->rank, send->peers[block], 0);
        for (int i = 0; i < send->counts[block]; ++i) {
            ints[(size_t) (send->starts[block] + i) * (size_t) send->stride] = first + i;
        }
    }
}

static void check(const call_t *call, int error)
{
    const side_t *receive = &call->receive;
    bool is_truncated = false;
    for (int block = 0; block < receive->blocks; ++block) {
        is_truncated |= receive->lengths[block] > receive->counts[block];
    }
    if (MPI_SUCCESS != error || is_truncated) {
        EXPECT(0 != (call->habits & HABIT_TRUNCATES) && MPI_ERR_TRUNCATE == error_class(error));
        return;
    }
    for (int block = 0; block < receive->blocks; ++block) {
        int first = expected(call, receive->peers[block], 0);
        int step = expected(call, receive->peers[block], 1) - first;
        for (int i = 0; i < receive->counts[block]; ++i) {
            const int *item =
                &receive->ints[(size_t) (receive->starts[block] + i) * (size_t) receive->stride];
            EXPECT((i < receive->lengths[block] ? first + i * step : UNTOUCHED) == item[0]);
            EXPECT(1 == receive->stride || UNTOUCHED == item[1]);
        }
    }
    EXPECT(UNTOUCHED == receive->ints[(size_t) receive->size * (size_t) receive->stride]);
}

static MPI_Datatype type_of(const side_t *side)
{
    return 1 == side->stride ? MPI_INT : every_other_int;
}

static void describe_types(side_t *side)
{
    for (int block = 0; block < side->blocks; ++block) {
        side->types[block] = type_of(side);
        side->wide_offsets[block] = side->offsets[block] =
            side->starts[block] * side->stride * (int) sizeof(int);
    }
}

#define CALL(name, nonblocking_name, ...)                                                          \
    CALL_FORM(call->form, &call->request, name, nonblocking_name, __VA_ARGS__)

static int invoke_reduction(call_t *call, MPI_Comm comm)
{
    const void *in = is_in_place(call) ? MPI_IN_PLACE : call->send.ints;
    int *out = call->receive.ints;
    MPI_Op op = 0 != (call->habits & HABIT_USER_OP) ? user_sum : MPI_SUM;
    switch (call->collective) {
    case BINE_ALLREDUCE:
        return CALL(Allreduce, Iallreduce, in, out, call->count, MPI_INT, op, comm);
    case BINE_EXSCAN:
        return CALL(Exscan, Iexscan, in, out, call->count, MPI_INT, op, comm);
    case BINE_REDUCE:
        return CALL(Reduce, Ireduce, in, out, call->count, MPI_INT, op, call->root, comm);
    case BINE_REDUCE_SCATTER:
        return CALL(Reduce_scatter, Ireduce_scatter, in, out, call->send.counts, MPI_INT, op, comm);
    case BINE_REDUCE_SCATTER_BLOCK:
        return CALL(Reduce_scatter_block, Ireduce_scatter_block, in, out, call->count, MPI_INT, op,
                    comm);
    default:
        return CALL(Scan, Iscan, in, out, call->count, MPI_INT, op, comm);
    }
}

#define ONE_COUNT(side) (side)->ints, count_of(call, side), type_of(side)
#define COUNTS(side) (side)->ints, (side)->counts, (side)->starts, type_of(side)

static int count_of(const call_t *call, const side_t *side)
{
    return 0 == side->blocks ? call->count : side->counts[0];
}

static int invoke_with_types(call_t *call, MPI_Comm comm)
{
    side_t *in = &call->send;
    side_t *out = &call->receive;
    describe_types(in);
    describe_types(out);
    return BINE_ALLTOALLW == call->collective
               ? CALL(Alltoallw, Ialltoallw, in->ints, in->counts, in->offsets, in->types,
                      out->ints, out->counts, out->offsets, out->types, comm)
               : CALL(Neighbor_alltoallw, Ineighbor_alltoallw, in->ints, in->counts,
                      in->wide_offsets, in->types, out->ints, out->counts, out->wide_offsets,
                      out->types, comm);
}

static int invoke_with_neighbors(call_t *call, MPI_Comm comm)
{
    const side_t *in = &call->send;
    const side_t *out = &call->receive;
    switch (call->collective) {
    case BINE_NEIGHBOR_ALLGATHER:
        return CALL(Neighbor_allgather, Ineighbor_allgather, ONE_COUNT(in), ONE_COUNT(out), comm);
    case BINE_NEIGHBOR_ALLGATHERV:
        return CALL(Neighbor_allgatherv, Ineighbor_allgatherv, ONE_COUNT(in), COUNTS(out), comm);
    case BINE_NEIGHBOR_ALLTOALL:
        return CALL(Neighbor_alltoall, Ineighbor_alltoall, ONE_COUNT(in), ONE_COUNT(out), comm);
    case BINE_NEIGHBOR_ALLTOALLV:
        return CALL(Neighbor_alltoallv, Ineighbor_alltoallv, COUNTS(in), COUNTS(out), comm);
    default:
        return invoke_with_types(call, comm);
    }
}

static int invoke_with_root(call_t *call, MPI_Comm comm)
{
    const side_t *in = &call->send;
    const side_t *out = &call->receive;
    switch (call->collective) {
    case BINE_BCAST:
        return CALL(Bcast, Ibcast, ONE_COUNT(call->rank == call->root ? in : out), call->root,
                    comm);
    case BINE_GATHER:
        return CALL(Gather, Igather, ONE_COUNT(in), ONE_COUNT(out), call->root, comm);
    case BINE_GATHERV:
        return CALL(Gatherv, Igatherv, ONE_COUNT(in), COUNTS(out), call->root, comm);
    case BINE_SCATTER:
        return CALL(Scatter, Iscatter, ONE_COUNT(in), ONE_COUNT(out), call->root, comm);
    default:
        return CALL(Scatterv, Iscatterv, COUNTS(in), ONE_COUNT(out), call->root, comm);
    }
}

static int invoke_among_all(call_t *call, MPI_Comm comm)
{
    const side_t *in = &call->send;
    const side_t *out = &call->receive;
    switch (call->collective) {
    case BINE_ALLGATHER:
        return CALL(Allgather, Iallgather, ONE_COUNT(in), ONE_COUNT(out), comm);
    case BINE_ALLGATHERV:
        return CALL(Allgatherv, Iallgatherv, ONE_COUNT(in), COUNTS(out), comm);
    case BINE_ALLTOALL:
        return CALL(Alltoall, Ialltoall, ONE_COUNT(in), ONE_COUNT(out), comm);
    case BINE_ALLTOALLV:
        return CALL(Alltoallv, Ialltoallv, COUNTS(in), COUNTS(out), comm);
    case BINE_ALLTOALLW:
        return invoke_with_types(call, comm);
    default:
        return CALL(Barrier, Ibarrier, comm);
    }
}

/* Stock's neighbourhood collectives send empty messages too, so they need every rank with an edge.
 */
static bool is_needed(const call_t *call)
{
    if (bine_collective_has_neighbors(call->collective)) {
        return 0 != call->receive.blocks || 0 != call->out_degree;
    }
    return (BINE_GATHERV != call->collective && BINE_SCATTERV != call->collective)
           || 0 != call->send.size || 0 != call->receive.size;
}

void call_make(call_t *call, MPI_Comm comm)
{
    call->rank = rank_in(comm);
    call->size = size_of(comm);
    call->root %= call->size;
    call->request = MPI_REQUEST_NULL;
    list_blocks(call, comm);
    lay_out(call, &call->send, true);
    lay_out(call, &call->receive, false);
    fill(call);
    if (0 != (call->habits & HABIT_SKIPS) && FORM_BLOCKING == call->form && !is_needed(call)) {
        return;
    }
    int error = (bine_collective_reduces(call->collective)         ? invoke_reduction
                 : bine_collective_has_neighbors(call->collective) ? invoke_with_neighbors
                 : bine_collective_has_root(call->collective)      ? invoke_with_root
                                                                   : invoke_among_all)(call, comm);
    call->is_active = FORM_NONBLOCKING == call->form;
    if (FORM_BLOCKING == call->form) {
        check(call, error);
    } else {
        EXPECT(MPI_SUCCESS == error);
    }
}

void call_start(call_t *call)
{
    call->turn++;
    fill(call);
    EXPECT(MPI_SUCCESS == MPI_Start(&call->request));
    call->is_active = true;
}

void call_wait(call_t *call, bool polls)
{
    int error = MPI_SUCCESS;
    for (int is_over = 0; polls && !is_over && MPI_SUCCESS == error;) {
        error = MPI_Test(&call->request, &is_over, MPI_STATUS_IGNORE);
    }
    check(call, polls ? error : MPI_Wait(&call->request, MPI_STATUS_IGNORE));
    call->is_active = false;
}

void call_free(call_t *call)
{
    if (MPI_REQUEST_NULL != call->request) {
        MPI_Request_free(&call->request);
    }
    free(call->send.ints);
    free(call->receive.ints);
}
