/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/arrival.h"

#include "plan/arithmetic.h"
#include "runtime/compiled.h"

/* A push is one message, and transports are not all safe past 2^31 bytes. */
#define LONGEST_PUSH_BYTES (1024 * BINE_MIB)

/* A member talks only to the root and to its neighbours round the circle of members. */
typedef struct seat_t {
    int size;
    int place;
    int previous;
    int next;
} seat_t;

/* Says that the whole vector follows from the root, in one message. */
static const seat_t pushed = {0};

typedef struct context_t {
    bine_workspace_t *workspace;
    const bine_algorithm_t *algorithm;
    const bine_arguments_t *arguments;
    int tag;
    int *ranks; /* by place in the batch */
    bine_binding_t batch;
} context_t;

typedef struct absentee_t {
    ompi_request_t *notice;
    int rank;
} absentee_t;

/* What the root is waiting for. */
typedef struct roll_t {
    absentee_t *absent;
    int absent_count;
    int pushed_count; /* the first so many of the absent need no batch */
    ompi_request_t *sends[2];
    int send_count;
} roll_t;

static int run_batch(context_t *context, int size, int place)
{
    context->batch.call.size = size;
    context->batch.call.rank = place;
    /* The negative number keeps a batch apart from a whole call of the same shape. */
    bine_entry_t *entry =
        bine_cache_find(&context->workspace->cache, &context->batch, -context->algorithm->number);
    if (NULL == entry) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    entry->decision = (bine_decision_t){.algorithm = context->algorithm};
    entry->is_decided = true;
    return bine_run_compiled(context->workspace, entry, context->arguments, &context->batch);
}

static int place_before(int place, int size)
{
    return 1 == place ? size - 1 : place - 1;
}

static int place_after(int place, int size)
{
    return size - 1 == place ? 1 : place + 1;
}

static int run_as_member(context_t *context)
{
    ompi_communicator_t *comm = context->arguments->comm;
    int root = context->arguments->root;
    seat_t seat;
    int error =
        MCA_PML_CALL(send(NULL, 0, MPI_BYTE, root, context->tag, MCA_PML_BASE_SEND_STANDARD, comm));
    if (OMPI_SUCCESS == error) {
        error = MCA_PML_CALL(
            recv(&seat, sizeof(seat), MPI_BYTE, root, context->tag, comm, MPI_STATUS_IGNORE));
    }
    if (OMPI_SUCCESS != error) {
        return error;
    }
    if (pushed.size == seat.size) {
        return MCA_PML_CALL(recv(context->batch.output, bine_call_bytes(&context->batch.call),
                                 MPI_BYTE, root, context->tag, comm, MPI_STATUS_IGNORE));
    }
    /* What a failed call left unreceived may arrive in place of a seat. */
    if (seat.place < 1 || seat.place >= seat.size || seat.size > ompi_comm_size(comm)) {
        return MPI_ERR_OTHER;
    }
    context->ranks[place_before(seat.place, seat.size)] = seat.previous;
    context->ranks[place_after(seat.place, seat.size)] = seat.next;
    return run_batch(context, seat.size, seat.place);
}

static int expect_notices(const context_t *context, roll_t *roll)
{
    ompi_communicator_t *comm = context->arguments->comm;
    int size = ompi_comm_size(comm);
    for (; roll->absent_count < size - 1; ++roll->absent_count) {
        absentee_t *absentee = &roll->absent[roll->absent_count];
        absentee->rank = (context->arguments->root + 1 + roll->absent_count) % size;
        int error = MCA_PML_CALL(
            irecv(NULL, 0, MPI_BYTE, absentee->rank, context->tag, comm, &absentee->notice));
        if (OMPI_SUCCESS != error) {
            return error;
        }
    }
    return OMPI_SUCCESS;
}

/* Lists those who have arrived and are yet to be served after the root, and counts them all. */
static int call_roll(context_t *context, roll_t *roll, int *size)
{
    int error = OMPI_SUCCESS;
    int pushed_count = roll->pushed_count;
    int kept = 0;
    *size = 1;
    for (int i = 0; i < roll->absent_count; ++i) {
        absentee_t *absentee = &roll->absent[i];
        if (OMPI_SUCCESS != error || !bine_request_is_over(absentee->notice)) {
            roll->absent[kept++] = *absentee;
            continue;
        }
        error = bine_request_retire(&absentee->notice);
        if (i < pushed_count) {
            roll->pushed_count--;
        } else {
            context->ranks[(*size)++] = absentee->rank;
        }
    }
    roll->absent_count = kept;

    while (OMPI_SUCCESS == error && 0 != roll->send_count
           && bine_request_is_over(roll->sends[roll->send_count - 1])) {
        error = bine_request_retire(&roll->sends[--roll->send_count]);
    }
    return error;
}

static int serve_batch(context_t *context, int size)
{
    const int *ranks = context->ranks;
    for (int place = 1; place < size; ++place) {
        seat_t seat = {size, place, ranks[place_before(place, size)],
                       ranks[place_after(place, size)]};
        int error = MCA_PML_CALL(send(&seat, sizeof(seat), MPI_BYTE, ranks[place], context->tag,
                                      MCA_PML_BASE_SEND_STANDARD, context->arguments->comm));
        if (OMPI_SUCCESS != error) {
            return error;
        }
    }
    int error = run_batch(context, size, 0);
    /* A reduce adds each later batch to the result so far. */
    context->batch.layout.in_place = true;
    return error;
}

static int start_send(const context_t *context, roll_t *roll, const void *data, size_t bytes,
                      int rank)
{
    int error =
        MCA_PML_CALL(isend(data, bytes, MPI_BYTE, rank, context->tag, MCA_PML_BASE_SEND_STANDARD,
                           context->arguments->comm, &roll->sends[roll->send_count]));
    roll->send_count += OMPI_SUCCESS == error;
    return error;
}

/* Never blocks, or a late rank would hold up all who arrive before it. One is under way at most. */
static int push_if_idle(const context_t *context, roll_t *roll)
{
    size_t bytes = bine_call_bytes(&context->batch.call);
    if (0 == (context->algorithm->tags & BINE_TAG_PUSH) || bytes > LONGEST_PUSH_BYTES
        || 0 != roll->send_count || roll->pushed_count == roll->absent_count) {
        return OMPI_SUCCESS;
    }
    int rank = roll->absent[roll->pushed_count++].rank;
    int error = start_send(context, roll, &pushed, sizeof(pushed), rank);
    return OMPI_SUCCESS == error ? start_send(context, roll, context->batch.output, bytes, rank)
                                 : error;
}

/* As in the executor, receives are cancelled and sends are left for the PML to free. */
static void abandon(context_t *context, roll_t *roll)
{
    for (int i = 0; i < roll->absent_count; ++i) {
        ompi_request_cancel(roll->absent[i].notice);
        ompi_request_wait_completion(roll->absent[i].notice);
        ompi_request_free(&roll->absent[i].notice);
    }
    for (int i = 0; i < roll->send_count; ++i) {
        if (OMPI_SUCCESS != bine_fault_of(context->arguments->comm)) {
            ompi_request_wait_completion(roll->sends[i]);
        }
        context->workspace->executor.is_lent |= !REQUEST_COMPLETE(roll->sends[i]);
        ompi_request_free(&roll->sends[i]);
    }
}

static int run_as_root(context_t *context, absentee_t *absent)
{
    roll_t roll = {.absent = absent};
    int error = expect_notices(context, &roll);
    while (OMPI_SUCCESS == error && (0 != roll.absent_count || 0 != roll.send_count)) {
        int size = 0;
        opal_progress();
        error = call_roll(context, &roll, &size);
        if (OMPI_SUCCESS == error) {
            error = size > 1 ? serve_batch(context, size) : push_if_idle(context, &roll);
        }
    }
    if (OMPI_SUCCESS != error) {
        abandon(context, &roll);
    }
    return error;
}

int bine_arrival_run(bine_workspace_t *workspace, const bine_algorithm_t *algorithm,
                     const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    const bine_call_t *call = &binding->call;
    size_t size = (size_t) call->size;
    if (!bine_memory_reserve(&workspace->arrivals, size * (sizeof(absentee_t) + sizeof(int)))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    absentee_t *absent = workspace->arrivals.start;
    context_t context = {.workspace = workspace,
                         .algorithm = algorithm,
                         .arguments = arguments,
                         .tag = BINE_BCAST == call->collective ? MCA_COLL_BASE_TAG_BCAST
                                                               : MCA_COLL_BASE_TAG_REDUCE,
                         .ranks = (int *) (absent + size),
                         .batch = *binding};
    context.ranks[0] = call->root;
    context.batch.ranks = context.ranks;
    context.batch.call.root = 0;
    context.batch.call.topology = NULL;
    context.batch.call.grid = NULL;
    context.batch.call.surroundings = 0;

    if (1 == size) {
        return run_batch(&context, 1, 0);
    }
    return call->rank == call->root ? run_as_root(&context, absent) : run_as_member(&context);
}
