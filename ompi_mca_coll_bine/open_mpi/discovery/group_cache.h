/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Caches the topologies of groups that do not derive from MPI_COMM_WORLD: those of sessions, and
 * those of several jobs. A later communicator of the same processes then needs one short exchange,
 * and no shared memory of its own. The most recently released group stays cached too.
 */

#ifndef BINE_OPEN_MPI_DISCOVERY_GROUP_CACHE_H
#define BINE_OPEN_MPI_DISCOVERY_GROUP_CACHE_H

#include "common/discovery/census.h"

typedef struct bine_known_group_t {
    bine_census_t census;
    uint64_t serial;      /* equal on the ranks that made this entry together; never 0 */
    uint64_t fingerprint; /* of the processes, in the order of their ranks */
    int references;
    struct bine_known_group_t *next;
} bine_known_group_t;

/*
 * Collective. Retains the cached `*group` if all ranks have the same one, and otherwise sets it to
 * NULL. `*serial` gets a number, equal on all ranks, for a new entry.
 */
int bine_group_cache_find(ompi_communicator_t *comm, bine_known_group_t **group, uint64_t *serial);

/* Takes ownership of a group from malloc(). The caller keeps one reference to it. */
void bine_group_cache_add(ompi_communicator_t *comm, uint64_t serial, bine_known_group_t *group);

/* `group` may be NULL. */
void bine_group_cache_release(bine_known_group_t *group);

/* Frees the group that was kept after its last release, if there is one. */
void bine_group_cache_trim(void);

#endif
