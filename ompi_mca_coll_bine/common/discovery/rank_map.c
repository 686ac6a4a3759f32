/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/rank_map.h"

#include "core/plan/arithmetic.h"
#include "core/site/fingerprint.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 61

static bine_lock_t lock = BINE_UNLOCKED;
static bine_rank_map_t *derived[BUCKETS];

static uint64_t add_numbers(uint64_t fingerprint, const int *numbers, int count)
{
    for (int i = 0; NULL != numbers && i < count; ++i) {
        fingerprint = bine_fingerprint_add(fingerprint, (uint64_t) numbers[i]);
    }
    return fingerprint;
}

static void describe_topology(bine_rank_map_t *map, int rank)
{
    const bine_topology_t *topology = map->topology;
    map->fingerprint = add_numbers(0, topology->ranks, topology->size);
    for (int i = 0; i < BINE_LEVELS; ++i) {
        const bine_level_t *level = &topology->levels[i];
        if (bine_topology_divides(topology, i)) {
            map->levels |= 1U << i;
            map->fingerprint = add_numbers(bine_fingerprint_add(map->fingerprint, (uint64_t) i + 1),
                                           level->first, level->count + 1);
        }
    }
    const bine_level_t *nodes = &topology->levels[BINE_NODE];
    int node = bine_topology_cluster_of(topology, BINE_NODE, rank);
    int start = bine_cluster_start(nodes, node);
    map->node = (bine_team_t){.size = bine_cluster_size(nodes, node),
                              .me = bine_topology_index(topology, rank) - start,
                              .first = start,
                              .stride = 1,
                              .ranks = topology->ranks};
}

static bine_members_t *number_members(const bine_team_t *node)
{
    /* A cluster starts with its lowest rank. */
    int first = bine_team_rank(node, 0);
    int count = 0;
    for (int member = 0; member < node->size; ++member) {
        count = bine_max(count, bine_team_rank(node, member) - first + 1);
    }
    bine_members_t *members = malloc(sizeof(*members) + (size_t) count * sizeof(int));
    if (NULL == members) {
        return NULL;
    }
    *members = (bine_members_t){first, (unsigned) count};
    for (int index = 0; index < count; ++index) {
        members->of_rank[index] = BINE_NOBODY;
    }
    for (int member = 0; member < node->size; ++member) {
        members->of_rank[bine_team_rank(node, member) - first] = member;
    }
    return members;
}

static void destroy(bine_rank_map_t *map)
{
    free(map->topology);
    free(map->members);
    free(map);
}

bine_rank_map_t *bine_rank_map_create(bine_host_comm_t *comm, unsigned levels, const uint64_t *rows)
{
    bine_rank_map_t *map = calloc(1, sizeof(*map));
    if (NULL == map) {
        return NULL;
    }
    int size = bine_host_size(comm);
    map->references = 1;
    map->node = (bine_team_t){.size = size, .me = bine_host_rank(comm), .stride = 1};
    size_t width = (size_t) __builtin_popcount(levels);
    bool are_together =
        0 == width || 0 == memcmp(rows, rows + width, (size_t) (size - 1) * width * sizeof(*rows));
    map->topology = are_together ? NULL : bine_topology_create_from_rows(size, levels, rows);
    if (NULL != map->topology) {
        describe_topology(map, bine_host_rank(comm));
    }
    map->members = are_together || NULL != map->topology ? number_members(&map->node) : NULL;
    if (NULL == map->members) {
        destroy(map);
        return NULL;
    }
    return map;
}

/* The keys are the world's cluster numbers. Trying the previous rank's first saves a search. */
static bool list_keys(bine_host_comm_t *comm, const bine_rank_map_t *world, uint64_t *rows)
{
    int clusters[BINE_LEVELS] = {0};
    for (int rank = 0; rank < bine_host_size(comm); ++rank) {
        int world_rank = bine_world_rank_of(comm, rank);
        if (world_rank < 0) {
            return false;
        }
        for (unsigned rest = world->levels; 0 != rest; rest &= rest - 1) {
            const bine_level_t *level = &world->topology->levels[__builtin_ctz(rest)];
            int *cluster = &clusters[__builtin_ctz(rest)];
            int index = bine_topology_index(world->topology, world_rank);
            if (index < bine_cluster_start(level, *cluster)
                || index >= bine_cluster_start(level, *cluster + 1)) {
                *cluster = bine_level_cluster_at(level, index);
            }
            *rows++ = (uint64_t) *cluster;
        }
    }
    return true;
}

static bine_rank_map_t *derive(bine_host_comm_t *comm, const bine_rank_map_t *world)
{
    size_t keys = (size_t) bine_host_size(comm) * (size_t) __builtin_popcount(world->levels);
    uint64_t *rows = calloc(keys + 1, sizeof(*rows));
    bine_rank_map_t *map = NULL != rows && list_keys(comm, world, rows)
                               ? bine_rank_map_create(comm, world->levels, rows)
                               : NULL;
    free(rows);
    for (int member = 0; NULL != map && member < map->node.size; ++member) {
        int rank = bine_team_rank(&map->node, member);
        map->members->of_rank[rank - map->members->first] =
            bine_member_of(world->members, bine_world_rank_of(comm, rank));
    }
    return map;
}

static bine_rank_map_t **link_of(const bine_host_group_t *group)
{
    bine_rank_map_t **link = &derived[(uintptr_t) group % BUCKETS];
    while (NULL != *link && (*link)->group != group) {
        link = &(*link)->next;
    }
    return link;
}

bine_rank_map_t *bine_rank_map_derive(bine_host_comm_t *comm, bine_rank_map_t *world)
{
    assert(NULL != world);
    bine_host_group_t *group = bine_host_group(comm);
    bine_lock(&lock);
    bine_rank_map_t **link = NULL == group ? &world : link_of(group);
    if (NULL != *link) {
        (*link)->references++;
    } else if (NULL != (*link = derive(comm, world))) {
        (*link)->group = group;
        bine_host_retain_group(group);
    }
    bine_rank_map_t *map = *link;
    bine_unlock(&lock);
    return map;
}

bine_rank_map_t *bine_rank_map_retain(bine_rank_map_t *map)
{
    bine_lock(&lock);
    map->references++;
    bine_unlock(&lock);
    return map;
}

void bine_rank_map_release(bine_rank_map_t *map)
{
    bine_lock(&lock);
    bool is_unused = NULL != map && 0 == --map->references;
    if (is_unused && NULL != map->group) {
        *link_of(map->group) = map->next;
        bine_host_release_group(map->group);
    }
    bine_unlock(&lock);
    if (is_unused) {
        destroy(map);
    }
}
