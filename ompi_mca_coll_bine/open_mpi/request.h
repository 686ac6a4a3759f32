/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The MPI request of a nonblocking or persistent collective. */

#ifndef BINE_OPEN_MPI_REQUEST_H
#define BINE_OPEN_MPI_REQUEST_H

#include "engine/calls/communicator.h"

/*
 * Creates a request, and starts it if it is nonblocking. It retains the communicator, the types and
 * the op until it is freed. Returns BINE_HANDED_OVER if the module underneath must serve it.
 */
int mca_coll_bine_request(bine_comm_t *comm, const bine_arguments_t *arguments,
                          const bine_description_t *description, bine_form_t form,
                          ompi_request_t **handle);

/* Whether a nonblocking call may be one with which Open MPI makes a communicator. */
static inline bool mca_coll_bine_may_be_internal(const bine_arguments_t *arguments)
{
    return MPI_INT == arguments->receive.type && 1 == arguments->receive.count
           && (BINE_ALLREDUCE == arguments->collective
                   ? MPI_MAX == arguments->op || MPI_MIN == arguments->op
                   : BINE_BCAST == arguments->collective || BINE_REDUCE == arguments->collective);
}

void mca_coll_bine_close_requests(void);

#endif
