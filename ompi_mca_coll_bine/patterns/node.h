/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A broadcast that the runtime carries out in a node's shared memory. Backwards, a reduction. */

#ifndef BINE_PATTERNS_NODE_H
#define BINE_PATTERNS_NODE_H

#include "plan/plan.h"

/* How many members meet at once in shared memory. */
#define BINE_SHM_RADIX 8

/* Up to here a reduction in shared memory keeps the vector whole. */
#define BINE_SHM_SHORT_BYTES ((size_t) 2048)

/* An element must fit a step of the rings. */
#define BINE_SHM_LONGEST_UNIT_BYTES ((size_t) 65536)

/* The team is all ranks of a node. One round. */
void bine_node_broadcast(bine_plan_t *plan, bine_team_t team, bine_range_t range, int root);

#endif
