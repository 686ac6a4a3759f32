/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The runtime carries out `shm` itself. These are its transfers written as messages, for the
 * verifier, the drawings and the traffic counter.
 */

#include "algorithms/builders.h"

#include "patterns/node.h"

void bine_shm_as_messages(bine_plan_t *plan)
{
    bine_call_t *call = &plan->call;
    bool is_short = bine_call_bytes(call) <= BINE_SHM_SHORT_BYTES;
    call->radix = BINE_SHM_RADIX;
    switch (call->collective) {
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
        bine_allgather_spread(plan);
        break;
    case BINE_ALLREDUCE:
    case BINE_BARRIER:
        (is_short ? bine_allreduce_recursive_exchange : bine_allreduce_direct)(plan);
        break;
    case BINE_ALLTOALL:
        bine_alltoall_spread(plan);
        break;
    case BINE_BCAST:
        bine_bcast_flat(plan);
        break;
    case BINE_REDUCE:
        (is_short || call->size <= 2 ? bine_bcast_knomial : bine_reduce_direct)(plan);
        break;
    case BINE_REDUCE_SCATTER:
    case BINE_REDUCE_SCATTER_BLOCK:
        bine_reduce_scatter_direct(plan);
        break;
    default:
        bine_scatter_linear(plan);
        break;
    }
}
