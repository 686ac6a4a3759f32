/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * At each level, the i-th members of all clusters form a lane and swap what they hold; in a small
 * cluster a member serves several lanes. After that each cluster holds everything, shared out among
 * its members, and goes on in the same way inside.
 */

#include "compose/lanes.h"

#include "compose/timing.h"
#include "patterns/butterfly_stages.h"
#include "patterns/ring.h"

/* Up to here a ring takes at most one more round than a butterfly, and loads all links alike. */
#define MOST_FOR_RING 4

/* The ranks at consecutive places in the topology, and the blocks that each of them holds. */
typedef struct holders_t {
    const int *ranks;
    int count;
    bine_view_t blocks;
} holders_t;

static int rounds_for(int members)
{
    return members <= MOST_FOR_RING ? members - 1 : bine_ceil_log2(members);
}

static void allgather(bine_plan_t *plan, bine_team_t team, bine_view_t blocks, bool packed)
{
    bine_stage_t *stage =
        team.size <= MOST_FOR_RING
            ? bine_ring_allgather(plan, team, blocks)
            : bine_butterfly_allgather(plan, team, blocks,
                                       bine_butterfly_create(plan, BINE_RULE_BINE, team.size));
    stage->packed = packed;
}

/* The first lane of a member in a cluster. What the member holds travels in that lane. */
static int first_lane(int member, int members, int lanes)
{
    return (int) (((long long) member * lanes + members - 1) / members);
}

static int member_in_lane(int lane, int members, int lanes)
{
    return (int) ((long long) lane * members / lanes);
}

/*
 * One level. Cluster c is the holders first[c] - first[0] to first[c + 1] - first[0] - 1. Returns
 * the holders in cluster `own` afterwards.
 */
static holders_t cross_clusters(bine_plan_t *plan, const holders_t *holders, const int *first,
                                int clusters, int own, bool packed)
{
    int lanes = 0;
    for (int c = 0; c < clusters; ++c) {
        lanes = bine_max(lanes, first[c + 1] - first[c]);
    }
    holders_t after = {holders->ranks + first[own] - first[0], first[own + 1] - first[own],
                       holders->blocks};
    int *cells = bine_plan_allocate(plan, (size_t) plan->call.size, sizeof(int));
    int *bounds = bine_plan_allocate(plan, (size_t) after.count + 1, sizeof(int));
    after.blocks.cells = cells;
    after.blocks.bounds = bounds;

    bine_parallel_t parallel = bine_parallel(plan);
    for (int lane = 0, listed = 0; lane < lanes; ++lane) {
        int own_member = member_in_lane(lane, after.count, lanes);
        bool is_mine = after.ranks[own_member] == plan->call.rank;
        int *ranks = is_mine ? bine_plan_allocate(plan, (size_t) clusters, sizeof(int)) : NULL;
        int *starts = is_mine ? bine_plan_allocate(plan, (size_t) clusters + 1, sizeof(int)) : NULL;

        for (int c = 0; c < clusters; ++c) {
            int members = first[c + 1] - first[c];
            int member = member_in_lane(lane, members, lanes);
            int holder = first[c] - first[0] + member;
            if (is_mine) {
                ranks[c] = holders->ranks[holder];
                starts[c] = listed;
            }
            if (lane == first_lane(member, members, lanes)) {
                listed += bine_view_list_cells(&holders->blocks, holder, cells + listed);
            }
        }
        bounds[own_member + 1] = listed;

        if (is_mine) {
            bine_view_t blocks = after.blocks;
            starts[clusters] = listed;
            blocks.bounds = starts;
            bine_parallel_branch(plan, &parallel, 0);
            allgather(plan, bine_team_of(ranks, clusters, plan->call.rank), blocks, packed);
        }
    }
    return after;
}

void bine_lanes_allgather(bine_plan_t *plan, const bine_hierarchy_t *hierarchy, bool packed)
{
    const bine_topology_t *topology = &hierarchy->topology;
    holders_t holders = {topology->ranks, topology->size, bine_view_of_call(&plan->call)};
    holders.blocks.cells = topology->ranks;
    holders = cross_clusters(plan, &holders, topology->group_first, topology->group_count,
                             hierarchy->group, packed);

    int first_node = hierarchy->first_node[hierarchy->group];
    holders = cross_clusters(plan, &holders, &topology->node_first[first_node],
                             hierarchy->first_node[hierarchy->group + 1] - first_node,
                             hierarchy->node - first_node, packed);
    bine_allow_rounds(plan, rounds_for(hierarchy->most_nodes_in_group));

    allgather(plan, bine_team_of(holders.ranks, holders.count, plan->call.rank), holders.blocks,
              packed);
    bine_allow_rounds(plan, rounds_for(hierarchy->most_ranks_in_node));
}
