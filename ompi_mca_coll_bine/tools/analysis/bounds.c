/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/bounds.h"

#include "core/plan/arithmetic.h"

/* Each neighbour gets half the vector. An allgather's block need enter a group only once. */
static double ring_bound(const bine_call_t *call, int level, double vector)
{
    bool has_one_block =
        BINE_NEIGHBOR_ALLGATHER == call->collective || BINE_NEIGHBOR_ALLGATHERV == call->collective;
    int crossings = 0;
    for (int rank = 0; rank < call->size; ++rank) {
        int groups[3];
        for (int i = 0; i < 3; ++i) {
            groups[i] =
                bine_topology_cluster_of(call->topology, level, bine_mod(rank + i - 1, call->size));
        }
        crossings += groups[0] != groups[1];
        crossings += groups[2] != groups[1] && !(has_one_block && groups[2] == groups[0]);
    }
    return crossings * vector / 2;
}

double bine_bound_between(const bine_call_t *call, int level)
{
    const bine_level_t *groups = &call->topology->levels[level];
    double vector = (double) bine_call_bytes(call);
    if (bine_collective_has_neighbors(call->collective)) {
        return ring_bound(call, level, vector);
    }
    switch (call->collective) {
    case BINE_ALLREDUCE:
        /* An element needs g - 1 crossings to be complete anywhere, and as many to spread. */
        return 2 * (groups->count - 1) * vector;
    case BINE_GATHER:
    case BINE_GATHERV:
    case BINE_SCATTER:
    case BINE_SCATTERV: {
        int group = bine_topology_cluster_of(call->topology, level, call->root);
        return (call->size - bine_cluster_size(groups, group)) * (vector / call->size);
    }
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV:
    case BINE_ALLTOALLW: {
        double pairs = 0;
        for (int group = 0; group < groups->count; ++group) {
            double size = bine_cluster_size(groups, group);
            pairs += size * (call->size - size);
        }
        return pairs * (vector / call->size);
    }
    default:
        return (groups->count - 1) * vector;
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

/* Some rank must send or receive a certain volume, and at best spreads it evenly over its links. */
double bine_bound_on_busiest_link(const bine_call_t *call)
{
    int links = 2 * call->grid->dimension_count;
    if (0 == links) {
        return 0;
    }
    double vector = (double) bine_call_bytes(call);
    double of_others = vector * (call->size - 1) / call->size;
    if (bine_collective_has_neighbors(call->collective)) {
        return vector / links;
    }
    switch (call->collective) {
    case BINE_ALLREDUCE:
        return 2 * of_others / links;
    case BINE_BCAST:
    case BINE_EXSCAN:
    case BINE_REDUCE:
    case BINE_SCAN:
        return vector / links;
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV:
    case BINE_ALLTOALLW:
        return alltoall_bound(call->grid, vector);
    default:
        return of_others / links;
    }
}
