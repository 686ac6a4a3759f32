/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A user's buffer, with a guard value around its blocks and in all their gaps. */

#ifndef TESTS_CASE_BUFFER_H
#define TESTS_CASE_BUFFER_H

#include "mpi/case/model.h"

/* The same blocks for a function that takes a type for each. Displacements count bytes. */
typedef struct typed_blocks_t {
    int *counts;
    int *displacements;
    MPI_Aint *addresses; /* the displacements again */
    MPI_Datatype *types;
} typed_blocks_t;

typedef struct buffer_t {
    layout_t layout;
    int blocks;
    int *counts; /* in elements of the layout, as are the displacements */
    int *displacements;
    intptr_t origin; /* the address that MPI is given */
    typed_blocks_t typed;
    /* Where every third of those lies instead, as unsigneds in a row. NULL if none does. */
    uint8_t *plain;

    uint8_t *memory;
    size_t memory_bytes;
    uint8_t guard;
    intptr_t twin_distance; /* from `memory` to the twin on a device that MPI is given, or 0 */
} buffer_t;

/*
 * Makes room for the blocks of `shape`, and leaves them holding the guard value. The layout is
 * wide enough for `min_columns` elements at least.
 */
void buffer_create(buffer_t *buffer, const content_t *shape, type_t type, placement_t placement,
                   int min_columns, uint8_t guard);

/* Builds the datatype, with `shift` moved from the origin into its displacements. */
void buffer_commit(buffer_t *buffer, intptr_t shift);

/* After that: describes the blocks in several ways, and makes some of them plain if it may. */
void buffer_give_types(buffer_t *buffer, bool may_be_plain);

/* Last: gives two buffers in three a twin, at random, if there is a device. */
void buffer_draw_twin(buffer_t *buffer, int rank);
void buffer_update_twin(buffer_t *buffer, bool to_device);
void buffer_free(buffer_t *buffer);

/* Writes content into the blocks from `first` on. */
void buffer_store(buffer_t *buffer, int first, const content_t *content);

/* Returns all the blocks, packed, for the caller to free, and puts the guard value in their place.
 */
uint8_t *buffer_take(buffer_t *buffer);

/* After buffer_take(): whether nothing outside the blocks was written. */
bool buffer_is_blank(const buffer_t *buffer);

#endif
