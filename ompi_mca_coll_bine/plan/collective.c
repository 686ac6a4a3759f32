/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "plan/collective.h"

#include <strings.h>

static const char *const names[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = "allgather",
    [BINE_ALLGATHERV] = "allgatherv",
    [BINE_ALLREDUCE] = "allreduce",
    [BINE_ALLTOALL] = "alltoall",
    [BINE_ALLTOALLV] = "alltoallv",
    [BINE_BARRIER] = "barrier",
    [BINE_BCAST] = "bcast",
    [BINE_GATHER] = "gather",
    [BINE_REDUCE] = "reduce",
    [BINE_REDUCE_SCATTER] = "reduce_scatter",
    [BINE_REDUCE_SCATTER_BLOCK] = "reduce_scatter_block",
    [BINE_SCATTER] = "scatter",
};

const char *bine_collective_name(bine_collective_t collective)
{
    return names[collective];
}

bool bine_collective_parse(const char *name, bine_collective_t *collective)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        if (0 == strcasecmp(name, names[i])) {
            *collective = (bine_collective_t) i;
            return true;
        }
    }
    return false;
}
