/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/buffer.h"

#include "mpi/expect.h"

#include <string.h>

#define GUARD_BYTES 256
#define SPACING 3

/* An empty type still comes with a count. */
#define EMPTY_ELEMENTS 3

/* Sets the counts and displacements, and returns how many elements they span. */
static int place_blocks(buffer_t *buffer, const content_t *shape, size_t size,
                        placement_t placement)
{
    int span = 0;
    for (int i = 0; i < shape->blocks; ++i) {
        size_t bytes = shape->block_bytes[i];
        EXPECT(0 == (0 == size ? bytes : bytes % size));
        buffer->counts[i] = 0 == size ? EMPTY_ELEMENTS : (int) (bytes / size);
        span += PLACEMENT_SPACED == placement ? SPACING : 0;
        buffer->displacements[i] =
            PLACEMENT_REVERSED == placement ? -span - buffer->counts[i] : span;
        span += buffer->counts[i];
    }
    return span;
}

/* Allocates just the bytes that the elements from `first` to `last` touch, and the guards. */
static void allocate_elements(buffer_t *buffer, int first, int last)
{
    const layout_t *layout = &buffer->layout;
    ptrdiff_t low = PTRDIFF_MAX;
    ptrdiff_t high = PTRDIFF_MIN;
    for (int i = 0; i < 2 * layout->runs; ++i) {
        ptrdiff_t start = (0 == i % 2 ? first : last) * layout->extent + layout->offsets[i / 2];
        low = start < low ? start : low;
        high = start > high ? start : high;
    }
    buffer->memory_bytes = GUARD_BYTES + (size_t) (high - low) + layout->size + GUARD_BYTES;
    buffer->memory = allocate(buffer->memory_bytes, 1);
    memset(buffer->memory, buffer->guard, buffer->memory_bytes);
    buffer->origin = (intptr_t) buffer->memory + GUARD_BYTES - low;
}

void buffer_create(buffer_t *buffer, const content_t *shape, type_t type, placement_t placement,
                   int min_columns, uint8_t guard)
{
    *buffer = (buffer_t){
        .blocks = shape->blocks,
        .counts = allocate((size_t) shape->blocks, sizeof(int)),
        .displacements = allocate((size_t) shape->blocks, sizeof(int)),
        .guard = guard,
    };
    int span = place_blocks(buffer, shape, type_size(type), placement);
    int first = PLACEMENT_REVERSED == placement ? -span : 0;
    buffer->layout = layout_of(type, span > min_columns ? span : min_columns);
    allocate_elements(buffer, first, first + span - 1);
}

void buffer_commit(buffer_t *buffer, intptr_t shift)
{
    layout_commit(&buffer->layout, shift);
    buffer->origin -= shift;
}

void buffer_free(buffer_t *buffer)
{
    layout_free(&buffer->layout);
    free(buffer->counts);
    free(buffer->displacements);
    free(buffer->memory);
}

void buffer_store(buffer_t *buffer, int first, const content_t *content)
{
    const uint8_t *data = content->data;
    for (int i = 0; i < content->blocks; ++i) {
        layout_unpack(&buffer->layout, buffer->origin, buffer->displacements[first + i],
                      buffer->counts[first + i], data);
        data += content->block_bytes[i];
    }
}

uint8_t *buffer_take(buffer_t *buffer)
{
    uint8_t *packed = allocate(buffer->memory_bytes, 1);
    uint8_t *blank = allocate(buffer->memory_bytes, 1);
    memset(blank, buffer->guard, buffer->memory_bytes);

    size_t at = 0;
    for (int i = 0; i < buffer->blocks; ++i) {
        int first = buffer->displacements[i];
        layout_pack(&buffer->layout, buffer->origin, first, buffer->counts[i], packed + at);
        layout_unpack(&buffer->layout, buffer->origin, first, buffer->counts[i], blank);
        at += (size_t) buffer->counts[i] * buffer->layout.size;
    }
    free(blank);
    return packed;
}

bool buffer_is_blank(const buffer_t *buffer)
{
    return buffer->guard == buffer->memory[0]
           && 0 == memcmp(buffer->memory, buffer->memory + 1, buffer->memory_bytes - 1);
}
