/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * An alltoall of short blocks through a hierarchy. The members of a cluster first pool their
 * blocks by destination, and each then sends its share of the pools, so m members send m times
 * fewer messages out. It works at the innermost level where ranks share clusters.
 */

#ifndef BINE_CORE_COMPOSE_AGGREGATE_H
#define BINE_CORE_COMPOSE_AGGREGATE_H

#include "core/plan/plan.h"

/* The call must have a hierarchy. */
void bine_aggregate_alltoall(bine_plan_t *plan);

#endif
