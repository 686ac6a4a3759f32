/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The ranks of a communicator as a grid, in MPI's order: the last dimension varies fastest. */

#ifndef BINE_CORE_PLAN_GRID_H
#define BINE_CORE_PLAN_GRID_H

#include <stdbool.h>

/* Dimensions of size 1 are left out, so more than this would overflow an int of ranks. */
#define BINE_MAX_DIMENSIONS 30

typedef struct bine_grid_t {
    int dimension_count;
    int sizes[BINE_MAX_DIMENSIONS];
    bool periodic[BINE_MAX_DIMENSIONS];
    bool is_network; /* the user says that the hardware has this shape */
} bine_grid_t;

/* A grid starts zeroed, as one rank. The product of its sizes must fit an int. */
static inline void bine_grid_add_dimension(bine_grid_t *grid, int size, bool periodic)
{
    if (size > 1) {
        grid->sizes[grid->dimension_count] = size;
        grid->periodic[grid->dimension_count++] = periodic;
    }
}

/* The difference in rank between neighbours in a dimension. For dimension -1, the grid's size. */
static inline int bine_grid_stride(const bine_grid_t *grid, int dimension)
{
    int stride = 1;
    for (int i = dimension + 1; i < grid->dimension_count; ++i) {
        stride *= grid->sizes[i];
    }
    return stride;
}

#endif
