/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/buffers/memory.h"

#include <stdlib.h>

bool bine_memory_replace(bine_memory_t *memory, size_t bytes)
{
    bine_memory_free(memory);
    bytes = (bytes + BINE_CACHE_LINE - 1) / BINE_CACHE_LINE * BINE_CACHE_LINE;
    memory->start = aligned_alloc(BINE_CACHE_LINE, bytes);
    memory->bytes = NULL == memory->start ? 0 : bytes;
    return NULL != memory->start;
}

void bine_memory_free(bine_memory_t *memory)
{
    free(memory->start);
    *memory = (bine_memory_t){0};
}
