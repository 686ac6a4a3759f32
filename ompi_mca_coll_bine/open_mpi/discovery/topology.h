/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds where a communicator's ranks are, and whether bine can serve it at all. MPI_COMM_WORLD's
 * ranks exchange their locations in MPI_Init, and derived communicators need no messages. Any other
 * communicator, such as one from a session, does the exchange at its first call that may wait.
 */

#ifndef BINE_OPEN_MPI_DISCOVERY_TOPOLOGY_H
#define BINE_OPEN_MPI_DISCOVERY_TOPOLOGY_H

#include "engine/calls/communicator.h"
#include "open_mpi/discovery/group_cache.h"

/* A module's part of the result. It starts zeroed. */
typedef struct mca_coll_bine_topology_t {
    const bine_constraint_t *obstacle; /* why bine must serve no call, or NULL */
    bine_discovery_t found;
    bine_known_group_t *group; /* the retained cache entry behind `found`, or NULL */
    bine_grid_t grid;
} mca_coll_bine_topology_t;

/* Call it after all modules are freed. */
void mca_coll_bine_forget_world(void);

/* Collective, in MPI_Init. Stops the job if it fails. */
void mca_coll_bine_discover_world(void);

/* What mca_coll_bine_discover_world() has found, or NULL if it has not run. */
const bine_census_t *mca_coll_bine_world(void);

/* When a module is enabled: does all that needs no other rank. False if out of memory. */
bool mca_coll_bine_open_topology(mca_coll_bine_topology_t *topology, bine_comm_t *comm);
void mca_coll_bine_close_topology(mca_coll_bine_topology_t *topology);

/* The lazy part of the initialisation, which bine_host_prepare() calls before a collective. */
int mca_coll_bine_complete_topology(mca_coll_bine_topology_t *topology, bine_comm_t *comm,
                                    bine_collective_t collective, bine_form_t form,
                                    const bine_constraint_t **obstacle);

#endif
