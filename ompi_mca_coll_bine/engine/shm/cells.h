/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Allocates a member's own cells. A fragment takes adjacent cells, and keeps them until all its
 * readers are done. Data for several readers are therefore copied in only once.
 */

#ifndef BINE_ENGINE_SHM_CELLS_H
#define BINE_ENGINE_SHM_CELLS_H

#include "engine/shm/layout.h"

#define BINE_NO_CELL (-1)

typedef struct bine_cell_run_t {
    int cells;
    int readers;
    uint64_t publication; /* with `offset`, identifies the data; 0 if they have one reader */
    size_t offset;
    size_t bytes;
} bine_cell_run_t;

/* Starts zeroed. */
typedef struct bine_cells_t {
    int cursor;
    int latest;
    bool is_busy[BINE_SHM_CELLS];
    bine_cell_run_t runs[BINE_SHM_CELLS]; /* by first cell */
} bine_cells_t;

static inline int bine_cells_for(size_t bytes)
{
    return (int) ((bytes + BINE_SHM_CELL_BYTES - 1) / BINE_SHM_CELL_BYTES);
}

/* Whether `count` cells are free at the cursor, where the next fragment would best go. */
bool bine_cells_are_ready(bine_cells_t *cells, int count);

/* Takes a run of up to `count` cells for one reader, and returns the first, or BINE_NO_CELL. */
int bine_cells_take(bine_cells_t *cells, int count);

/* Adds a reader to the run that holds these data, or returns BINE_NO_CELL. */
int bine_cells_share(bine_cells_t *cells, uint64_t publication, size_t offset);

void bine_cells_release(bine_cells_t *cells, int first);

#endif
