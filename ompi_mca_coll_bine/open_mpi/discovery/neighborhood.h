/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Reads a rank's neighbours from a communicator's Cartesian or graph topology. */

#ifndef BINE_OPEN_MPI_DISCOVERY_NEIGHBORHOOD_H
#define BINE_OPEN_MPI_DISCOVERY_NEIGHBORHOOD_H

#include "engine/calls/communicator.h"

/*
 * Call it at the first neighbourhood collective: a communicator has no MPI topology yet when its
 * module is enabled. False if out of memory. The caller frees `comm->neighbors.ranks`.
 */
bool mca_coll_bine_read_neighbors(bine_comm_t *comm);

#endif
