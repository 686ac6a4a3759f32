/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds the topology of a communicator's ranks, and their indices in the node's shared memory.
 * MPI_COMM_WORLD's ranks exchange that once, and derived communicators compute theirs locally.
 */

#ifndef BINE_COMMON_DISCOVERY_DISCOVERY_H
#define BINE_COMMON_DISCOVERY_DISCOVERY_H

#include "common/discovery/node_memory.h"
#include "common/discovery/rank_map.h"

/* What is known of a communicator's ranks. It starts zeroed. */
typedef struct bine_discovery_t {
    bine_rank_map_t *map;
    bine_shm_access_t access;
    bool lacks_shared_memory;
    bine_node_memory_t memory; /* empty if the memory is inherited from another discovery */
} bine_discovery_t;

/*
 * Collective. `levels` is the set of levels at which the ranks' locations may differ. If memory
 * runs out on any rank, it fails on all.
 */
int bine_discovery_gather(bine_host_comm_t *comm, const bine_location_t *own, unsigned levels,
                          bine_discovery_t *found);

/* Collective, once the topology is known. `*failure` is as for bine_node_memory_create(). */
int bine_discovery_share_memory(bine_host_comm_t *comm, const bine_node_memory_settings_t *settings,
                                bine_discovery_t *found, int *failure);

/*
 * Both are local, and false if out of memory. The first is for a communicator that descends from
 * the world. The second is for one that has the same ranks as `source`.
 */
bool bine_discovery_derive(bine_host_comm_t *comm, const bine_discovery_t *world,
                           bine_discovery_t *found);
bool bine_discovery_share(bine_host_comm_t *comm, const bine_discovery_t *source,
                          bine_discovery_t *found);

void bine_discovery_free(bine_discovery_t *found);

#endif
