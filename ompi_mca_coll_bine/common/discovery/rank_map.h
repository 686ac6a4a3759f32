/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Where the ranks of a group are: their topology, and their indices in the node's shared memory.
 * The communicators of one group, such as duplicates, share one map.
 */

#ifndef BINE_COMMON_DISCOVERY_RANK_MAP_H
#define BINE_COMMON_DISCOVERY_RANK_MAP_H

#include "common/host.h"
#include "core/plan/team.h"
#include "core/plan/topology.h"
#include "engine/run/route.h"

typedef struct bine_rank_map_t {
    bine_topology_t *topology; /* NULL for one node without levels */
    unsigned levels;           /* a bit for each level that divides the ranks */
    uint64_t fingerprint;
    bine_team_t node; /* the ranks in this node */
    bine_members_t *members;

    bine_host_group_t *group; /* the key under which a derived map is cached, or NULL */
    int references;
    struct bine_rank_map_t *next;
} bine_rank_map_t;

/* Takes rows as bine_topology_create_from_rows() does. Returns NULL if out of memory. */
bine_rank_map_t *bine_rank_map_create(bine_host_comm_t *comm, unsigned levels,
                                      const uint64_t *rows);

/* Derives a map from the world's. NULL if out of memory, or if a rank is of another job. */
bine_rank_map_t *bine_rank_map_derive(bine_host_comm_t *comm, bine_rank_map_t *world);

bine_rank_map_t *bine_rank_map_retain(bine_rank_map_t *map);
void bine_rank_map_release(bine_rank_map_t *map);

#endif
