/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Finds the nodes and groups of a communicator's ranks. */

#ifndef BINE_RUNTIME_DISCOVERY_H
#define BINE_RUNTIME_DISCOVERY_H

#include "plan/topology.h"
#include "runtime/compat.h"

/* Ranks with equal keys are together. Equal nodes imply equal groups. */
typedef struct bine_place_t {
    uint64_t node;
    uint64_t group;
} bine_place_t;

/* Starts zeroed, as one node. */
typedef struct bine_discovery_t {
    bine_topology_t *topology; /* NULL for one node */
    uint64_t fingerprint;
    bool is_borrowed;
} bine_discovery_t;

/* Collective. If memory runs out on any rank, it fails on all. */
int bine_discovery_gather(ompi_communicator_t *comm, bine_place_t own, bine_discovery_t *found);

/*
 * Keeps what was found, if the communicator has the ranks of MPI_COMM_WORLD in their order.
 * Later communicators within the job then need no messages.
 *
 * Their ranks agree on that without asking. No rank leaves an exchange before all have entered it,
 * so if one rank remembers the world, each of the others does by the time it starts another
 * collective. That fails if threads can call MPI at once, or if a fault can end the exchange on
 * some ranks only: call this only if neither can happen on any rank.
 */
void bine_discovery_remember(ompi_communicator_t *comm, bine_discovery_t *found);

bool bine_discovery_can_recall(ompi_communicator_t *comm);
int bine_discovery_recall(ompi_communicator_t *comm, bine_discovery_t *found);
void bine_discovery_forget(void);

void bine_discovery_free(bine_discovery_t *found);

#endif
