/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Where the ranks of a communicator are: ranks in nodes, and nodes in network groups. */

#ifndef BINE_PLAN_TOPOLOGY_H
#define BINE_PLAN_TOPOLOGY_H

/* Groups, and the nodes in a group, are in the order of their lowest ranks. */
typedef struct bine_topology_t {
    int size;
    int node_count;
    int group_count;
    int *ranks;       /* by group, then node, then rank */
    int *index_of;    /* by rank: its place in `ranks` */
    int *node_first;  /* where each node starts in `ranks`, then the end */
    int *group_first; /* where each group starts in `ranks`, then the end */
} bine_topology_t;

/*
 * Takes each rank's node and group, as numbers from 0 to size - 1. A node's ranks must be in one
 * group. The result is one allocation for the caller to free, or NULL if out of memory.
 */
bine_topology_t *bine_topology_create(int size, const int *node_of, const int *group_of);

/* Which of `count` consecutive clusters, starting at `first`, holds the place `index`. */
int bine_cluster_at(const int *first, int count, int index);

static inline int bine_topology_node_of(const bine_topology_t *topology, int rank)
{
    return bine_cluster_at(topology->node_first, topology->node_count, topology->index_of[rank]);
}

static inline int bine_topology_group_of(const bine_topology_t *topology, int rank)
{
    return bine_cluster_at(topology->group_first, topology->group_count, topology->index_of[rank]);
}

#endif
