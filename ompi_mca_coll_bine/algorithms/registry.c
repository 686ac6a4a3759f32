/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "algorithms/registry.h"

#include "algorithms/builders.h"

#include <strings.h>

#define ALLGATHER BINE_BIT(BINE_ALLGATHER)
#define ALLGATHERV BINE_BIT(BINE_ALLGATHERV)
#define ALLREDUCE BINE_BIT(BINE_ALLREDUCE)
#define ALLTOALL BINE_BIT(BINE_ALLTOALL)
#define BARRIER BINE_BIT(BINE_BARRIER)
#define BCAST BINE_BIT(BINE_BCAST)
#define GATHER BINE_BIT(BINE_GATHER)
#define REDUCE BINE_BIT(BINE_REDUCE)
#define REDUCE_SCATTERS (BINE_BIT(BINE_REDUCE_SCATTER) | BINE_BIT(BINE_REDUCE_SCATTER_BLOCK))
#define SCATTER BINE_BIT(BINE_SCATTER)
#define ALL_BUT_ALLTOALLV (BINE_BIT(BINE_COLLECTIVE_COUNT) - 1 - BINE_BIT(BINE_ALLTOALLV))

#define COMMUTATIVE BINE_NEEDS_COMMUTATIVE
#define GRID BINE_NEEDS_GRID
#define POWER_OF_TWO BINE_NEEDS_POWER_OF_TWO

#define HIERARCHICAL BINE_TAG_HIERARCHICAL

/* By rising number. A number, once released, never changes and is never used again. */
static const bine_algorithm_t rows[] = {
    {2, "bine", ALLGATHER | ALLGATHERV | REDUCE_SCATTERS, bine_allgather_bine, COMMUTATIVE, 0,
     "Bine butterfly: short blocks packed, long ones block by block"},
    {2, "bine", ALLREDUCE, bine_allreduce_bine, COMMUTATIVE, 0,
     "bine_latency for short vectors, bine_bandwidth for long ones"},
    {2, "bine", ALLTOALL, bine_alltoall_bine, 0, 0, "Blocks relayed along a Bine butterfly"},
    {2, "bine", BARRIER, bine_allreduce_latency, COMMUTATIVE, 0,
     "Empty messages along a Bine butterfly"},
    {2, "bine", BCAST | REDUCE, bine_bcast_bine, COMMUTATIVE, 0,
     "bine_latency for short vectors, bine_bandwidth for long ones"},
    {2, "bine", GATHER | SCATTER, bine_scatter_bine, 0, 0, "Bine tree"},
    {3, "bine_latency", ALLREDUCE, bine_allreduce_latency, COMMUTATIVE, 0,
     "Whole vectors swapped along a Bine butterfly"},
    {3, "bine_latency", BCAST | REDUCE, bine_bcast_latency, COMMUTATIVE, 0,
     "The whole vector along a Bine tree"},
    {4, "bine_bandwidth", ALLREDUCE, bine_allreduce_bandwidth, COMMUTATIVE, 0,
     "Reduce-scatter and allgather along a Bine butterfly"},
    {4, "bine_bandwidth", BCAST | REDUCE, bine_bcast_bandwidth, COMMUTATIVE, 0,
     "The vector in blocks, each on its own tree in a Bine butterfly"},
    {5, "bine_block_by_block", ALLGATHER | REDUCE_SCATTERS, bine_allgather_block_by_block,
     COMMUTATIVE, 0, "Bine butterfly with one message per run of blocks"},
    {6, "bine_permute", ALLGATHER | REDUCE_SCATTERS, bine_allgather_permute, COMMUTATIVE, 0,
     "Bine butterfly with blocks reordered locally, one message per step"},
    {7, "bine_send", ALLGATHER | REDUCE_SCATTERS, bine_allgather_send, COMMUTATIVE | POWER_OF_TWO,
     0, "Bine butterfly with one extra exchange instead of local copies"},
    {8, "bine_two_blocks", ALLGATHER | REDUCE_SCATTERS, bine_allgather_two_blocks, COMMUTATIVE, 0,
     "Bine butterfly in the opposite distance order, at most two runs per step"},
    {9, "ordered", ALLREDUCE, bine_allreduce_ordered, 0, 0,
     "XOR butterfly, nearest first; keeps rank order"},
    {9, "ordered", REDUCE, bine_bcast_ordered, 0, 0, "Tree of rank intervals; keeps rank order"},
    {9, "ordered", REDUCE_SCATTERS, bine_allgather_ordered, 0, 0,
     "XOR butterfly, nearest first; keeps rank order"},
    {10, "bine_hier", ALLGATHER | ALLGATHERV | REDUCE_SCATTERS, bine_hier_allgather, COMMUTATIVE,
     HIERARCHICAL, "Across groups, then nodes, then ranks; every block enters each group once"},
    {10, "bine_hier", ALLREDUCE | BARRIER, bine_hier_allreduce, COMMUTATIVE, HIERARCHICAL,
     "Lanes reduced inside each group, combined across groups, and spread again"},
    {10, "bine_hier", ALLTOALL, bine_hier_alltoall, 0, HIERARCHICAL,
     "Short blocks pooled in each node or group, long ones sent directly"},
    {10, "bine_hier", BCAST | REDUCE, bine_hier_bcast, COMMUTATIVE, HIERARCHICAL,
     "Pipelined lanes on two trees across groups, and on Bine trees inside them"},
    {10, "bine_hier", GATHER | SCATTER, bine_hier_scatter, 0, HIERARCHICAL,
     "Short blocks through one rank per group and node, long ones sent directly"},
    {11, "bine_cart", ALL_BUT_ALLTOALLV, bine_cart, COMMUTATIVE | GRID, 0,
     "Bine along each dimension of a grid in turn"},
    {12, "bine_cart_multiport", ALL_BUT_ALLTOALLV, bine_cart_multiport, COMMUTATIVE | GRID, 0,
     "bine_cart on 2D parts at once, to use every link of a D-dimensional torus"},
    {20, "recursive_doubling", ALLREDUCE, bine_allreduce_recursive_doubling, 0, 0,
     "Whole vectors swapped with XOR partners, folded to a power of two"},
    {21, "rabenseifner", ALLREDUCE, bine_allreduce_rabenseifner, 0, 0,
     "Reduce-scatter and allgather with XOR partners, folded to a power of two"},
};

const bine_algorithm_t *bine_algorithm_next(bine_collective_t collective,
                                            const bine_algorithm_t *previous)
{
    const bine_algorithm_t *end = rows + sizeof(rows) / sizeof(rows[0]);
    for (const bine_algorithm_t *row = NULL == previous ? rows : previous + 1; row < end; ++row) {
        if (bine_collective_in(collective, row->collectives)) {
            return row;
        }
    }
    return NULL;
}

const bine_algorithm_t *bine_algorithm_by_name(bine_collective_t collective, const char *name)
{
    const bine_algorithm_t *row = bine_algorithm_next(collective, NULL);
    while (NULL != row && 0 != strcasecmp(row->name, name)) {
        row = bine_algorithm_next(collective, row);
    }
    return row;
}

const bine_algorithm_t *bine_algorithm_by_number(bine_collective_t collective, int number)
{
    const bine_algorithm_t *row = bine_algorithm_next(collective, NULL);
    while (NULL != row && row->number != number) {
        row = bine_algorithm_next(collective, row);
    }
    return row;
}
