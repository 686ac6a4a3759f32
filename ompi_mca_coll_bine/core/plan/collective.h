/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The collectives that bine knows, and what kind each is. */

#ifndef BINE_CORE_PLAN_COLLECTIVE_H
#define BINE_CORE_PLAN_COLLECTIVE_H

#include <stdbool.h>

enum {
    BINE_REDUCES = 1 << 0, /* takes an MPI_Op */
    BINE_HAS_ROOT = 1 << 1,
    BINE_HAS_BLOCKS = 1 << 2,      /* its vector is made of one block per rank or edge */
    BINE_HAS_OFFSETS = 1 << 3,     /* its blocks may differ in length */
    BINE_IS_PERSONALISED = 1 << 4, /* each block has one target */
    BINE_HAS_EDGES = 1 << 5,       /* only the two ends of a block know its length */
    BINE_HAS_NEIGHBORS = 1 << 6,   /* the communicator's topology gives the edges */
    BINE_IS_PREFIX = 1 << 7        /* a rank's result leaves out the ranks after it */
};

#define BINE_ALONG_EDGES                                                                           \
    (BINE_HAS_BLOCKS | BINE_HAS_OFFSETS | BINE_IS_PERSONALISED | BINE_HAS_EDGES)

/*
 * row(CONSTANT, name, traits). A row makes the collective's entry points in all three forms, its
 * parameters and counters, and its name in the tools.
 */
/* clang-format off */
#define BINE_COLLECTIVES(row)                                                                      \
    row(ALLGATHER, allgather, BINE_HAS_BLOCKS)                                                     \
    row(ALLGATHERV, allgatherv, BINE_HAS_BLOCKS | BINE_HAS_OFFSETS)                                \
    row(ALLREDUCE, allreduce, BINE_REDUCES)                                                        \
    row(ALLTOALL, alltoall, BINE_HAS_BLOCKS | BINE_IS_PERSONALISED)                                \
    row(ALLTOALLV, alltoallv, BINE_ALONG_EDGES)                                                    \
    row(ALLTOALLW, alltoallw, BINE_ALONG_EDGES)                                                    \
    row(BARRIER, barrier, 0)                                                                       \
    row(BCAST, bcast, BINE_HAS_ROOT)                                                               \
    row(EXSCAN, exscan, BINE_REDUCES | BINE_IS_PREFIX)                                             \
    row(GATHER, gather, BINE_HAS_BLOCKS | BINE_HAS_ROOT)                                           \
    row(GATHERV, gatherv, BINE_ALONG_EDGES | BINE_HAS_ROOT)                                        \
    row(NEIGHBOR_ALLGATHER, neighbor_allgather, BINE_ALONG_EDGES | BINE_HAS_NEIGHBORS)             \
    row(NEIGHBOR_ALLGATHERV, neighbor_allgatherv, BINE_ALONG_EDGES | BINE_HAS_NEIGHBORS)           \
    row(NEIGHBOR_ALLTOALL, neighbor_alltoall, BINE_ALONG_EDGES | BINE_HAS_NEIGHBORS)               \
    row(NEIGHBOR_ALLTOALLV, neighbor_alltoallv, BINE_ALONG_EDGES | BINE_HAS_NEIGHBORS)             \
    row(NEIGHBOR_ALLTOALLW, neighbor_alltoallw, BINE_ALONG_EDGES | BINE_HAS_NEIGHBORS)             \
    row(REDUCE, reduce, BINE_REDUCES | BINE_HAS_ROOT)                                              \
    row(REDUCE_SCATTER, reduce_scatter, BINE_REDUCES | BINE_HAS_BLOCKS | BINE_HAS_OFFSETS)         \
    row(REDUCE_SCATTER_BLOCK, reduce_scatter_block, BINE_REDUCES | BINE_HAS_BLOCKS)                \
    row(SCAN, scan, BINE_REDUCES | BINE_IS_PREFIX)                                                 \
    row(SCATTER, scatter, BINE_HAS_BLOCKS | BINE_HAS_ROOT)                                         \
    row(SCATTERV, scatterv, BINE_ALONG_EDGES | BINE_HAS_ROOT)
/* clang-format on */

#define BINE_CONSTANT_OF(constant, name, traits) BINE_##constant,
#define BINE_TRAITS_OF(constant, name, traits) (traits),

typedef enum bine_collective_t {
    BINE_COLLECTIVES(BINE_CONSTANT_OF) BINE_COLLECTIVE_COUNT
} bine_collective_t;

typedef enum bine_form_t {
    BINE_BLOCKING,
    BINE_NONBLOCKING,
    BINE_PERSISTENT,
    BINE_FORM_COUNT
} bine_form_t;

/* A set of collectives is a mask of these bits. */
#define BINE_BIT(collective) (1U << (collective))

/* Open MPI skips the blocking forms of these on a rank whose counts are 0, while others go on. */
#define BINE_SKIPPABLE (BINE_BIT(BINE_NEIGHBOR_ALLGATHER) | BINE_BIT(BINE_NEIGHBOR_ALLTOALL))

/* No rank can finish one of these before all have started it. */
#define BINE_SYNCHRONISING                                                                         \
    (BINE_BIT(BINE_ALLGATHER) | BINE_BIT(BINE_ALLREDUCE) | BINE_BIT(BINE_ALLTOALL)                 \
     | BINE_BIT(BINE_BARRIER) | BINE_BIT(BINE_REDUCE_SCATTER_BLOCK))

/* These synchronise only if none of their blocks is empty, which every rank can tell. */
#define BINE_SYNCHRONISING_IF_FULL (BINE_BIT(BINE_ALLGATHERV) | BINE_BIT(BINE_REDUCE_SCATTER))

/* Returns a name such as allreduce, iallreduce or allreduce_init. */
const char *bine_form_name(bine_collective_t collective, bine_form_t form);

static inline const char *bine_collective_name(bine_collective_t collective)
{
    return bine_form_name(collective, BINE_BLOCKING);
}

/* Both look a name up in any letter case. The second knows only blocking names. */
bool bine_form_parse(const char *name, bine_collective_t *collective, bine_form_t *form);
bool bine_collective_parse(const char *name, bine_collective_t *collective);

static inline bool bine_collective_in(bine_collective_t collective, unsigned set)
{
    return 0 != (BINE_BIT(collective) & set);
}

static inline bool bine_collective_is(bine_collective_t collective, unsigned trait)
{
    static const unsigned char traits[] = {BINE_COLLECTIVES(BINE_TRAITS_OF)};
    return 0 != (traits[collective] & trait);
}

static inline bool bine_collective_reduces(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_REDUCES);
}

static inline bool bine_collective_has_root(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_HAS_ROOT);
}

static inline bool bine_collective_has_blocks(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_HAS_BLOCKS);
}

static inline bool bine_collective_has_offsets(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_HAS_OFFSETS);
}

static inline bool bine_collective_is_personalised(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_IS_PERSONALISED);
}

static inline bool bine_collective_has_edges(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_HAS_EDGES);
}

static inline bool bine_collective_has_neighbors(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_HAS_NEIGHBORS);
}

static inline bool bine_collective_is_prefix(bine_collective_t collective)
{
    return bine_collective_is(collective, BINE_IS_PREFIX);
}

#endif
