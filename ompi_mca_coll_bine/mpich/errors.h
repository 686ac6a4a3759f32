/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Raises an error as the library would. A communicator that was never given an error handler seems
 * to have MPI_ERRORS_ARE_FATAL, but MPICH uses that of MPI_COMM_SELF or MPI_COMM_WORLD for it.
 */

#ifndef BINE_MPICH_ERRORS_H
#define BINE_MPICH_ERRORS_H

#include "engine/host.h"

/* Returns the error. */
int bine_mpich_raise(const bine_host_comm_t *comm, int error);

#endif
