/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/routes.h"

#include "core/compose/hierarchy.h"
#include "core/plan/arithmetic.h"

/* With a root, a route costs two messages (survey and data), so smaller clusters gain nothing. */
#define LEAST_ROOTED_MEMBERS 3

static bine_span_t cluster_at(const bine_map_t *map, int cluster)
{
    return (bine_span_t){map->level->first[cluster], bine_cluster_size(map->level, cluster)};
}

bine_map_t bine_map_of(const bine_call_t *call, bine_collective_t collective)
{
    const bine_topology_t *topology = call->topology;
    int level = bine_shared_level(call);
    bine_map_t map = {.collective = collective,
                      .topology = topology,
                      .level = &topology->levels[level],
                      .cluster = bine_topology_cluster_of(topology, level, call->rank),
                      .me = bine_topology_index(topology, call->rank),
                      .root = bine_collective_has_root(collective)
                                  ? bine_topology_index(topology, call->root)
                                  : BINE_NOBODY};
    map.team = cluster_at(&map, map.cluster);
    if (bine_span_includes(map.team, map.root)) {
        map.team = (bine_span_t){map.me, 1};
    }
    return map;
}

/* A section has a member for each other cluster, if it can. The last one takes the rest. */
static int count_sections(const bine_map_t *map, bine_span_t cluster)
{
    return bine_max(cluster.size / (map->level->count - 1), 1);
}

static bine_span_t section_at(const bine_map_t *map, bine_span_t cluster, int section)
{
    int others = map->level->count - 1;
    bool is_last = section == count_sections(map, cluster) - 1;
    return (bine_span_t){cluster.first + section * others,
                         is_last ? cluster.size - section * others : others};
}

/* These three describe the route with another cluster, and return its leader in the team. */

static int outbound_route(bine_walk_t *walk, bine_span_t target)
{
    const bine_map_t *map = walk->map;
    walk->near = map->team;
    walk->far = section_at(map, target, walk->section);
    walk->far_leader = walk->far.first + walk->turn % walk->far.size;
    int number = walk->turn * count_sections(map, target) + walk->section;
    return map->team.first + number % map->team.size;
}

static int inbound_route(bine_walk_t *walk, bine_span_t source)
{
    const bine_map_t *map = walk->map;
    int others = map->level->count - 1;
    int sections = count_sections(map, map->team);
    int section = bine_min((walk->leader - map->team.first) / others, sections - 1);
    int sources_turn = others - 1 - walk->turn;
    walk->near = section_at(map, map->team, section);
    walk->far = source;
    walk->far_leader = source.first + (sources_turn * sections + section) % source.size;
    return walk->near.first + sources_turn % walk->near.size;
}

static int rooted_route(bine_walk_t *walk, bine_span_t other)
{
    const bine_map_t *map = walk->map;
    bool is_at_root = walk->is_outbound == (BINE_SCATTERV == map->collective);
    walk->near = map->team;
    walk->far = is_at_root ? other : (bine_span_t){map->root, 1};
    walk->far_leader = walk->far.first;
    bool exists = is_at_root ? map->me == map->root : bine_span_includes(other, map->root);
    return exists && (is_at_root ? other : map->team).size >= LEAST_ROOTED_MEMBERS ? map->team.first
                                                                                   : BINE_NOBODY;
}

bool bine_walk_next(bine_walk_t *walk)
{
    const bine_map_t *map = walk->map;
    bool is_rooted = BINE_NOBODY != map->root;
    while (walk->turn < map->level->count - 1) {
        bine_span_t other = cluster_at(map, (map->cluster + 1 + walk->turn) % map->level->count);
        int leader = is_rooted           ? rooted_route(walk, other)
                     : walk->is_outbound ? outbound_route(walk, other)
                                         : inbound_route(walk, other);
        if (is_rooted || !walk->is_outbound || ++walk->section == count_sections(map, other)) {
            walk->section = 0;
            walk->turn++;
        }
        if (leader == walk->leader) {
            return true;
        }
    }
    return false;
}

size_t bine_count_far_ranks(const bine_map_t *map, bool is_outbound, int leader)
{
    size_t count = 0;
    for (bine_walk_t walk = bine_walk_of(map, is_outbound, leader); bine_walk_next(&walk);) {
        count += (size_t) walk.far.size;
    }
    return count;
}
