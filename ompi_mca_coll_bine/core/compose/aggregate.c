/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/aggregate.h"

#include "core/compose/hierarchy.h"
#include "core/patterns/moves.h"
#include "core/plan/arithmetic.h"

#include <assert.h>

/* Ranks are named by their indices in the topology. */
typedef struct cluster_t {
    int first;
    int size;
} cluster_t;

static cluster_t cluster_at(const int *first, int cluster)
{
    return (cluster_t){first[cluster], first[cluster + 1] - first[cluster]};
}

/* The member that sends a cluster's blocks to the rank at `index`. Members take ranks in turn. */
static int leader(cluster_t cluster, int index)
{
    return cluster.first + bine_mod(index - cluster.first, cluster.size);
}

/*
 * The pools have a row for each member of the cluster. Column i holds their blocks for the i-th
 * target that this rank is the leader for.
 */
static void pool_blocks(bine_plan_t *plan, cluster_t own, bine_range_t pools)
{
    const bine_call_t *call = &plan->call;
    const bine_topology_t *topology = call->topology;
    bine_moves_t *moves = bine_moves_create(plan, (size_t) call->size + (size_t) own.size, true);
    for (int mate = own.first; mate < own.first + own.size; ++mate) {
        for (int index = mate % own.size; index < call->size; index += own.size) {
            bine_moves_send(moves, bine_topology_rank(topology, mate),
                            bine_call_blocks(call, bine_topology_rank(topology, index), 1));
        }
        bine_moves_receive(moves, bine_topology_rank(topology, mate),
                           bine_range_part(pools, mate - own.first, own.size));
    }
}

void bine_aggregate_alltoall(bine_plan_t *plan)
{
    assert(bine_has_hierarchy(&plan->call));
    const bine_call_t *call = &plan->call;
    const bine_topology_t *topology = call->topology;
    int level = bine_shared_level(call);
    const int *first = topology->levels[level].first;
    int me = bine_topology_index(topology, call->rank);
    cluster_t own = cluster_at(first, bine_topology_cluster_of(topology, level, call->rank));

    int pool_count = (call->size - me % own.size + own.size - 1) / own.size;
    int slots = pool_count * own.size;
    bine_range_t pools = bine_plan_temporary(plan, call->count * (size_t) slots);
    pool_blocks(plan, own, pools);

    bine_moves_t *moves = bine_moves_create(plan, (size_t) call->size + (size_t) slots, true);
    for (int pool = 0; pool < pool_count; ++pool) {
        for (int slot = pool; slot < slots; slot += pool_count) {
            bine_moves_send(moves, bine_topology_rank(topology, me % own.size + pool * own.size),
                            bine_range_part(pools, slot, slots));
        }
    }
    for (int i = 0; i < topology->levels[level].count; ++i) {
        cluster_t cluster = cluster_at(first, i);
        for (int index = cluster.first; index < cluster.first + cluster.size; ++index) {
            bine_moves_receive(
                moves, bine_topology_rank(topology, leader(cluster, me)),
                bine_call_blocks(call, call->size + bine_topology_rank(topology, index), 1));
        }
    }
}
