/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/buffer.h"

#include "mpi/device.h"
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
    int odd = shape->blocks / 2;
    for (int turn = 0; turn < shape->blocks; ++turn) {
        int shuffled = turn < odd ? 2 * (odd - turn) - 1 : 2 * (turn - odd);
        int i = PLACEMENT_SHUFFLED == placement ? shuffled : turn;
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

static size_t bytes_in(const buffer_t *buffer, int block)
{
    return (size_t) buffer->counts[block] * buffer->layout.size;
}

/* NULL unless the block is a plain one. */
static uint8_t *plain_block(const buffer_t *buffer, int block)
{
    uint8_t *place = 2 == (block + buffer->guard) % 3 ? buffer->plain : NULL;
    for (int i = 0; NULL != place && i < block; ++i) {
        place += bytes_in(buffer, i);
    }
    return place;
}

static void make_room_for_plain_blocks(buffer_t *buffer)
{
    size_t start = (buffer->memory_bytes + GUARD_BYTES - 1) / GUARD_BYTES * GUARD_BYTES;
    buffer->memory_bytes = start + GUARD_BYTES;
    for (int i = 0; i < buffer->blocks; ++i) {
        buffer->memory_bytes += bytes_in(buffer, i);
    }
    buffer->origin -= (intptr_t) buffer->memory;
    free(buffer->memory);
    buffer->memory = allocate(buffer->memory_bytes, 1);
    memset(buffer->memory, buffer->guard, buffer->memory_bytes);
    buffer->origin += (intptr_t) buffer->memory;
    buffer->plain = buffer->memory + start;
}

/* As in a parallel FFT, a block may be one element of a type that holds its displacement. */
static bool has_own_type(const buffer_t *buffer, int block)
{
    return 1 == (block + buffer->guard) % 3;
}

void buffer_give_types(buffer_t *buffer, bool may_be_plain)
{
    if (may_be_plain) {
        make_room_for_plain_blocks(buffer);
    }
    /* On a communicator with a topology, MPI_Ialltoallw reads a type for each neighbour. */
    size_t room = (size_t) buffer->blocks + GRAPH_MAX_DEGREE;
    typed_blocks_t *typed = &buffer->typed;
    *typed =
        (typed_blocks_t){allocate(room, sizeof(int)), allocate(room, sizeof(int)),
                         allocate(room, sizeof(MPI_Aint)), allocate(room, sizeof(MPI_Datatype))};
    for (int i = 0; i < buffer->blocks; ++i) {
        typed->counts[i] = buffer->counts[i];
        typed->addresses[i] = buffer->displacements[i] * buffer->layout.extent;
        typed->types[i] = buffer->layout.datatype;
        if (NULL != plain_block(buffer, i)) {
            typed->counts[i] = (int) (bytes_in(buffer, i) / sizeof(unsigned));
            typed->addresses[i] = (intptr_t) plain_block(buffer, i) - buffer->origin;
            typed->types[i] = MPI_UNSIGNED;
        } else if (has_own_type(buffer, i)) {
            MPI_Type_create_hindexed(1, &buffer->counts[i], &typed->addresses[i],
                                     buffer->layout.datatype, &typed->types[i]);
            MPI_Type_commit(&typed->types[i]);
            typed->counts[i] = 1;
            typed->addresses[i] = 0;
        }
        typed->displacements[i] = (int) typed->addresses[i];
    }
}

void buffer_draw_twin(buffer_t *buffer, int rank)
{
    static unsigned seed;
    if (NULL != device_create_twin && 0 != (rand_r(&seed) >> rank % 16) % 3) {
        buffer->twin_distance = device_create_twin(buffer->memory, buffer->memory_bytes);
    }
}

void buffer_update_twin(buffer_t *buffer, bool to_device)
{
    if (0 != buffer->twin_distance) {
        device_update_twin(buffer->memory, buffer->memory_bytes, buffer->twin_distance, to_device);
    }
}

void buffer_free(buffer_t *buffer)
{
    if (0 != buffer->twin_distance) {
        device_free_twin(buffer->memory, buffer->twin_distance);
    }
    for (int i = 0; NULL != buffer->typed.types && i < buffer->blocks; ++i) {
        if (has_own_type(buffer, i)) {
            MPI_Type_free(&buffer->typed.types[i]);
        }
    }
    free(buffer->typed.counts);
    free(buffer->typed.displacements);
    free(buffer->typed.addresses);
    free(buffer->typed.types);
    layout_free(&buffer->layout);
    free(buffer->counts);
    free(buffer->displacements);
    free(buffer->memory);
}

static void store_block(buffer_t *buffer, int block, const uint8_t *data)
{
    uint8_t *plain = plain_block(buffer, block);
    if (NULL != plain) {
        memcpy(plain, data, bytes_in(buffer, block));
    } else {
        layout_unpack(&buffer->layout, buffer->origin, buffer->displacements[block],
                      buffer->counts[block], data);
    }
}

void buffer_store(buffer_t *buffer, int first, const content_t *content)
{
    const uint8_t *data = content->data;
    for (int i = 0; i < content->blocks; ++i) {
        store_block(buffer, first + i, data);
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
        const uint8_t *plain = plain_block(buffer, i);
        if (NULL != plain) {
            memcpy(packed + at, plain, bytes_in(buffer, i));
        } else {
            layout_pack(&buffer->layout, buffer->origin, buffer->displacements[i],
                        buffer->counts[i], packed + at);
        }
        store_block(buffer, i, blank);
        at += bytes_in(buffer, i);
    }
    free(blank);
    return packed;
}

bool buffer_is_blank(const buffer_t *buffer)
{
    return buffer->guard == buffer->memory[0]
           && 0 == memcmp(buffer->memory, buffer->memory + 1, buffer->memory_bytes - 1);
}
