/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A collective with edges, through a hierarchy. A pair is all that one rank sends to another. Short
 * pairs go to their leaders, along the routes of core/compose/routes.h, and on to their targets.
 * Long ones, and those inside a cluster, go straight.
 */

#ifndef BINE_CORE_COMPOSE_COMBINING_H
#define BINE_CORE_COMPOSE_COMBINING_H

#include "core/plan/plan.h"

/* The call must have a hierarchy and a survey. */
void bine_combine_edges(bine_plan_t *plan);

#endif
