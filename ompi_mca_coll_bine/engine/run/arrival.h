/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The arrival-aware algorithms. The root serves the ranks that have entered the call, in batches,
 * and each batch is an ordinary call of its own with the root as rank 0.
 *
 *   member                 root
 *     |---- notice ------->|    empty; one per rank and call, and all are received in that call
 *     |<----- seat --------|    the batch's size, the member's position, and its neighbours
 *     |<==== program =====>|
 *
 * Every receive names its source, and both ends post their messages in the same order. So MPI's
 * matching keeps calls apart, however far a rank runs ahead, and one tag is enough.
 */

#ifndef BINE_ENGINE_RUN_ARRIVAL_H
#define BINE_ENGINE_RUN_ARRIVAL_H

#include "engine/run/state.h"

typedef struct bine_arrival_t bine_arrival_t;

typedef struct bine_batch_t {
    int size; /* 0 if there are no more */
    int position;
    const int *ranks; /* by position */
} bine_batch_t;

/*
 * Starts a bcast or a reduce, and keeps its state in `memory`. If `pushes`, a root that has no
 * batch to serve sends the whole vector to a rank that has not arrived. NULL if out of memory.
 */
bine_arrival_t *bine_arrival_start(bine_memory_t *memory, bine_state_t *state, bool pushes);

/*
 * Returns true with the next batch, or with an empty one at the end, and false while it must wait.
 * After an error, which is in the state, it cancels its requests and ends.
 */
bool bine_arrival_next(bine_arrival_t *arrival, bine_batch_t *batch, bool *is_still_read);

#endif
