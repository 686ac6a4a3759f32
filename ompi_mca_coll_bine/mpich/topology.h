/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Reads a communicator's Cartesian or graph topology. */

#ifndef BINE_MPICH_TOPOLOGY_H
#define BINE_MPICH_TOPOLOGY_H

#include "engine/calls/communicator.h"

void bine_mpich_read_degrees(MPI_Comm handle, bine_host_comm_t *comm);

/* False if out of memory. The caller frees `comm->neighbors.ranks`. */
bool bine_mpich_read_neighbors(bine_comm_t *comm);

#endif
