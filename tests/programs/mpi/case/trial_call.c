/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Turns a trial into the arguments of its MPI function. */

#include "mpi/case/trial.h"

#include "mpi/case/forms.h"
#include "mpi/expect.h"

#define CALL(...) CALL_FORM(c->form, request, __VA_ARGS__)

/* Each poll yields the core, so the other ranks get this many turns to run ahead. */
#define BARRIER_POLLS 20

typedef struct argument_t {
    void *address;
    int count;
    const int *counts;
    const int *displacements;
    MPI_Datatype datatype;
    typed_blocks_t typed;
} argument_t;

static void *address_of(const buffer_t *buffer)
{
    return pointer_to(buffer->origin + buffer->twin_distance);
}

/* What MPI must ignore is given values that fail if they are used. */
static argument_t argument_for(const buffer_t *buffer, bool in_place)
{
    if (0 == buffer->blocks) {
        return (argument_t){in_place ? MPI_IN_PLACE : NULL, -1, NULL, NULL, MPI_DATATYPE_NULL, {0}};
    }
    return (argument_t){address_of(buffer),    buffer->counts[0],       buffer->counts,
                        buffer->displacements, buffer->layout.datatype, buffer->typed};
}

/* These check all their arguments. Only a rank without any edges may leave its counts at 0. */
static argument_t argument_for_neighbours(const case_t *c, const buffer_t *buffer, bool has_edges)
{
    size_t size = buffer->layout.size;
    int count = 0 == size ? 1 : (int) ((size_t) c->count * type_size(c->type) / size);
    count = 0 == buffer->blocks ? count : buffer->counts[0];
    return (argument_t){address_of(buffer),    has_edges ? count : 0,   buffer->counts,
                        buffer->displacements, buffer->layout.datatype, buffer->typed};
}

static int call_neighbours(const trial_t *trial, MPI_Request *request)
{
    const case_t *c = trial->c;
    neighbours_t own = graph_neighbours(c->graph, c->comm, trial->rank);
    argument_t s = argument_for_neighbours(c, &trial->send, 0 != own.indegree + own.outdegree);
    argument_t r = argument_for_neighbours(c, &trial->recv, 0 != own.indegree + own.outdegree);
    switch (c->collective) {
    case BINE_NEIGHBOR_ALLGATHER:
        return CALL(Neighbor_allgather, Ineighbor_allgather, s.address, s.count, s.datatype,
                    r.address, r.count, r.datatype, trial->comm);
    case BINE_NEIGHBOR_ALLGATHERV:
        return CALL(Neighbor_allgatherv, Ineighbor_allgatherv, s.address, s.count, s.datatype,
                    r.address, r.counts, r.displacements, r.datatype, trial->comm);
    case BINE_NEIGHBOR_ALLTOALL:
        return CALL(Neighbor_alltoall, Ineighbor_alltoall, s.address, s.count, s.datatype,
                    r.address, r.count, r.datatype, trial->comm);
    case BINE_NEIGHBOR_ALLTOALLV:
        return CALL(Neighbor_alltoallv, Ineighbor_alltoallv, s.address, s.counts, s.displacements,
                    s.datatype, r.address, r.counts, r.displacements, r.datatype, trial->comm);
    default:
        return CALL(Neighbor_alltoallw, Ineighbor_alltoallw, s.address, s.typed.counts,
                    s.typed.addresses, s.typed.types, r.address, r.typed.counts, r.typed.addresses,
                    r.typed.types, trial->comm);
    }
}

static int call_function(const trial_t *trial, MPI_Request *request)
{
    const case_t *c = trial->c;
    argument_t s = argument_for(&trial->send, trial->send_in_place);
    argument_t r = argument_for(&trial->recv, trial->recv_in_place);

    /* A reduction describes both buffers as its input. */
    argument_t in = trial->send_in_place ? r : s;
    MPI_Op op = operation_handle(c->op);

    switch (c->collective) {
    case BINE_ALLGATHER:
        return CALL(Allgather, Iallgather, s.address, s.count, s.datatype, r.address, r.count,
                    r.datatype, c->comm);
    case BINE_ALLGATHERV:
        return CALL(Allgatherv, Iallgatherv, s.address, s.count, s.datatype, r.address, r.counts,
                    r.displacements, r.datatype, c->comm);
    case BINE_ALLREDUCE:
        return CALL(Allreduce, Iallreduce, s.address, r.address, in.count, in.datatype, op,
                    c->comm);
    case BINE_ALLTOALL:
        return CALL(Alltoall, Ialltoall, s.address, s.count, s.datatype, r.address, r.count,
                    r.datatype, c->comm);
    case BINE_ALLTOALLV:
        return CALL(Alltoallv, Ialltoallv, s.address, s.counts, s.displacements, s.datatype,
                    r.address, r.counts, r.displacements, r.datatype, c->comm);
    case BINE_ALLTOALLW:
        return CALL(Alltoallw, Ialltoallw, s.address, s.typed.counts, s.typed.displacements,
                    s.typed.types, r.address, r.typed.counts, r.typed.displacements, r.typed.types,
                    c->comm);
    case BINE_BARRIER:
        return CALL(Barrier, Ibarrier, c->comm);
    case BINE_BCAST:
        return CALL(Bcast, Ibcast, r.address, r.count, r.datatype, c->root, c->comm);
    case BINE_EXSCAN:
        return CALL(Exscan, Iexscan, s.address, r.address, in.count, in.datatype, op, c->comm);
    case BINE_GATHER:
        return CALL(Gather, Igather, s.address, s.count, s.datatype, r.address, r.count, r.datatype,
                    c->root, c->comm);
    case BINE_GATHERV:
        return CALL(Gatherv, Igatherv, s.address, s.count, s.datatype, r.address, r.counts,
                    r.displacements, r.datatype, c->root, c->comm);
    case BINE_REDUCE:
        return CALL(Reduce, Ireduce, s.address, r.address, in.count, in.datatype, op, c->root,
                    c->comm);
    case BINE_REDUCE_SCATTER:
        return CALL(Reduce_scatter, Ireduce_scatter, s.address, r.address, in.counts, in.datatype,
                    op, c->comm);
    case BINE_REDUCE_SCATTER_BLOCK:
        return CALL(Reduce_scatter_block, Ireduce_scatter_block, s.address, r.address, in.count,
                    in.datatype, op, c->comm);
    case BINE_SCAN:
        return CALL(Scan, Iscan, s.address, r.address, in.count, in.datatype, op, c->comm);
    case BINE_SCATTER:
        return CALL(Scatter, Iscatter, s.address, s.count, s.datatype, r.address, r.count,
                    r.datatype, c->root, c->comm);
    case BINE_SCATTERV:
        return CALL(Scatterv, Iscatterv, s.address, s.counts, s.displacements, s.datatype,
                    r.address, r.count, r.datatype, c->root, c->comm);
    default:
        return call_neighbours(trial, request);
    }
}

/* Takes part in the collective once. A persistent request has been made already. */
static int run_once(trial_t *trial, MPI_Request *request)
{
    form_t form = trial->c->form;
    buffer_update_twin(&trial->send, true);
    buffer_update_twin(&trial->recv, true);
    int error = FORM_PERSISTENT == form ? MPI_Start(request) : call_function(trial, request);
    if (MPI_SUCCESS == error && FORM_BLOCKING != form) {
        // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker)
        error = MPI_Wait(request, MPI_STATUS_IGNORE);
    }
    buffer_update_twin(&trial->send, false);
    buffer_update_twin(&trial->recv, false);
    return error;
}

/* The root comes last, after listening for ranks that say they have already left. */
static int run_barrier_once(trial_t *trial, MPI_Request *request)
{
    const case_t *c = trial->c;
    MPI_Comm world = MPI_COMM_WORLD;
    if (trial->rank != c->root) {
        int late = case_world_rank(c, c->root);
        MPI_Send(NULL, 0, MPI_BYTE, late, CASE_TAG_ENTERING, world);
        int error = run_once(trial, request);
        MPI_Send(&error, 1, MPI_INT, late, CASE_TAG_LEFT, world);
        return error;
    }

    int size = size_of(c->comm);
    for (int i = 1; i < size; ++i) {
        MPI_Recv(NULL, 0, MPI_BYTE, case_world_rank(c, (c->root + i) % size), CASE_TAG_ENTERING,
                 world, MPI_STATUS_IGNORE);
    }
    int early = 0;
    for (int poll = 0; poll < BARRIER_POLLS && !early; ++poll) {
        MPI_Iprobe(MPI_ANY_SOURCE, CASE_TAG_LEFT, world, &early, MPI_STATUS_IGNORE);
    }
    int error = run_once(trial, request);
    for (int i = 1; i < size; ++i) {
        int theirs = MPI_SUCCESS;
        MPI_Recv(&theirs, 1, MPI_INT, case_world_rank(c, (c->root + i) % size), CASE_TAG_LEFT,
                 world, MPI_STATUS_IGNORE);
        if (early && MPI_SUCCESS == theirs) {
            trial->problem = "a rank left the barrier before this one entered it";
        }
    }
    return error;
}

static int run_form(trial_t *trial, int (*run)(trial_t *trial, MPI_Request *request))
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (FORM_PERSISTENT != trial->c->form) {
        return run(trial, &request);
    }
    int error = call_function(trial, &request);
    if (MPI_SUCCESS != error) {
        return error;
    }
    for (uint32_t start = 0; start < CASE_STARTS && MPI_SUCCESS == error; ++start) {
        if (start > 0) {
            trial_renew(trial, start);
        }
        error = run(trial, &request);
    }
    /* Open MPI frees a request that completes with an error. */
    EXPECT(MPI_REQUEST_NULL == request || MPI_SUCCESS == MPI_Request_free(&request));
    return error;
}

int trial_call(trial_t *trial)
{
    return run_form(trial, BINE_BARRIER == trial->c->collective ? run_barrier_once : run_once);
}

int trial_call_alone(trial_t *trial)
{
    return run_form(trial, run_once);
}
