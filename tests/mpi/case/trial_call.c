/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Turns a trial into the arguments of its MPI function. */

#include "mpi/case/trial.h"

#include "mpi/expect.h"

enum {
    TAG_ENTERING = 1,
    TAG_LEFT,
};

/* Each poll yields the core, so the other ranks get this many turns to run ahead. */
#define BARRIER_POLLS 20

typedef struct argument_t {
    void *address;
    int count;
    const int *counts;
    const int *displacements;
    MPI_Datatype datatype;
} argument_t;

/* What MPI must ignore is given values that fail if they are used. */
static argument_t argument_for(const buffer_t *buffer, bool in_place)
{
    if (0 == buffer->blocks) {
        return (argument_t){in_place ? MPI_IN_PLACE : NULL, -1, NULL, NULL, MPI_DATATYPE_NULL};
    }
    return (argument_t){pointer_to(buffer->origin), buffer->counts[0], buffer->counts,
                        buffer->displacements, buffer->layout.datatype};
}

/* The root comes last, after listening for ranks that say they have already left. */
static int call_barrier(trial_t *trial)
{
    MPI_Comm comm = trial->c->comm;
    int late = trial->c->root;
    if (trial->rank != late) {
        MPI_Send(NULL, 0, MPI_BYTE, late, TAG_ENTERING, comm);
        int error = MPI_Barrier(comm);
        MPI_Send(&error, 1, MPI_INT, late, TAG_LEFT, comm);
        return error;
    }

    int size = size_of(comm);
    for (int i = 1; i < size; ++i) {
        MPI_Recv(NULL, 0, MPI_BYTE, (late + i) % size, TAG_ENTERING, comm, MPI_STATUS_IGNORE);
    }
    int early = 0;
    for (int poll = 0; poll < BARRIER_POLLS && !early; ++poll) {
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_LEFT, comm, &early, MPI_STATUS_IGNORE);
    }
    int error = MPI_Barrier(comm);
    for (int i = 1; i < size; ++i) {
        int theirs = MPI_SUCCESS;
        MPI_Recv(&theirs, 1, MPI_INT, (late + i) % size, TAG_LEFT, comm, MPI_STATUS_IGNORE);
        trial->left_barrier_early |= early && MPI_SUCCESS == theirs;
    }
    return error;
}

int trial_call(trial_t *trial)
{
    const case_t *c = trial->c;
    argument_t s = argument_for(&trial->send, trial->send_in_place);
    argument_t r = argument_for(&trial->recv, trial->recv_in_place);

    /* A reduction describes both buffers as its input. */
    argument_t in = trial->send_in_place ? r : s;
    MPI_Op op = operation_handle(c->op);

    switch (c->collective) {
    case BINE_ALLGATHER:
        return MPI_Allgather(s.address, s.count, s.datatype, r.address, r.count, r.datatype,
                             c->comm);
    case BINE_ALLGATHERV:
        return MPI_Allgatherv(s.address, s.count, s.datatype, r.address, r.counts, r.displacements,
                              r.datatype, c->comm);
    case BINE_ALLREDUCE:
        return MPI_Allreduce(s.address, r.address, in.count, in.datatype, op, c->comm);
    case BINE_ALLTOALL:
        return MPI_Alltoall(s.address, s.count, s.datatype, r.address, r.count, r.datatype,
                            c->comm);
    case BINE_ALLTOALLV:
        return MPI_Alltoallv(s.address, s.counts, s.displacements, s.datatype, r.address, r.counts,
                             r.displacements, r.datatype, c->comm);
    case BINE_BARRIER:
        return call_barrier(trial);
    case BINE_BCAST:
        return MPI_Bcast(r.address, r.count, r.datatype, c->root, c->comm);
    case BINE_GATHER:
        return MPI_Gather(s.address, s.count, s.datatype, r.address, r.count, r.datatype, c->root,
                          c->comm);
    case BINE_REDUCE:
        return MPI_Reduce(s.address, r.address, in.count, in.datatype, op, c->root, c->comm);
    case BINE_REDUCE_SCATTER:
        return MPI_Reduce_scatter(s.address, r.address, in.counts, in.datatype, op, c->comm);
    case BINE_REDUCE_SCATTER_BLOCK:
        return MPI_Reduce_scatter_block(s.address, r.address, in.count, in.datatype, op, c->comm);
    case BINE_SCATTER:
        return MPI_Scatter(s.address, s.count, s.datatype, r.address, r.count, r.datatype, c->root,
                           c->comm);
    case BINE_COLLECTIVE_COUNT:
        break;
    }
    return MPI_ERR_ARG;
}
