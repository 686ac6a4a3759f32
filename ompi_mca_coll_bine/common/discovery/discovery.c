/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/discovery.h"

#include "engine/run/route.h"
#include "common/discovery/exchange.h"

#include <stdlib.h>
#include <string.h>

static bool adopt(bine_discovery_t *found, bine_rank_map_t *map)
{
    found->map = map;
    found->access.member_count = NULL == map ? 0 : map->node.size;
    found->access.members = NULL == map ? NULL : map->members;
    return NULL != map;
}

static int gather_rows(bine_host_comm_t *comm, const bine_location_t *own, unsigned levels,
                       uint64_t *rows)
{
    size_t width = (size_t) __builtin_popcount(levels);
    size_t before = (size_t) bine_host_rank(comm) * width;
    uint64_t *key = rows + before;
    for (; 0 != levels; levels &= levels - 1) {
        *key++ = own->keys[__builtin_ctz(levels)];
    }
    int error = bine_exchange_records(rows + before, width * sizeof(*rows), comm);
    /* The rows of the lower ranks arrived at the end, so move them to the front. */
    memcpy(rows, rows + (size_t) bine_host_size(comm) * width, before * sizeof(*rows));
    return error;
}

int bine_discovery_gather(bine_host_comm_t *comm, const bine_location_t *own, unsigned levels,
                          bine_discovery_t *found)
{
    uint64_t *rows = NULL;
    int error = BINE_SUCCESS;
    if (0 != levels) {
        size_t row_count = (size_t) bine_host_size(comm) + (size_t) bine_host_rank(comm);
        rows = calloc(row_count, (size_t) __builtin_popcount(levels) * sizeof(*rows));
        error = bine_exchange_memory_verdict(NULL != rows, comm);
        if (NULL != rows && BINE_SUCCESS == error) {
            error = gather_rows(comm, own, levels, rows);
        }
    }
    if (BINE_SUCCESS == error) {
        error = bine_exchange_memory_verdict(adopt(found, bine_rank_map_create(comm, levels, rows)),
                                             comm);
    }
    free(rows);
    return error;
}

int bine_discovery_share_memory(bine_host_comm_t *comm, const bine_node_memory_settings_t *settings,
                                bine_discovery_t *found, int *failure)
{
    found->lacks_shared_memory = 0 == settings->limit_bytes;
    *failure = 0;
    if (1 == found->map->node.size || found->lacks_shared_memory) {
        return BINE_SUCCESS;
    }
    int error = bine_node_memory_create(comm, &found->map->node, settings, &found->memory, failure);
    found->access.shm = found->memory.shm;
    found->lacks_shared_memory = NULL == found->access.shm;
    return error;
}

/*
 * Advances the context id's generation for each peer in the node. Under ULFM, only some ranks may
 * have created an earlier communicator, so counts could differ and the epoch is used instead.
 */
static bool begin_generation(bine_host_comm_t *comm, bine_discovery_t *found)
{
    found->access.context_id = bine_host_context_id(comm);
    bine_lock(&bine_shm_lock);
    uint8_t *generations = bine_shm_generations(found->access.shm, found->access.context_id);
    for (unsigned i = 0; NULL != generations && i < found->access.members->count; ++i) {
        int member = found->access.members->of_rank[i];
        if (BINE_NOBODY != member) {
            generations[member] =
                (uint8_t) (bine_host_survives_faults() ? bine_host_epoch(comm)
                                                       : generations[member] + 1U);
        }
    }
    bine_unlock(&bine_shm_lock);
    found->access.generations = generations;
    return NULL != generations;
}

static void end_generation(const bine_discovery_t *found)
{
    bine_lock(&bine_shm_lock);
    for (unsigned i = 0; i < found->access.members->count; ++i) {
        if (BINE_NOBODY != found->access.members->of_rank[i]) {
            bine_shm_forget(found->access.shm, found->access.context_id,
                            found->access.members->of_rank[i]);
        }
    }
    bine_unlock(&bine_shm_lock);
}

static bool inherit(bine_host_comm_t *comm, const bine_discovery_t *source, bine_rank_map_t *map,
                    bine_discovery_t *found)
{
    found->access.shm = source->access.shm;
    found->lacks_shared_memory = source->lacks_shared_memory;
    return adopt(found, map) && (NULL == found->access.shm || begin_generation(comm, found));
}

bool bine_discovery_derive(bine_host_comm_t *comm, const bine_discovery_t *world,
                           bine_discovery_t *found)
{
    return inherit(comm, world, bine_rank_map_derive(comm, world->map), found);
}

bool bine_discovery_share(bine_host_comm_t *comm, const bine_discovery_t *source,
                          bine_discovery_t *found)
{
    return inherit(comm, source, bine_rank_map_retain(source->map), found);
}

void bine_discovery_free(bine_discovery_t *found)
{
    if (NULL != found->access.generations) {
        end_generation(found);
    }
    bine_rank_map_release(found->map);
    bine_node_memory_destroy(&found->memory);
    *found = (bine_discovery_t){0};
}
