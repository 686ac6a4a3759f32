/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "analysis/bounds.h"

#include "plan/arithmetic.h"

static double group_size(const bine_topology_t *topology, int group)
{
    return topology->group_first[group + 1] - topology->group_first[group];
}

double bine_bound_between_groups(const bine_call_t *call)
{
    const bine_topology_t *topology = call->topology;
    double vector = (double) bine_call_bytes(call);
    switch (call->collective) {
    case BINE_ALLREDUCE:
        /* An element needs g - 1 crossings to be complete anywhere, and as many to spread. */
        return 2 * (topology->group_count - 1) * vector;
    case BINE_GATHER:
    case BINE_SCATTER:
        return (call->size - group_size(topology, bine_topology_group_of(topology, call->root)))
               * (vector / call->size);
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV: {
        double pairs = 0;
        for (int group = 0; group < topology->group_count; ++group) {
            pairs += group_size(topology, group) * (call->size - group_size(topology, group));
        }
        return pairs * (vector / call->size);
    }
    default:
        return (topology->group_count - 1) * vector;
    }
}

/* In an alltoall, the mean load on the links of the longest dimension. */
static double alltoall_bound(const bine_grid_t *torus, double vector)
{
    int longest = 0;
    for (int i = 0; i < torus->dimension_count; ++i) {
        longest = bine_max(longest, torus->sizes[i]);
    }
    int half = longest / 2;
    double mean_hops = (double) half * (longest - half) / longest;
    return vector * mean_hops / 2;
}

/* Some rank must send or receive so much, and at best spreads it evenly over its links. */
double bine_bound_on_busiest_link(const bine_call_t *call)
{
    int links = 2 * call->grid->dimension_count;
    if (0 == links) {
        return 0;
    }
    double vector = (double) bine_call_bytes(call);
    double of_others = vector * (call->size - 1) / call->size;
    switch (call->collective) {
    case BINE_ALLREDUCE:
        return 2 * of_others / links;
    case BINE_BCAST:
    case BINE_REDUCE:
        return vector / links;
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV:
        return alltoall_bound(call->grid, vector);
    default:
        return of_others / links;
    }
}
