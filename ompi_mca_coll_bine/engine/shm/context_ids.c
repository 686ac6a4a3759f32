/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/context_ids.h"

#include "engine/shm/spill.h"

#include <stdlib.h>
#include <string.h>

uint8_t *bine_shm_generations(bine_shm_t *shm, uint32_t context_id)
{
    if (context_id >= shm->context_count) {
        size_t count = 2 * ((size_t) context_id + 1);
        uint8_t **generations = realloc(shm->generations, count * sizeof(*generations));
        if (NULL == generations) {
            return NULL;
        }
        memset(generations + shm->context_count, 0,
               (count - shm->context_count) * sizeof(*generations));
        shm->generations = generations;
        shm->context_count = count;
    }
    if (NULL == shm->generations[context_id]) {
        shm->generations[context_id] = calloc((size_t) shm->size, 1);
    }
    return shm->generations[context_id];
}

void bine_shm_forget(bine_shm_t *shm, uint32_t context_id, int member)
{
    bine_peer_t *peer = &shm->peers[member];
    /* Whatever this misses is dropped when the id's next communicator is freed. */
    (void) bine_drain(peer);
    bine_unexpected_discard(&peer->unexpected, UINT64_MAX << BINE_CONTEXT_SHIFT,
                            bine_channel_of(context_id, 0));
}
