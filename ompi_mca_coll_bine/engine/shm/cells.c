/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/cells.h"

#include <assert.h>
#include <string.h>

/* Fragments cycle through this many cells, to stay in the cache. The rest are a reserve. */
#define USUAL_CELLS (BINE_SHM_CELLS / 2)

static int count_free(const bine_cells_t *cells, int first, int most)
{
    int count = 0;
    while (count < most && first + count < BINE_SHM_CELLS && !cells->is_busy[first + count]) {
        ++count;
    }
    return count;
}

bool bine_cells_are_ready(bine_cells_t *cells, int count)
{
    if (cells->cursor + count > USUAL_CELLS) {
        cells->cursor = 0;
    }
    return count_free(cells, cells->cursor, count) == count;
}

int bine_cells_take(bine_cells_t *cells, int count)
{
    for (int i = 0; i < BINE_SHM_CELLS; ++i) {
        int first = (cells->cursor + i) % BINE_SHM_CELLS;
        int free_count = count_free(cells, first, count);
        if (0 != free_count) {
            memset(&cells->is_busy[first], true, (size_t) free_count);
            cells->runs[first] = (bine_cell_run_t){.cells = free_count, .readers = 1};
            cells->cursor = first + free_count;
            cells->latest = first;
            return first;
        }
    }
    return BINE_NO_CELL;
}

int bine_cells_share(bine_cells_t *cells, uint64_t publication, size_t offset)
{
    for (int age = 0; age < BINE_SHM_CELLS; ++age) {
        int first = (cells->latest + BINE_SHM_CELLS - age) % BINE_SHM_CELLS;
        bine_cell_run_t *run = &cells->runs[first];
        if (run->publication == publication && run->offset == offset) {
            run->readers++;
            return first;
        }
    }
    return BINE_NO_CELL;
}

void bine_cells_release(bine_cells_t *cells, int first)
{
    bine_cell_run_t *run = &cells->runs[first];
    assert(run->readers > 0 && cells->is_busy[first]);
    if (0 == --run->readers) {
        memset(&cells->is_busy[first], false, (size_t) run->cells);
        run->publication = 0;
    }
}
