/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The collectives with edges. Messages stay whole, since no length is known to all ranks. */

#include "core/algorithms/builders.h"

#include "core/compose/combining.h"
#include "core/compose/hierarchy.h"
#include "core/patterns/edges.h"

void bine_edges_direct(bine_plan_t *plan)
{
    bine_send_edges(plan, NULL);
}

void bine_hier_edges(bine_plan_t *plan)
{
    (bine_has_hierarchy(&plan->call) ? bine_combine_edges : bine_edges_direct)(plan);
}
