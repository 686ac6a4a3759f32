/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the program can play. test_requests.py and test_progress_thread.py say what must hold. */

#ifndef TESTS_REQUESTS_SCENES_H
#define TESTS_REQUESTS_SCENES_H

#include "mpi/requests/call.h"

#define SCENES(apply)                                                                              \
    /* nonblocking.c */                                                                            \
    apply(starts_alone) apply(advances_elsewhere) apply(thousands) apply(beside_idup)              \
        apply(requests_beside_idup) apply(tags_come_round)                /* persistent.c */       \
        apply(any_start_order) apply(many_in_turn) apply(many_at_once)    /* objects.c */          \
        apply(outlives_objects) apply(leaks)                              /* errors.c */           \
        apply(error_in_request) apply(many_errors) apply(error_next_door) /* threads.c */          \
        apply(threads) apply(overlaps) apply(thread_sleeps) apply(idup_beside_thread)

#define DECLARE_SCENE(name) void name(void);
SCENES(DECLARE_SCENE)

static inline MPI_Comm duplicate_world(void)
{
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    WAITED_FOR(MPI_COMM_WORLD);
    WAITED_FOR(comm);
    return comm;
}

/* A signal between ranks of the world. */

static inline void tell(int rank)
{
    MPI_Send(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD);
}

static inline void hear(int rank)
{
    MPI_Recv(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

#endif
