/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The collectives that bine knows, and what kind each is. */

#ifndef BINE_PLAN_COLLECTIVE_H
#define BINE_PLAN_COLLECTIVE_H

#include <stdbool.h>

typedef enum bine_collective_t {
    BINE_ALLGATHER,
    BINE_ALLGATHERV,
    BINE_ALLREDUCE,
    BINE_ALLTOALL,
    BINE_ALLTOALLV,
    BINE_BARRIER,
    BINE_BCAST,
    BINE_GATHER,
    BINE_REDUCE,
    BINE_REDUCE_SCATTER,
    BINE_REDUCE_SCATTER_BLOCK,
    BINE_SCATTER,
    BINE_COLLECTIVE_COUNT
} bine_collective_t;

/* A set of collectives is a mask of these bits. */
#define BINE_BIT(collective) (1U << (collective))

const char *bine_collective_name(bine_collective_t collective);

/* Looks a name up in any letter case. */
bool bine_collective_parse(const char *name, bine_collective_t *collective);

static inline bool bine_collective_in(bine_collective_t collective, unsigned set)
{
    return 0 != (BINE_BIT(collective) & set);
}

/* Takes an MPI_Op. */
static inline bool bine_collective_reduces(bine_collective_t collective)
{
    return bine_collective_in(collective, BINE_BIT(BINE_ALLREDUCE) | BINE_BIT(BINE_REDUCE)
                                              | BINE_BIT(BINE_REDUCE_SCATTER)
                                              | BINE_BIT(BINE_REDUCE_SCATTER_BLOCK));
}

static inline bool bine_collective_has_root(bine_collective_t collective)
{
    return bine_collective_in(collective, BINE_BIT(BINE_BCAST) | BINE_BIT(BINE_GATHER)
                                              | BINE_BIT(BINE_REDUCE) | BINE_BIT(BINE_SCATTER));
}

/* Its vector is made of one block per rank. */
static inline bool bine_collective_has_blocks(bine_collective_t collective)
{
    return !bine_collective_in(collective, BINE_BIT(BINE_ALLREDUCE) | BINE_BIT(BINE_BARRIER)
                                               | BINE_BIT(BINE_BCAST) | BINE_BIT(BINE_REDUCE));
}

/* Its blocks may differ in length. */
static inline bool bine_collective_has_offsets(bine_collective_t collective)
{
    return bine_collective_in(collective, BINE_BIT(BINE_ALLGATHERV) | BINE_BIT(BINE_ALLTOALLV)
                                              | BINE_BIT(BINE_REDUCE_SCATTER));
}

/* Every pair of ranks has a block of its own. */
static inline bool bine_collective_is_personalised(bine_collective_t collective)
{
    return bine_collective_in(collective, BINE_BIT(BINE_ALLTOALL) | BINE_BIT(BINE_ALLTOALLV));
}

#endif
