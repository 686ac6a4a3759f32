/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Where the blocks of a pattern lie in the vector.
 *
 * A view cuts a range into cells. Block b is cell b, unless the view bundles several cells into a
 * block, as a hierarchy or a grid does.
 */

#ifndef BINE_PLAN_VIEW_H
#define BINE_PLAN_VIEW_H

#include "plan/step.h"

typedef struct bine_view_t {
    bine_range_t range;
    int cell_count;
    /* Where each cell starts, then the end. Without it, cells are as even as can be. */
    const size_t *offsets;
    /* Block b is the entries bounds[b] to bounds[b + 1] - 1. Without it, entry b alone. */
    const int *bounds;
    int first_block; /* is added to b first */
    /* Entry i is cell cells[i]. Without it, cell i. */
    const int *cells;
    /* With more than one part, only this part of each cell is in view. */
    int part;
    int parts;
} bine_view_t;

/* Part `index` of `parts` that differ in length by at most one unit. */
bine_range_t bine_range_part(bine_range_t range, int index, int parts);

/* A range in `cell_count` even cells. */
bine_view_t bine_view_even(bine_range_t range, int cell_count);

/* The call's vector with a cell per rank: its blocks, if it has any. */
bine_view_t bine_view_of_call(const bine_call_t *call);

/* The output of an alltoall or alltoallv, with a cell per rank. */
bine_view_t bine_view_of_results(const bine_call_t *call);

/* Adds `count` blocks, from `first` on, to the step's open transfer. */
void bine_view_add(const bine_view_t *view, int first, int count, bine_step_t *step);

bine_range_t bine_view_cell(const bine_view_t *view, int cell);

/* Writes the cells of a block to `cells`, and returns how many there are. */
int bine_view_list_cells(const bine_view_t *view, int block, int *cells);

#endif
