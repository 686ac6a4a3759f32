/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/discovery.h"

#include "runtime/exchange.h"
#include "runtime/transport.h"

#include <stdlib.h>
#include <string.h>

static int agree_on_memory(bool has_enough, ompi_communicator_t *comm)
{
    uint64_t is_short = !has_enough;
    int error = bine_exchange_maxima(&is_short, 1, comm);
    return OMPI_SUCCESS == error && (!has_enough || is_short) ? OMPI_ERR_OUT_OF_RESOURCE : error;
}

static bool adopt(bine_discovery_t *found, bine_rank_map_t *map)
{
    found->map = map;
    found->topology = NULL == map ? NULL : map->topology;
    found->members = NULL == map ? NULL : map->members;
    return NULL != map;
}

static int gather_rows(ompi_communicator_t *comm, const bine_place_t *own, unsigned levels,
                       uint64_t *rows)
{
    size_t width = (size_t) __builtin_popcount(levels);
    size_t before = (size_t) ompi_comm_rank(comm) * width;
    uint64_t *key = rows + before;
    for (; 0 != levels; levels &= levels - 1) {
        *key++ = own->keys[__builtin_ctz(levels)];
    }
    int error = bine_exchange_records(rows + before, width * sizeof(*rows), comm);
    /* Those of the lower ranks came last. */
    memcpy(rows, rows + (size_t) ompi_comm_size(comm) * width, before * sizeof(*rows));
    return error;
}

int bine_discovery_gather(ompi_communicator_t *comm, const bine_place_t *own, unsigned levels,
                          bine_discovery_t *found)
{
    uint64_t *rows = NULL;
    int error = OMPI_SUCCESS;
    if (0 != levels) {
        size_t row_count = (size_t) ompi_comm_size(comm) + (size_t) ompi_comm_rank(comm);
        rows = calloc(row_count, (size_t) __builtin_popcount(levels) * sizeof(*rows));
        error = agree_on_memory(NULL != rows, comm);
        error = OMPI_SUCCESS == error ? gather_rows(comm, own, levels, rows) : error;
    }
    if (OMPI_SUCCESS == error) {
        error = agree_on_memory(adopt(found, bine_rank_map_create(comm, levels, rows)), comm);
    }
    free(rows);
    return error;
}

int bine_discovery_share_memory(ompi_communicator_t *comm, const bine_segment_settings_t *settings,
                                bine_discovery_t *found, int *failure)
{
    found->lacks_shared_memory = 0 == settings->limit_bytes;
    *failure = 0;
    if (1 == found->map->node.size || found->lacks_shared_memory) {
        return OMPI_SUCCESS;
    }
    int error = bine_segment_create(comm, &found->map->node, settings, &found->segment, failure);
    found->shm = found->segment.shm;
    found->lacks_shared_memory = NULL == found->shm;
    return error;
}

/* Where ranks may die, only some may have made an earlier communicator, so they cannot count. */
static bool begin_life(ompi_communicator_t *comm, bine_discovery_t *found)
{
    found->context = bine_context_id(comm);
    OPAL_THREAD_LOCK(&bine_shm_lock);
    uint8_t *lives = bine_shm_lives(found->shm, found->context);
    for (unsigned i = 0; NULL != lives && i < found->members->count; ++i) {
        int member = found->members->of_rank[i];
        if (BINE_NOBODY != member) {
            lives[member] =
                (uint8_t) (bine_survives_faults() ? bine_epoch_of(comm) : lives[member] + 1U);
        }
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
    found->lives = lives;
    return NULL != lives;
}

static void end_life(const bine_discovery_t *found)
{
    OPAL_THREAD_LOCK(&bine_shm_lock);
    for (unsigned i = 0; i < found->members->count; ++i) {
        if (BINE_NOBODY != found->members->of_rank[i]) {
            bine_shm_forget(found->shm, found->context, found->members->of_rank[i]);
        }
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
}

static bool inherit(ompi_communicator_t *comm, const bine_discovery_t *source, bine_rank_map_t *map,
                    bine_discovery_t *found)
{
    found->shm = source->shm;
    found->lacks_shared_memory = source->lacks_shared_memory;
    return adopt(found, map) && (NULL == found->shm || begin_life(comm, found));
}

bool bine_discovery_derive(ompi_communicator_t *comm, const bine_discovery_t *world,
                           bine_discovery_t *found)
{
    return inherit(comm, world, bine_rank_map_derive(comm, world->map), found);
}

bool bine_discovery_share(ompi_communicator_t *comm, const bine_discovery_t *source,
                          bine_discovery_t *found)
{
    return inherit(comm, source, bine_rank_map_retain(source->map), found);
}

void bine_discovery_free(bine_discovery_t *found)
{
    if (NULL != found->lives) {
        end_life(found);
    }
    bine_rank_map_release(found->map);
    bine_segment_destroy(&found->segment);
    *found = (bine_discovery_t){0};
}
