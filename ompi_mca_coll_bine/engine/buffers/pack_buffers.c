/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/buffers/pack_buffers.h"

#include "core/plan/arithmetic.h"

#include <stdlib.h>

#define MOST_ARENA_BYTES BINE_MIB

static size_t room_for(size_t bytes)
{
    return (sizeof(bine_pack_buffer_t) + bytes + BINE_CACHE_LINE - 1) & -(size_t) BINE_CACHE_LINE;
}

bool bine_pack_buffers_prepare(bine_pack_buffers_t *pack_buffers, size_t count,
                               size_t longest_bytes)
{
    /* A push of engine/run/arrival.c may still hold a buffer when the next program starts. */
    if (0 != pack_buffers->arena_holders) {
        return true;
    }
    pack_buffers->arena_used = 0;
    return bine_memory_reserve(&pack_buffers->arena,
                               bine_min_size(count * room_for(longest_bytes), MOST_ARENA_BYTES));
}

static void free_first(bine_pack_buffers_t *pack_buffers)
{
    bine_pack_buffer_t *buffer = pack_buffers->idle;
    pack_buffers->idle = buffer->next;
    pack_buffers->bytes -= buffer->bytes;
    free(buffer);
}

bine_pack_buffer_t *bine_pack_buffers_take(bine_pack_buffers_t *pack_buffers, size_t bytes)
{
    if (pack_buffers->arena_used + room_for(bytes) <= pack_buffers->arena.bytes) {
        bine_pack_buffer_t *part =
            (bine_pack_buffer_t *) ((char *) pack_buffers->arena.start + pack_buffers->arena_used);
        pack_buffers->arena_used += room_for(bytes);
        pack_buffers->arena_holders++;
        part->bytes = 0;
        return part;
    }
    bine_pack_buffer_t *buffer = pack_buffers->idle;
    if (NULL != buffer && buffer->bytes >= bytes) {
        pack_buffers->idle = buffer->next;
        return buffer;
    }
    if (NULL != buffer) {
        free_first(pack_buffers);
    }
    buffer = malloc(sizeof(*buffer) + bytes);
    if (NULL != buffer) {
        buffer->bytes = bytes;
        pack_buffers->bytes += bytes;
    }
    return buffer;
}

void bine_pack_buffers_free(bine_pack_buffers_t *pack_buffers)
{
    bine_memory_free(&pack_buffers->arena);
    while (NULL != pack_buffers->idle) {
        free_first(pack_buffers);
    }
}
