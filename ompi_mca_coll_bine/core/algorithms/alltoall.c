/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The Bine alltoall. */

#include "core/algorithms/builders.h"

#include "core/patterns/relay.h"

void bine_alltoall_bine(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_relay_alltoall(plan, plan->world, bine_view_of_call(call), bine_view_of_results(call),
                        call->count);
}
