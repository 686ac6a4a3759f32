/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Where the ranks of a communicator are, as a list of levels. Each level cuts the ranks into
 * clusters, and each cluster lies inside one of the next level. A level that a machine lacks has
 * the clusters of the next, and takes no memory.
 */

#ifndef BINE_CORE_PLAN_TOPOLOGY_H
#define BINE_CORE_PLAN_TOPOLOGY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BINE_NETWORK_LEVELS 16

/* The levels, innermost first. */
enum {
    BINE_CACHE,
    BINE_DOMAIN, /* NUMA */
    BINE_SOCKET,
    BINE_NODE,
    BINE_GROUP, /* the smallest network groups; larger ones follow */
    BINE_LEVELS = BINE_GROUP + BINE_NETWORK_LEVELS
};

/* Ranks share a cluster if their keys are equal at its level and at all levels outside it. */
typedef struct bine_location_t {
    uint64_t keys[BINE_LEVELS];
} bine_location_t;

/* The members of a cluster are the clusters of the level inside it, or ranks. */
typedef struct bine_level_t {
    int count;        /* of clusters */
    const int *first; /* each cluster's first index, then the end; NULL if each has one rank */
    /* These are set only for a level that has fewer clusters than the one inside it. */
    const int *first_member;
    int most_members;
    int most_ranks;
} bine_level_t;

/*
 * A rank's index is its position when the ranks are sorted cluster by cluster. At each level,
 * clusters go in the order of their lowest ranks.
 */
typedef struct bine_topology_t {
    int size;
    const int *ranks; /* by index. Both are NULL if every rank is its own index */
    const int *index_of;
    bine_level_t levels[BINE_LEVELS + 1]; /* the last is one cluster */
} bine_topology_t;

/*
 * Each rank has a row of keys, one for each level in the set `levels`, innermost first. Returns one
 * allocation for the caller to free, or NULL if out of memory. The time is linear in the keys.
 */
bine_topology_t *bine_topology_create_from_rows(int size, unsigned levels, const uint64_t *rows);

static inline bine_topology_t *bine_topology_create(int size, const bine_location_t *locations)
{
    return bine_topology_create_from_rows(size, (1U << BINE_LEVELS) - 1,
                                          (const uint64_t *) locations);
}

/* A level's name is a plural, such as "sockets", "groups", or "groups2" for the next larger. */
#define BINE_LEVEL_NAME_BYTES 20
const char *bine_level_name(int level, char name[BINE_LEVEL_NAME_BYTES]);

/* Reports show nodes, groups, and any other level that divides ranks. The topology may be NULL. */
bool bine_level_is_shown(const bine_topology_t *topology, int level);

/* The number of the cluster that contains an index. */
int bine_level_cluster_at(const bine_level_t *level, int index);

static inline int bine_topology_rank(const bine_topology_t *topology, int index)
{
    return NULL == topology->ranks ? index : topology->ranks[index];
}

static inline int bine_topology_index(const bine_topology_t *topology, int rank)
{
    return NULL == topology->ranks ? rank : topology->index_of[rank];
}

static inline int bine_topology_cluster_of(const bine_topology_t *topology, int level, int rank)
{
    return bine_level_cluster_at(&topology->levels[level], bine_topology_index(topology, rank));
}

static inline int bine_cluster_start(const bine_level_t *level, int cluster)
{
    return NULL == level->first ? cluster : level->first[cluster];
}

static inline int bine_cluster_size(const bine_level_t *level, int cluster)
{
    return bine_cluster_start(level, cluster + 1) - bine_cluster_start(level, cluster);
}

/* Whether a level has more clusters than the next one out. */
static inline bool bine_topology_divides(const bine_topology_t *topology, int level)
{
    return topology->levels[level].count > topology->levels[level + 1].count;
}

#endif
