/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * An allgather of long blocks through a hierarchy, in which every block enters every group and node
 * once, and is carried there by the rank that has it.
 */

#ifndef BINE_COMPOSE_LANES_H
#define BINE_COMPOSE_LANES_H

#include "compose/hierarchy.h"

/* Adds an allgather that takes as many rounds as it would on a team of `largest`. */
typedef void bine_lane_allgather_t(bine_plan_t *plan, bine_team_t team, bine_view_t blocks,
                                   int largest);

void bine_lanes_allgather(bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                          bine_lane_allgather_t *between_nodes,
                          bine_lane_allgather_t *inside_nodes);

#endif
