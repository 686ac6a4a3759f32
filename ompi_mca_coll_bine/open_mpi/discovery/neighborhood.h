/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Reads the edges of a communicator that has a topology. */

#ifndef BINE_OPEN_MPI_DISCOVERY_NEIGHBORHOOD_H
#define BINE_OPEN_MPI_DISCOVERY_NEIGHBORHOOD_H

#include "engine/calls/communicator.h"

/*
 * At the first neighbourhood collective, since a communicator has no topology yet when its module
 * is enabled. False if out of memory. The caller frees `comm->neighbors.ranks`.
 */
bool mca_coll_bine_read_neighbors(bine_comm_t *comm);

#endif
