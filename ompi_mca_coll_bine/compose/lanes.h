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

void bine_lanes_allgather(bine_plan_t *plan, const bine_hierarchy_t *hierarchy, bool packed);

#endif
