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
 * matching keeps calls apart, however far a rank runs ahead, and the collective's own tag will do.
 * Fresh tags would not: their counter is shared with MPI_Comm_idup, which draws from it at
 * different times on different ranks.
 */

#ifndef BINE_RUNTIME_ARRIVAL_H
#define BINE_RUNTIME_ARRIVAL_H

#include "runtime/workspace.h"

/* Runs a bcast or a reduce on packed buffers. After an error, no request is left behind. */
int bine_arrival_run(bine_workspace_t *workspace, const bine_algorithm_t *algorithm,
                     const bine_arguments_t *arguments, const bine_binding_t *binding);

#endif
