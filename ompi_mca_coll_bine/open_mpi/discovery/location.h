/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* This process's place: in its node, and in the groups of the first source that knows them. */

#ifndef BINE_OPEN_MPI_DISCOVERY_LOCATION_H
#define BINE_OPEN_MPI_DISCOVERY_LOCATION_H

#include "open_mpi/discovery/discovery.h"

/* A bad topology file is noted as a mistake. */
bine_location_t mca_coll_bine_find_location(void);

/* After that: where the group came from, or NULL. */
const char *mca_coll_bine_group_source(void);

#endif
