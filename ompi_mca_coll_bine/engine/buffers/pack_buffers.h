/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Buffers that hold non-contiguous data in packed form while the host sends or receives them. */

#ifndef BINE_ENGINE_BUFFERS_PACK_BUFFERS_H
#define BINE_ENGINE_BUFFERS_PACK_BUFFERS_H

#include "engine/buffers/memory.h"

#include <stdalign.h>

typedef struct bine_pack_buffer_t {
    struct bine_pack_buffer_t *next;
    size_t bytes; /* 0 for a buffer in the arena */
    alignas(max_align_t) char data[];
} bine_pack_buffer_t;

/* Starts zeroed. */
typedef struct bine_pack_buffers_t {
    bine_memory_t arena; /* holds the first buffers, so a short program allocates nothing */
    size_t arena_used;
    int arena_holders;
    bine_pack_buffer_t *idle;
    size_t bytes; /* of all buffers outside the arena, idle or not */
} bine_pack_buffers_t;

/* Sizes the arena for a program of up to `count` messages. False if out of memory. */
bool bine_pack_buffers_prepare(bine_pack_buffers_t *pack_buffers, size_t count,
                               size_t longest_bytes);

/* NULL if out of memory. */
bine_pack_buffer_t *bine_pack_buffers_take(bine_pack_buffers_t *pack_buffers, size_t bytes);

static inline void bine_pack_buffers_return(bine_pack_buffers_t *pack_buffers,
                                            bine_pack_buffer_t *buffer)
{
    if (0 != buffer->bytes) {
        buffer->next = pack_buffers->idle;
        pack_buffers->idle = buffer;
    } else {
        pack_buffers->arena_holders--;
    }
}

void bine_pack_buffers_free(bine_pack_buffers_t *pack_buffers);

#endif
