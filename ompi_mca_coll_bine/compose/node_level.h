/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The allgather or the scatter inside a node, through its shared memory. That takes equal blocks,
 * so it serves members that hold equal shares, in one of two ways:
 *
 *   in stripes   | 0 1 2 | 0 1 2 | 0 1 2 |   a collective for each stripe, where it lies
 *   packed       | 0 0 0   1 1 1   2 2 2 |   one collective, on a copy
 */

#ifndef BINE_COMPOSE_NODE_LEVEL_H
#define BINE_COMPOSE_NODE_LEVEL_H

#include "compose/timing.h"

/*
 * Adds the collective if it can, and then takes this rank out of `team`. Either way, the caller
 * goes on to add the same by messages among `team`, and joins the branches. Nodes may differ in
 * what they can do, and this keeps their rounds alike.
 */
bine_parallel_t bine_node_level(bine_plan_t *plan, bine_collective_t collective, bine_team_t *team,
                                const bine_view_t *blocks, int root);

#endif
