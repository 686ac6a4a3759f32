/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The combined messages of a collective with edges, and who carries them. All that one rank has for
 * another is a pair. Short pairs that leave their cluster share a message, at the innermost level
 * where ranks share clusters.
 *
 *   0 --.                      .--> 4
 *   1 --+--> 1 ==========> 5 --+--> 5      1 and 5 carry from {0, 1, 2} to {4, 5, 6}
 *   2 --'                      '--> 6
 *
 * The members of a cluster take turns to carry for the other clusters. If those are too few to keep
 * all busy, each is cut into sections that get a message of their own. The root of a gatherv or a
 * scatterv carries for itself, and the first member for every other cluster.
 */

#ifndef BINE_CORE_COMPOSE_ROUTES_H
#define BINE_CORE_COMPOSE_ROUTES_H

#include "core/plan/call.h"

/* Ranks are named by their places in the topology. */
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
    int turn; /* the far cluster is this many after the next */
    int section;

    /* The route at hand. */
    bine_span_t near;
    bine_span_t far;
    int far_leader;
} bine_walk_t;

/* For a call that has a hierarchy. Only its ranks matter, not its own collective. */
bine_map_t bine_map_of(const bine_call_t *call, bine_collective_t collective);

static inline int bine_map_rank(const bine_map_t *map, int place)
{
    return bine_topology_rank(map->topology, place);
}

static inline bool bine_span_includes(bine_span_t span, int place)
{
    return span.first <= place && place < span.first + span.size;
}

static inline bine_walk_t bine_walk_of(const bine_map_t *map, bool is_outbound, int leader)
{
    return (bine_walk_t){.map = map, .is_outbound = is_outbound, .leader = leader};
}

/* False after the last. */
bool bine_walk_next(bine_walk_t *walk);

/* The far ranks of all of a leader's routes in one direction. */
size_t bine_count_far_ranks(const bine_map_t *map, bool is_outbound, int leader);

#endif
