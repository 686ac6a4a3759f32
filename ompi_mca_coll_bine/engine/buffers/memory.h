/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A block of memory that is reused from call to call. */

#ifndef BINE_ENGINE_BUFFERS_MEMORY_H
#define BINE_ENGINE_BUFFERS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Enough for any vector instruction, and a whole cache line on most processors. */
#define BINE_CACHE_LINE 64

typedef struct bine_memory_t {
    void *start; /* aligned to a cache line */
    size_t bytes;
} bine_memory_t;

bool bine_memory_replace(bine_memory_t *memory, size_t bytes);
void bine_memory_free(bine_memory_t *memory);

/* Makes the block this large. If it has to grow, its contents are lost. */
static inline bool bine_memory_reserve(bine_memory_t *memory, size_t bytes)
{
    return bytes <= memory->bytes || bine_memory_replace(memory, bytes);
}

#endif
