/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What the ranks have found out about groups that do not descend from the world: those of sessions,
 * and those of several jobs. A later communicator of the same processes then needs one short
 * exchange, and no shared memory of its own. The group that was given up last is kept too.
 */

#ifndef BINE_OPEN_MPI_DISCOVERY_GROUP_CACHE_H
#define BINE_OPEN_MPI_DISCOVERY_GROUP_CACHE_H

#include "core/compose/model.h"
#include "open_mpi/discovery/discovery.h"
#include "core/select/constraints.h"

typedef struct bine_known_group_t {
    const bine_constraint_t *obstacle; /* why bine must serve no call, or NULL */
    bine_model_t model;
    bine_discovery_t found;
    uint64_t serial;      /* alike on the ranks that found this out together, and never 0 */
    uint64_t fingerprint; /* of the processes, in the order of their ranks */
    int references;
    struct bine_known_group_t *next;
} bine_known_group_t;

/* Collective. Holds `*group`, which is NULL unless all ranks have the same one. Draws a `*serial`.
 */
int bine_group_cache_find(ompi_communicator_t *comm, bine_known_group_t **group, uint64_t *serial);

/* Takes over one from malloc, which the caller then holds. */
void bine_group_cache_add(ompi_communicator_t *comm, uint64_t serial, bine_known_group_t *group);

/* `group` may be NULL. */
void bine_group_cache_release(bine_known_group_t *group);

/* Frees the group that nobody holds. */
void bine_group_cache_trim(void);

#endif
