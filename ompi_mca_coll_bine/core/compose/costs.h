/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The costs by which `auto` chooses among flat algorithms and `bine_hier` chooses a pattern
 * for each level. The prices are those of model.h, and every member has one link.
 *
 *   A round costs a latency, and a message costs its bytes and an overhead.
 *   Where the groups are unknown, only a hop to the next member is sure to have its link to itself.
 *   Bine's hops share links, and longer ones share more.
 *
 * Choices are made where two costs are equal, so time does not jump between neighbouring sizes.
 */

#ifndef BINE_CORE_COMPOSE_COSTS_H
#define BINE_CORE_COMPOSE_COSTS_H

#include "core/compose/thresholds.h"

typedef enum bine_medium_t {
    BINE_IN_NODE,
    BINE_ON_MAPPED_NETWORK, /* all members are equally far apart */
    BINE_ON_UNMAPPED_NETWORK
} bine_medium_t;

/* A task is the work of the members of one level, as the cost model sees it. */
typedef struct bine_task_t {
    const bine_call_t *call;
    bine_medium_t medium;
    int distance; /* on a mapped network: 1 in the smallest groups, and one more for each level */
    int members;
    size_t bytes;
    int lanes; /* the parts of those bytes that run side by side */
    int ports; /* the nodes of one member, which share the overhead of its lanes */
    int roots; /* in a broadcast: how many members take turns to be the root */
} bine_task_t;

typedef enum bine_way_t {
    BINE_BY_TREE,      /* with radix 2, Bine's */
    BINE_BY_TWO_TREES, /* even lanes by one, and odd ones by its mirror image */
    BINE_BY_WHOLE,     /* whole vectors are swapped */
    BINE_BY_BUTTERFLY, /* Bine's, in blocks */
    BINE_BY_CIRCULANT,
    BINE_BY_NEIGHBOURS /* a ring or a chain */
} bine_way_t;

typedef struct bine_choice_t {
    bine_way_t way;
    int radix;
    double cost;
} bine_choice_t;

/* The task of all ranks of a call whose network has no levels. */
static inline bine_task_t bine_flat_task(const bine_call_t *call, int members)
{
    return (bine_task_t){call, BINE_ON_UNMAPPED_NETWORK, 0, members, bine_call_bytes(call), 1, 1,
                         1};
}

/*
 * These also price the reversed collectives. bine_cheapest_tree() is for a level of a hierarchy,
 * and chooses among one tree, two trees and a chain.
 */
bine_choice_t bine_cheapest_tree(const bine_task_t *task);
bine_choice_t bine_cheapest_broadcast(const bine_task_t *task);
bine_choice_t bine_cheapest_allgather(const bine_task_t *task);
bine_choice_t bine_cheapest_allreduce(const bine_task_t *task);
bine_choice_t bine_cheapest_scatter(const bine_task_t *task);

/* The best radix for an alltoall of short blocks, on a network without levels. */
int bine_cheapest_alltoall(const bine_call_t *call);

/* Whether an alltoall of any kind costs less with its short blocks pooled in a level's clusters. */
bool bine_pooling_pays(const bine_call_t *call, int level);

/* Into how many blocks a circulant broadcast best cuts its vector. */
int bine_circulant_blocks(const bine_call_t *call);

/* The cost of a pipelined chain through all members, where the groups are unknown. */
double bine_chain_cost(const bine_call_t *call, int members);

/* The best radix for a scan, or BINE_CHAIN. */
int bine_cheapest_prefix(const bine_call_t *call, int members, int widest_radix);

#endif
