/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/hierarchy.h"

/* No plan has this many lanes. */
#define LONGEST_PERIOD 1024

bool bine_has_hierarchy(const bine_call_t *call)
{
    if (!bine_call_spans_nodes(call)) {
        return false;
    }
    return bine_call_clusters(call, bine_shared_level(call)) > 1;
}

int bine_shared_level(const bine_call_t *call)
{
    int level = BINE_NODE;
    while (bine_call_clusters(call, level) == call->size) {
        ++level;
    }
    return level;
}

/* A level with a single cluster of `members`. */
static bine_level_t whole_level(bine_plan_t *plan, int members)
{
    int *bounds = bine_plan_allocate(plan, 4, sizeof(int));
    bounds[1] = plan->call.size;
    bounds[3] = members;
    return (bine_level_t){1, bounds, bounds + 2, members, plan->call.size};
}

static bine_hierarchy_t *begin(bine_plan_t *plan)
{
    static const bine_topology_t consecutive;
    bine_hierarchy_t *hierarchy = bine_plan_allocate(plan, 1, sizeof(*hierarchy));
    hierarchy->topology = NULL == plan->call.topology ? &consecutive : plan->call.topology;
    hierarchy->top = -1;
    return hierarchy;
}

static int least_common_multiple(int a, int b)
{
    int multiple = a;
    while (0 != multiple % b && multiple < LONGEST_PERIOD) {
        multiple += a;
    }
    return multiple;
}

static void add_level(const bine_call_t *call, bine_hierarchy_t *hierarchy, bine_level_t clusters,
                      bool is_in_node)
{
    int inner_period = 1;
    for (int inner = 0; inner <= hierarchy->top; ++inner) {
        int members = bine_min(hierarchy->levels[inner].clusters.most_members, LONGEST_PERIOD);
        inner_period = bine_min(inner_period * members, LONGEST_PERIOD);
    }
    int level = ++hierarchy->top;
    hierarchy->levels[level].clusters = clusters;
    hierarchy->levels[level].medium = is_in_node              ? BINE_IN_NODE
                                      : bine_has_groups(call) ? BINE_ON_MAPPED_NETWORK
                                                              : BINE_ON_UNMAPPED_NETWORK;
    hierarchy->levels[level].own =
        bine_level_cluster_at(&clusters, bine_topology_index(hierarchy->topology, call->rank));
    hierarchy->levels[level].period = least_common_multiple(inner_period, clusters.most_members);
}

const bine_hierarchy_t *bine_hierarchy(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_hierarchy_t *hierarchy = begin(plan);
    for (int level = 0, inner = call->size; NULL != call->topology && inner > 1; ++level) {
        if (bine_call_clusters(call, level) < inner) {
            add_level(call, hierarchy, call->topology->levels[level], level <= BINE_NODE);
        }
        inner = bine_call_clusters(call, level);
    }
    if (hierarchy->top < 0) {
        add_level(call, hierarchy, whole_level(plan, call->size), true);
    }
    return hierarchy;
}

bine_task_t bine_hierarchy_task(const bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                                int level, int lanes)
{
    const bine_call_t *call = &plan->call;
    int all_members = 0 == level ? call->size : hierarchy->levels[level - 1].clusters.count;
    bine_medium_t medium = hierarchy->levels[level].medium;
    int all_ports = BINE_IN_NODE == medium ? call->size : bine_call_clusters(call, BINE_NODE);
    int distance = 0;
    for (int inner = 0; inner <= level; ++inner) {
        distance += BINE_ON_MAPPED_NETWORK == hierarchy->levels[inner].medium;
    }
    return (bine_task_t){.call = call,
                         .medium = medium,
                         .distance = distance,
                         .members = hierarchy->levels[level].clusters.most_members,
                         .bytes = bine_call_bytes(call),
                         .lanes = lanes,
                         .ports = all_ports / all_members,
                         .roots = 1};
}

static int first_member(const bine_hierarchy_t *hierarchy, int level, int cluster)
{
    const int *first = hierarchy->levels[level].clusters.first_member;
    return NULL == first ? cluster : first[cluster];
}

/* The rotation skips a member after each period, so leaders meet other inner leaders. */
static int leader_of(const bine_lane_t *lane, int level, int cluster)
{
    int first = first_member(lane->hierarchy, level, cluster);
    int end = first_member(lane->hierarchy, level, cluster + 1);
    int root = lane->root_members[level];
    int turn = lane->number + lane->number / lane->hierarchy->levels[level].period * (0 != level);
    return first <= root && root < end ? root : first + turn % (end - first);
}

int bine_lane_rank(const bine_lane_t *lane, int level, int member)
{
    while (level > 0) {
        member = leader_of(lane, --level, member);
    }
    return bine_topology_rank(lane->hierarchy->topology, member);
}

static int own_member(const bine_plan_t *plan, const bine_hierarchy_t *hierarchy, int level)
{
    return 0 == level ? bine_topology_index(hierarchy->topology, plan->call.rank)
                      : hierarchy->levels[level - 1].own;
}

const bine_lane_t *bine_hierarchy_lane(bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                                       int number, int root)
{
    bine_lane_t *lane = bine_plan_allocate(plan, 1, sizeof(*lane));
    lane->hierarchy = hierarchy;
    lane->number = number;
    int index = BINE_NOBODY == root ? BINE_NOBODY : bine_topology_index(hierarchy->topology, root);
    for (int level = 0; level <= hierarchy->top; ++level) {
        lane->root_members[level] =
            0 == level || BINE_NOBODY == root
                ? index
                : bine_level_cluster_at(&hierarchy->levels[level - 1].clusters, index);
    }
    while (lane->reach < hierarchy->top
           && leader_of(lane, lane->reach, hierarchy->levels[lane->reach].own)
                  == own_member(plan, hierarchy, lane->reach)) {
        ++lane->reach;
    }
    return lane;
}

const bine_lane_t *bine_hierarchy_leaders(bine_plan_t *plan, const bine_hierarchy_t *hierarchy)
{
    bool has_root = bine_collective_has_root(plan->call.collective);
    return bine_hierarchy_lane(plan, hierarchy, 0, has_root ? plan->call.root : BINE_NOBODY);
}

typedef struct leaders_t {
    bine_roster_t roster;
    const bine_lane_t *lane;
    int level;
} leaders_t;

static int leader_rank(const bine_roster_t *roster, int member)
{
    const leaders_t *leaders = (const leaders_t *) roster;
    return bine_lane_rank(leaders->lane, leaders->level, member);
}

bine_cluster_t bine_lane_cluster(bine_plan_t *plan, const bine_lane_t *lane, int level)
{
    const bine_hierarchy_t *hierarchy = lane->hierarchy;
    int own = hierarchy->levels[level].own;
    int first = first_member(hierarchy, level, own);
    leaders_t *leaders = bine_plan_allocate(plan, 1, sizeof(*leaders));
    *leaders = (leaders_t){{leader_rank}, lane, level};
    bine_team_t team = {.size = first_member(hierarchy, level, own + 1) - first,
                        .me = level <= lane->reach ? own_member(plan, hierarchy, level) - first
                                                   : BINE_NOBODY,
                        .first = first,
                        .stride = 1,
                        .roster = &leaders->roster};
    bine_view_t blocks = bine_view_of_call(&plan->call);
    blocks.chunks = hierarchy->topology->ranks;
    blocks.bounds = 0 == level ? NULL : hierarchy->levels[level - 1].clusters.first;
    blocks.first_block = first;
    return (bine_cluster_t){team, leader_of(lane, level, own) - first, blocks};
}

bine_nodes_t bine_nodes(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    bine_hierarchy_t *hierarchy = begin(plan);
    bine_level_t nodes =
        NULL == call->topology ? whole_level(plan, call->size) : call->topology->levels[BINE_NODE];
    nodes.first_member = nodes.first;
    nodes.most_members = nodes.most_ranks;
    add_level(call, hierarchy, nodes, true);
    add_level(call, hierarchy, whole_level(plan, nodes.count), false);
    const bine_lane_t *lane = bine_hierarchy_leaders(plan, hierarchy);
    return (bine_nodes_t){bine_lane_cluster(plan, lane, 0), bine_lane_cluster(plan, lane, 1),
                          hierarchy->levels[0].own, nodes.most_ranks};
}
