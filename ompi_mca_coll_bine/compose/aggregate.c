/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "compose/aggregate.h"

#include "patterns/moves.h"
#include "patterns/node.h"
#include "plan/arithmetic.h"

/* Ranks are named by their places in the topology. */
typedef struct cluster_t {
    int first;
    int size;
} cluster_t;

static cluster_t cluster_at(const int *first, int cluster)
{
    return (cluster_t){first[cluster], first[cluster + 1] - first[cluster]};
}

/* The member of a cluster that carries its blocks for a place. It carries for every size-th. */
static int carrier(cluster_t cluster, int place)
{
    return cluster.first + bine_mod(place - cluster.first, cluster.size);
}

/*
 * The pools have a row for each member of the cluster. Column i holds their blocks for the i-th
 * place that this rank carries for.
 */
static void pool_by_messages(bine_plan_t *plan, cluster_t own, bine_range_t pools)
{
    const bine_call_t *call = &plan->call;
    const int *ranks = call->topology->ranks;
    bine_moves_t *moves = bine_moves_create(plan, (size_t) call->size + (size_t) own.size, true);
    for (int mate = own.first; mate < own.first + own.size; ++mate) {
        for (int place = mate % own.size; place < call->size; place += own.size) {
            bine_moves_send(moves, ranks[mate], bine_call_blocks(call, ranks[place], 1));
        }
        bine_moves_receive(moves, ranks[mate], bine_range_part(pools, mate - own.first, own.size));
    }
}

/* For a node whose members all carry for equally many places. Returns the pools. */
static bine_range_t pool_through_memory(bine_plan_t *plan, cluster_t own)
{
    const bine_call_t *call = &plan->call;
    const int *ranks = call->topology->ranks;
    bine_range_t both = bine_plan_temporary(plan, 2 * bine_call_vector(call).length);
    bine_moves_t *moves = bine_moves_create(plan, 2 * (size_t) call->size, false);
    for (int mate = own.first, slot = 0; mate < own.first + own.size; ++mate) {
        for (int place = mate % own.size; place < call->size; place += own.size) {
            bine_moves_copy(moves, bine_call_blocks(call, ranks[place], 1),
                            bine_range_part(both, slot++, 2 * call->size));
        }
    }
    bine_node_collective(plan, bine_team_of(ranks + own.first, own.size, call->rank), BINE_ALLTOALL,
                         0, both);
    return bine_range_part(both, 1, 2);
}

static bine_range_t pool_blocks(bine_plan_t *plan, cluster_t own, bool is_node, int pool_count)
{
    const bine_call_t *call = &plan->call;
    bool has_memory = is_node && bine_node_memory_is_ready(call);
    if (has_memory && own.size > 1 && 0 == call->size % own.size) {
        return pool_through_memory(plan, own);
    }
    bine_range_t pools =
        bine_plan_temporary(plan, call->count * (size_t) pool_count * (size_t) own.size);
    pool_by_messages(plan, own, pools);
    plan->rounds += has_memory; /* other nodes take two */
    return pools;
}

void bine_aggregate_alltoall(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    const bine_topology_t *topology = call->topology;
    bool by_node = topology->node_count < topology->size;
    const int *first = by_node ? topology->node_first : topology->group_first;
    int clusters = by_node ? topology->node_count : topology->group_count;
    int me = topology->index_of[call->rank];
    cluster_t own = cluster_at(first, bine_cluster_at(first, clusters, me));

    int pool_count = (call->size - me % own.size + own.size - 1) / own.size;
    bine_range_t pools = pool_blocks(plan, own, by_node, pool_count);

    int slots = pool_count * own.size;
    bine_moves_t *moves = bine_moves_create(plan, (size_t) call->size + (size_t) slots, true);
    for (int pool = 0; pool < pool_count; ++pool) {
        for (int slot = pool; slot < slots; slot += pool_count) {
            bine_moves_send(moves, topology->ranks[me % own.size + pool * own.size],
                            bine_range_part(pools, slot, slots));
        }
    }
    for (int i = 0; i < clusters; ++i) {
        cluster_t cluster = cluster_at(first, i);
        for (int place = cluster.first; place < cluster.first + cluster.size; ++place) {
            bine_moves_receive(moves, topology->ranks[carrier(cluster, me)],
                               bine_call_blocks(call, call->size + topology->ranks[place], 1));
        }
    }
}
