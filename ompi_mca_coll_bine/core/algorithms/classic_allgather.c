/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The classic allgathers, some of which also serve allgatherv. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/mesh.h"
#include "core/compose/timing.h"
#include "core/patterns/bruck.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/direct.h"
#include "core/patterns/doubling.h"
#include "core/patterns/ring.h"
#include "core/compose/hierarchy.h"

static bine_view_t blocks(const bine_plan_t *plan)
{
    return bine_view_of_call(&plan->call);
}

static void on_mesh(bine_plan_t *plan, int dimensions)
{
    bine_grid_t mesh;
    bine_mesh_factor(plan->call.size, dimensions, &mesh);
    bine_mesh_allgather(plan, plan->world, blocks(plan), &mesh, 0);
}

void bine_allgather_2dmesh(bine_plan_t *plan)
{
    on_mesh(plan, 2);
}

void bine_allgather_3dmesh(bine_plan_t *plan)
{
    on_mesh(plan, 3);
}

void bine_allgather_bruck(bine_plan_t *plan)
{
    bine_bruck_allgather(plan, plan->world, blocks(plan), 2)->packed =
        bine_blocks_are_short(&plan->call);
}

void bine_allgather_k_bruck(bine_plan_t *plan)
{
    bine_bruck_allgather(plan, plan->world, blocks(plan), bine_call_radix(&plan->call))->packed =
        bine_blocks_are_short(&plan->call);
}

void bine_allgather_sparbit(bine_plan_t *plan)
{
    bine_sparbit_allgather(plan, plan->world, blocks(plan))->packed =
        bine_blocks_are_short(&plan->call);
}

void bine_allgather_blocking_ring(bine_plan_t *plan)
{
    bine_ring_allgather(plan, plan->world, blocks(plan))->lockstep = true;
}

void bine_allgather_flowing_ring(bine_plan_t *plan)
{
    bine_ring_allgather(plan, plan->world, blocks(plan));
}

void bine_allgather_pair(bine_plan_t *plan)
{
    bine_direct_allgather(plan, plan->world, blocks(plan), BINE_BY_XOR, BINE_ONE_BY_ONE);
}

void bine_allgather_shift(bine_plan_t *plan)
{
    bine_direct_allgather(plan, plan->world, blocks(plan), BINE_BY_SHIFT, BINE_ONE_BY_ONE);
}

void bine_allgather_spread(bine_plan_t *plan)
{
    bine_direct_allgather(plan, plan->world, blocks(plan), BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
}

void bine_allgather_doubling(bine_plan_t *plan)
{
    bine_doubling_allgather(plan, plan->world, blocks(plan));
}

void bine_allgather_halving(bine_plan_t *plan)
{
    bine_butterfly_allgather_by_position(plan, plan->world, blocks(plan), BINE_RULE_XOR);
}

static void all_at_once(bine_plan_t *plan, const bine_cluster_t *cluster)
{
    bine_direct_allgather(plan, cluster->team, cluster->blocks, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
}

void bine_allgather_smp_simple(bine_plan_t *plan)
{
    bine_nodes_t nodes = bine_nodes(plan);
    all_at_once(plan, &nodes.own);
    all_at_once(plan, &nodes.leaders);
    bine_tree_broadcast(plan, nodes.own.team, bine_call_vector(&plan->call), 0, bine_tree_flat);
}

void bine_allgather_smp_ring(bine_plan_t *plan)
{
    bine_nodes_t nodes = bine_nodes(plan);
    all_at_once(plan, &nodes.own);
    bine_ring_allgather(plan, nodes.leaders.team, nodes.leaders.blocks);

    /* The other nodes' blocks go down the chain in the order in which the ring brings them. */
    int *chunks = bine_plan_allocate(plan, (size_t) plan->call.size, sizeof(int));
    int *bounds = bine_plan_allocate(plan, 2, sizeof(int));
    for (int back = 1; back < nodes.leaders.team.size; ++back) {
        int node = bine_mod(nodes.number - back, nodes.leaders.team.size);
        bounds[1] += bine_view_list_chunks(&nodes.leaders.blocks, node, chunks + bounds[1]);
    }
    bine_stage_t *chain =
        bine_tree_broadcast(plan, nodes.own.team, (bine_range_t){0}, 0, bine_tree_chain);
    chain->view = blocks(plan);
    chain->view.chunks = chunks;
    chain->view.bounds = bounds;
    bine_allow_rounds(plan, nodes.most_ranks - 1);
}

/* The i-th ranks of all nodes form ring i. In a smaller node, a rank serves several rings. */
static int member_in_ring(int ring, int members, int rings)
{
    return (int) ((long long) ring * members / rings);
}

/* Lists the chunks of a ring, node by node: a rank's block travels in its first ring. */
static bine_team_t list_ring(bine_plan_t *plan, const bine_nodes_t *nodes, int ring, int *chunks,
                             int *listed, int *starts)
{
    const bine_view_t *of_nodes = &nodes->leaders.blocks;
    int count = nodes->leaders.team.size;
    int *ranks = bine_plan_allocate(plan, (size_t) count, sizeof(int));
    for (int node = 0; node < count; ++node) {
        int first = NULL == of_nodes->bounds ? node : of_nodes->bounds[node];
        int members = NULL == of_nodes->bounds ? 1 : of_nodes->bounds[node + 1] - first;
        int member = member_in_ring(ring, members, nodes->most_ranks);
        ranks[node] = NULL == of_nodes->chunks ? first + member : of_nodes->chunks[first + member];
        starts[node] = *listed;
        if (0 == ring || member != member_in_ring(ring - 1, members, nodes->most_ranks)) {
            chunks[(*listed)++] = ranks[node];
        }
    }
    starts[count] = *listed;
    return bine_team_of(ranks, count, plan->call.rank);
}

void bine_allgather_lane_rings(bine_plan_t *plan)
{
    bine_nodes_t nodes = bine_nodes(plan);
    int *chunks = bine_plan_allocate(plan, (size_t) plan->call.size, sizeof(int));
    int *of_mates = bine_plan_allocate(plan, (size_t) nodes.own.team.size + 1, sizeof(int));
    bine_view_t view = blocks(plan);
    view.chunks = chunks;
    bine_parallel_t parallel = bine_parallel(plan);
    for (int ring = 0, listed = 0; ring < nodes.most_ranks; ++ring) {
        int *starts = bine_plan_allocate(plan, (size_t) nodes.leaders.team.size + 1, sizeof(int));
        bine_team_t team = list_ring(plan, &nodes, ring, chunks, &listed, starts);
        of_mates[member_in_ring(ring, nodes.own.team.size, nodes.most_ranks) + 1] = listed;
        view.bounds = starts;
        bine_parallel_branch(plan, &parallel, 0);
        bine_ring_allgather(plan, team, view);
    }
    bine_parallel_join(plan, &parallel);
    view.bounds = of_mates;
    bine_direct_allgather(plan, nodes.own.team, view, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
}
