/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/errors.h"

#include "mpich/communicator.h"

static bool has_handler(const bine_host_comm_t *comm)
{
    MPI_Errhandler handler = MPI_ERRORS_ARE_FATAL;
    if (MPI_COMM_NULL == comm->handle) {
        return false;
    }
    bine_pmpi.Comm_get_errhandler(comm->handle, &handler);
    bool is_fatal = MPI_ERRORS_ARE_FATAL == handler;
    bine_pmpi.Errhandler_free(&handler);
    return !is_fatal || comm->was_made_fatal;
}

int bine_mpich_raise(const bine_host_comm_t *comm, int error)
{
    const bine_mpich_comm_t *self = bine_mpich_find(MPI_COMM_SELF);
    bine_pmpi.Comm_call_errhandler(has_handler(comm)                          ? comm->handle
                                   : NULL != self && has_handler(&self->host) ? MPI_COMM_SELF
                                                                              : MPI_COMM_WORLD,
                                   error);
    return error;
}

BINE_STAND_IN_TWICE(Comm_set_errhandler, (bine_word_t comm, bine_word_t handler), (comm, handler))
{
    bine_mpich_comm_t *own = bine_mpich_find(comm);
    if (NULL != own) {
        own->host.was_made_fatal = MPI_ERRORS_ARE_FATAL == (MPI_Errhandler) handler;
    }
    return BINE_ORIGINAL(Comm_set_errhandler)(comm, handler);
}
