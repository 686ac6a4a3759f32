/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Tells the engine where a communicator's ranks are, and who their neighbours are. */

#ifndef BINE_COMMON_DISCOVERY_PLACEMENT_H
#define BINE_COMMON_DISCOVERY_PLACEMENT_H

#include "common/discovery/discovery.h"
#include "engine/calls/communicator.h"

/* The communicator goes on pointing to `model`, `found` and `grid`, which is room for its grid. */
void bine_comm_place(bine_comm_t *comm, const bine_model_t *model, const bine_discovery_t *found,
                     bine_grid_t *grid, bool is_derived);

/* `ranks` has the targets and then the sources, with BINE_NOBODY for none. The caller frees it. */
void bine_comm_set_neighbors(bine_comm_t *comm, int *ranks, bool is_grid);

#endif
