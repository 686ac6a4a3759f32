/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * How a vector is cut into lanes. Where it has a block for each rank, a lane is a slice: the blocks
 * of some neighbouring ranks, which the first of them collects or hands out.
 */

#ifndef BINE_CORE_COMPOSE_LANES_H
#define BINE_CORE_COMPOSE_LANES_H

#include "core/compose/hierarchy.h"

/* The number of lanes for a vector without blocks. */
int bine_count_lanes(const bine_call_t *call, const bine_hierarchy_t *hierarchy);

typedef struct bine_slices_t {
    int count;
    const int *starts; /* each slice's first index, then the end */
    const int *ranks;  /* by index, or NULL */
} bine_slices_t;

/* Slices in the topology's order. None straddles two clusters of a level that has only a few. */
bine_slices_t bine_slices_by_cluster(bine_plan_t *plan, const bine_hierarchy_t *hierarchy);

/* Slices in rank order. */
bine_slices_t bine_slices_by_rank(bine_plan_t *plan);

int bine_slice_root(const bine_slices_t *slices, int slice);

/* A view whose block 0 is the whole slice. */
bine_view_t bine_slice_view(const bine_call_t *call, const bine_slices_t *slices, int slice);

/* Hands each rank of a slice its block. All slices take the same rounds. */
void bine_slice_scatter(bine_plan_t *plan, const bine_slices_t *slices, int slice);

#endif
