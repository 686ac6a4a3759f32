/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A view says where the blocks of a pattern lie in the vector.
 *
 * A view cuts a range into chunks. Block b is chunk b, unless the view bundles several chunks into
 * a block, as a hierarchy or a grid does.
 */

#ifndef BINE_CORE_PLAN_VIEW_H
#define BINE_CORE_PLAN_VIEW_H

#include "core/plan/step.h"

typedef struct bine_view_t {
    bine_range_t range;
    int chunk_count;
    /* Where each chunk starts, then the end. If NULL, chunks are as even as can be. */
    const size_t *offsets;
    /* Block b is the entries bounds[b] to bounds[b + 1] - 1. If NULL, it is entry b alone. */
    const int *bounds;
    int first_block; /* is added to b first */
    /* Entry i is chunk chunks[i]. If NULL, it is chunk i. */
    const int *chunks;
    /* With more than one part, only this part of each chunk is in view. */
    int part;
    int parts;
} bine_view_t;

/* Part `index` of `parts` that differ in length by at most one unit. */
bine_range_t bine_range_part(bine_range_t range, int index, int parts);

/* A range in `chunk_count` even chunks. */
bine_view_t bine_view_even(bine_range_t range, int chunk_count);

/* The call's vector with a chunk per rank: its blocks, if it has any. */
bine_view_t bine_view_of_call(const bine_call_t *call);

/* The output of an alltoall or alltoallv, with a chunk per rank. */
bine_view_t bine_view_of_results(const bine_call_t *call);

/* Adds `count` blocks, from `first` on, to the step's open transfer. */
void bine_view_add(const bine_view_t *view, int first, int count, bine_step_t *step);

bine_range_t bine_view_chunk(const bine_view_t *view, int chunk);

/* Writes the chunks of a block to `chunks`, and returns how many there are. */
int bine_view_list_chunks(const bine_view_t *view, int block, int *chunks);

#endif
