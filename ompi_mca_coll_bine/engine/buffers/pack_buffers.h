/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Buffers in which a message by the PML is packed, or waits to be unpacked, while it is in flight.
 */

#ifndef BINE_ENGINE_BUFFERS_PACK_BUFFERS_H
#define BINE_ENGINE_BUFFERS_PACK_BUFFERS_H

#include "engine/buffers/memory.h"

#include <stdalign.h>

typedef struct bine_pack_buffer_t {
    struct bine_pack_buffer_t *next;
    size_t bytes; /* 0 in the arena */
    alignas(max_align_t) char data[];
} bine_pack_buffer_t;

/* Starts zeroed. */
typedef struct bine_pack_buffers_t {
    bine_memory_t arena; /* for the first of a program, so that a short one allocates nothing */
    size_t arena_used;
    int arena_holders;
    bine_pack_buffer_t *idle;
    size_t bytes; /* of all outside the arena, idle or not */
} bine_pack_buffers_t;

/* Before a program of so many messages. False if out of memory. */
bool bine_pack_buffers_prepare(bine_pack_buffers_t *pack_buffers, size_t count,
                               size_t longest_bytes);

/* NULL if out of memory. */
bine_pack_buffer_t *bine_pack_buffers_take(bine_pack_buffers_t *pack_buffers, size_t bytes);

static inline void bine_pack_buffers_return(bine_pack_buffers_t *pack_buffers,
                                            bine_pack_buffer_t *spare)
{
    if (0 != spare->bytes) {
        spare->next = pack_buffers->idle;
        pack_buffers->idle = spare;
    } else {
        pack_buffers->arena_holders--;
    }
}

void bine_pack_buffers_free(bine_pack_buffers_t *pack_buffers);

#endif
