/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A nonblocking or persistent collective on ints, with data that tell it from every other. */

#ifndef TESTS_REQUESTS_CALL_H
#define TESTS_REQUESTS_CALL_H

#include "mpi/expect.h"

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#    include <mpi-ext.h>
#    define INIT(name) MPIX_##name##_init
#else
#    define INIT(name) MPI_##name##_init
#endif

/* A wait for a persistent request or a communicator runs no instrumented code; see sanitizer.h. */
#ifdef __SANITIZE_THREAD__
#    include <sanitizer/tsan_interface.h>
#    define WAITED_FOR(handle) __tsan_acquire(handle)
#else
#    define WAITED_FOR(handle) (void) (handle)
#endif

/* Ints in a block: for a slot, for cells, and for an offer or the PML's rendezvous. */
#define SHORT 2
#define MEDIUM 1500
#define LONG 80000

typedef enum kind_t {
    ALLREDUCE,
    BCAST,
    REDUCE,
    ALLGATHER,
    ALLTOALL,
    REDUCE_SCATTER_BLOCK,
    GATHER,
    SCATTER,
    BARRIER,
    KINDS
} kind_t;

typedef struct call_t {
    kind_t kind;
    int count;
    int key; /* of the data */
    int root;
    int rank;
    int size;
    int *input;
    int *output;
    MPI_Request request;
} call_t;

/* The key also chooses the root. */
call_t call_start(kind_t kind, int count, int key, MPI_Comm comm);
call_t call_init(kind_t kind, int count, int key, MPI_Comm comm);

/* Gives a persistent call other data. */
void call_refill(call_t *call);

/* What the output must hold at an index, if the call writes there. */
int call_expected(const call_t *call, int index);

/* Waits, and checks the output. */
void call_wait(call_t *call);
void call_free(call_t *call);

static inline void call_finish(call_t *call)
{
    call_wait(call);
    call_free(call);
}

/* The numbers below `count`, in an order that depends on the seed. The caller frees them. */
int *shuffled(int count, int seed);

#endif
