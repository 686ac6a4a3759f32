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
 *     |<----- seat --------|    the batch's size, the member's place in it, and its neighbours
 *     |<==== program =====>|
 *
 * Every receive names its source, and both ends post their messages in the same order. So MPI's
 * matching keeps calls apart, however far a rank runs ahead, and the operation's tag will do.
 */

#ifndef BINE_ENGINE_RUN_ARRIVAL_H
#define BINE_ENGINE_RUN_ARRIVAL_H

#include "engine/run/state.h"

typedef struct bine_arrival_t bine_arrival_t;

typedef struct bine_batch_t {
    int size; /* 0 if there are no more */
    int place;
    const int *ranks; /* by place */
} bine_batch_t;

/* Starts a bcast or a reduce, in `memory`. NULL if there is none. */
bine_arrival_t *bine_arrival_start(bine_memory_t *memory, bine_state_t *state, bool pushes);

/*
 * False while there is neither another batch to run nor an end. After an error, which the state
 * has, it ends with no request left behind.
 */
bool bine_arrival_next(bine_arrival_t *arrival, bine_batch_t *batch, bool *is_still_read);

#endif
