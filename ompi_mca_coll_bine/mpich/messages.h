/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * All of bine's messages travel on one communicator of its own, which has the ranks of
 * MPI_COMM_WORLD. So they never meet the program's, and cost the library's few context ids nothing.
 * A message's tag holds both bine's context id of the program's communicator and the engine's tag:
 *
 *   tag = context id * bine_mpich_context_tags - the engine's tag, which is negative
 */

#ifndef BINE_MPICH_MESSAGES_H
#define BINE_MPICH_MESSAGES_H

#include "mpich/progress.h"

extern BINE_HIDDEN int bine_mpich_context_tags;

/* Calls bine_host_progress() until a request is complete, and frees it. Returns an error class. */
int bine_mpich_wait(MPI_Request *request, MPI_Status *status);

#endif
