/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A hierarchy is the levels of a topology, as teams, without those that join nothing. The members
 * of the innermost level are ranks, those of any other are the clusters of the level inside it, and
 * the top is one cluster.
 *
 * A lane is a part of the vector that takes its own way through the levels. In each lane one member
 * leads each cluster. Successive lanes take successive leaders, so that all members share the
 * scarce links and the arithmetic.
 *
 *   top     0 ------------------- 4              one rank of each group
 *   group   0 ------ 2            4 ------ 6     one rank of each node in this rank's group
 *   node    0 - 1    2 - 3        4 - 5    6 - 7     the ranks of this rank's node
 */

#ifndef BINE_CORE_COMPOSE_HIERARCHY_H
#define BINE_CORE_COMPOSE_HIERARCHY_H

#include "core/compose/costs.h"
#include "core/patterns/tree.h"

typedef struct bine_hierarchy_t {
    const bine_topology_t *topology;
    int top;
    struct {
        bine_level_t clusters;
        bine_medium_t medium; /* between its members */
        int own;              /* this rank's cluster */
        int period;           /* lanes after which its leaders and the inner levels' would repeat */
    } levels[BINE_LEVELS + 1];
} bine_hierarchy_t;

typedef struct bine_lane_t {
    const bine_hierarchy_t *hierarchy;
    int number;
    int root_members[BINE_LEVELS + 1]; /* by level: the member that has the root, or BINE_NOBODY */
    int reach;                         /* the outermost level in whose team this rank is */
} bine_lane_t;

/* The ranks that represent the members of this rank's cluster at one level, in one lane. */
typedef struct bine_cluster_t {
    bine_team_t team;
    int leader;         /* the member that is also in the next level's team, or has the root */
    bine_view_t blocks; /* the call's blocks that belong to each member */
} bine_cluster_t;

/* Whether there are several nodes, and some ranks are closer to each other than others. */
bool bine_has_hierarchy(const bine_call_t *call);

/* The innermost level, from the node outwards, at which some ranks share a cluster. */
int bine_shared_level(const bine_call_t *call);

/* Whether several groups are known, at any level. */
static inline bool bine_has_groups(const bine_call_t *call)
{
    return bine_call_clusters(call, BINE_GROUP) > 1;
}

/* Any call has one, if only of a single level. It lives as long as the plan. */
const bine_hierarchy_t *bine_hierarchy(bine_plan_t *plan);

/* The task of one level, with the call's vector cut into `lanes` that all have the same root. */
bine_task_t bine_hierarchy_task(const bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                                int level, int lanes);

/* Lane `number`. The root leads all clusters that it is in, and may be BINE_NOBODY. */
const bine_lane_t *bine_hierarchy_lane(bine_plan_t *plan, const bine_hierarchy_t *hierarchy,
                                       int number, int root);

/* Lane 0, with the call's root if it has one. */
const bine_lane_t *bine_hierarchy_leaders(bine_plan_t *plan, const bine_hierarchy_t *hierarchy);

bine_cluster_t bine_lane_cluster(bine_plan_t *plan, const bine_lane_t *lane, int level);

/* The rank that represents a member of any cluster in a lane. */
int bine_lane_rank(const bine_lane_t *lane, int level, int member);

/* For the classic algorithms: the nodes alone, whatever is inside or around them. */
typedef struct bine_nodes_t {
    bine_cluster_t own;
    bine_cluster_t leaders;
    int number; /* of this rank's node */
    int most_ranks;
} bine_nodes_t;

bine_nodes_t bine_nodes(bine_plan_t *plan);

#endif
