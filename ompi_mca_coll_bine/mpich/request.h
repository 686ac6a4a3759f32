/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The request of a nonblocking or persistent collective. The program gets a real request of the
 * library: a receive from the process itself, to which bine sends once the collective has ended. So
 * every test and wait works on it, with no help from bine. A generalised request could not be
 * persistent.
 */

#ifndef BINE_MPICH_REQUEST_H
#define BINE_MPICH_REQUEST_H

#include "engine/buffers/description.h"
#include "mpich/communicator.h"

/* False on a failure. */
bool bine_mpich_requests_open(void);
void bine_mpich_requests_close(void);

/*
 * Creates a request, and starts it if it is nonblocking. It keeps the communicator, the types and
 * the op alive. May return BINE_HANDED_OVER.
 */
int bine_mpich_request(bine_mpich_comm_t *own, const bine_arguments_t *arguments,
                       const bine_description_t *description, MPI_Request *handle);

/* MPI_Start and MPI_Request_free, on any request. */
int bine_mpich_start(MPI_Request *handle);
int bine_mpich_free_request(MPI_Request *handle);

/* Whether the program has any persistent request of bine's. */
bool bine_mpich_has_persistent_requests(void);

#endif
