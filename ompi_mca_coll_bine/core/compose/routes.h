/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The routes of a collective with edges: its combined messages, and the leaders at their ends. All
 * that one rank has for another is a pair. Short pairs that leave their cluster share a message, at
 * the innermost level where ranks share clusters.
 *
 *   0 --.                      .--> 4
 *   1 --+--> 1 ==========> 5 --+--> 5      1 and 5 lead the route from {0, 1, 2} to {4, 5, 6}
 *   2 --'                      '--> 6
 *
 * The members of a cluster take turns to lead the routes to the other clusters. If those are too
 * few to keep all busy, each is cut into sections that get a message of their own. In a gatherv or
 * a scatterv, the root leads only itself, and every other cluster is led by its first member.
 */

#ifndef BINE_CORE_COMPOSE_ROUTES_H
#define BINE_CORE_COMPOSE_ROUTES_H

#include "core/plan/call.h"

/* Consecutive ranks, named by their indices in the topology. */
typedef struct bine_span_t {
    int first;
    int size;
} bine_span_t;

/* The clusters, as one rank sees them. */
typedef struct bine_map_t {
    bine_collective_t collective;
    const bine_topology_t *topology;
    const bine_level_t *level;
    int cluster;
    int me;
    int root;         /* or BINE_NOBODY */
    bine_span_t team; /* those that this rank shares leaders with */
} bine_map_t;

/* Goes through the routes of one leader of the team, in one direction. */
typedef struct bine_walk_t {
    const bine_map_t *map;
    bool is_outbound;
    int leader;
    int turn; /* counts the other clusters, starting with the one after this rank's */
    int section;

    /* The route at hand. */
    bine_span_t near;
    bine_span_t far;
    int far_leader;
} bine_walk_t;

/* The call must have a hierarchy. `collective` is used instead of the call's own. */
bine_map_t bine_map_of(const bine_call_t *call, bine_collective_t collective);

static inline int bine_map_rank(const bine_map_t *map, int index)
{
    return bine_topology_rank(map->topology, index);
}

static inline bool bine_span_includes(bine_span_t span, int index)
{
    return span.first <= index && index < span.first + span.size;
}

static inline bine_walk_t bine_walk_of(const bine_map_t *map, bool is_outbound, int leader)
{
    return (bine_walk_t){.map = map, .is_outbound = is_outbound, .leader = leader};
}

/* Moves to the next route. False if there is none. */
bool bine_walk_next(bine_walk_t *walk);

/* The number of ranks at the far ends of a leader's routes in one direction. */
size_t bine_count_far_ranks(const bine_map_t *map, bool is_outbound, int leader);

#endif
