/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * One rank's view of a collective call, free of MPI.
 *
 * Algorithms work in place on one logical vector of units: elements in a reduction, bytes
 * otherwise. A rank starts with its input range valid, and must end with its output range valid.
 *
 *   collective          input                 output
 *   allreduce           all                   all
 *   reduce              all                   all, at the root
 *   bcast               all, at the root      all
 *   allgather(v)        own block             all
 *   reduce_scatter(*)   all                   own block
 *   gather              own block             all, at the root
 *   scatter             all, at the root      own block
 *   scan                all                   all
 *   exscan              all                   all, but at rank 0
 *   alltoall            blocks 0 to p - 1     blocks p to 2p - 1
 *   those with edges    the sent blocks       the received blocks, which follow them
 *   barrier             an allreduce of one unit of no bytes
 *
 * An edge is a block with one source and one target. The n-th that a sends to b is the n-th that b
 * receives from a. These collectives have edges:
 *
 *                       sent blocks           received blocks
 *   alltoallv, -w       one for each rank     one from each rank
 *   gatherv             one for the root      one from each rank, at the root
 *   scatterv            the reverse
 *   neighbor_*          as listed             as listed
 */

#ifndef BINE_CORE_PLAN_CALL_H
#define BINE_CORE_PLAN_CALL_H

#include "core/plan/collective.h"
#include "core/plan/grid.h"
#include "core/plan/team.h"
#include "core/plan/topology.h"

#include <stddef.h>
#include <stdint.h>

#define BINE_DEFAULT_RADIX 4
#define BINE_MAX_RADIX 64

typedef struct bine_range_t {
    size_t offset;
    size_t length;
} bine_range_t;

typedef struct bine_neighbors_t {
    int targets;
    int sources;
    const int *ranks; /* targets, then sources; BINE_NOBODY for an empty, unsent block */
    bool is_grid;     /* two neighbours a dimension: the block from above is matched first */
    bool has_loops;   /* this rank is among its own targets */
} bine_neighbors_t;

/* Rescales the cost model's network prices for one call; see core/compose/model.h. */
typedef enum bine_bound_t {
    BINE_AS_MODELLED,
    BINE_LATENCY_BOUND,   /* messages are cheaper, so trees are wider */
    BINE_MESSAGE_BOUND,   /* messages are dearer, so they are fewer and longer */
    BINE_BANDWIDTH_BOUND, /* rounds and messages are cheaper, so pipelines are longer */
    BINE_BOUND_COUNT
} bine_bound_t;

typedef struct bine_call_t {
    bine_collective_t collective;
    int rank;
    int size;
    int root;
    /* Units in one block, or in the vector if the collective has no blocks. */
    size_t count;
    /* Instead of count, where blocks differ: each block's start, then the end of the last. */
    const size_t *offsets;
    size_t unit_bytes;
    bool commutative;
    bool has_user_op; /* a user's op, taken to cost more than moving its operands */
    bool has_kernel;  /* the op is bine's own, and may put its result over either operand */
    /* Rules out `shm`, so `one_node` runs its plan by messages. No builder may read it. */
    bool lacks_shared_memory;
    /* The user's segment size, or 0 to leave it to the algorithm. */
    size_t segment_bytes;
    /* The user's radix, or 0 for the default. */
    int radix;
    bine_bound_t bound;
    const struct bine_model_t *model;  /* NULL stands for a typical fabric */
    const bine_topology_t *topology;   /* NULL stands for one node */
    const bine_grid_t *grid;           /* NULL if the communicator has no shape */
    const bine_neighbors_t *neighbors; /* in a neighbourhood collective */
    /* A hash of the four above, for cached calls that outlive what those point to. */
    uint64_t fingerprint;
    /* With edges: the lengths of other ranks' blocks, or NULL; see core/compose/survey.h. */
    const uint8_t *survey;
} bine_call_t;

static inline size_t bine_range_end(bine_range_t range)
{
    return range.offset + range.length;
}

/* Whether two calls agree in everything but, perhaps, their lengths. */
static inline __attribute__((always_inline)) bool bine_call_same_shape(const bine_call_t *a,
                                                                       const bine_call_t *b)
{
    return a->collective == b->collective && a->root == b->root && a->rank == b->rank
           && a->size == b->size && a->unit_bytes == b->unit_bytes
           && a->commutative == b->commutative && a->has_user_op == b->has_user_op
           && a->has_kernel == b->has_kernel && a->segment_bytes == b->segment_bytes
           && a->radix == b->radix && a->bound == b->bound
           && a->lacks_shared_memory == b->lacks_shared_memory && a->fingerprint == b->fingerprint;
}

static inline int bine_call_radix(const bine_call_t *call)
{
    return 0 == call->radix ? BINE_DEFAULT_RADIX : call->radix;
}

static inline int bine_call_clusters(const bine_call_t *call, int level)
{
    return NULL == call->topology ? 1 : call->topology->levels[level].count;
}

static inline bool bine_call_spans_nodes(const bine_call_t *call)
{
    return bine_call_clusters(call, BINE_NODE) > 1;
}

/* The `count` blocks from `first` on. */
bine_range_t bine_call_blocks(const bine_call_t *call, int first, int count);

/* The number of blocks in bine_call_vector(): 1 if the collective has no blocks. */
static inline int bine_call_sent_blocks(const bine_call_t *call)
{
    if (bine_collective_has_neighbors(call->collective)) {
        return call->neighbors->targets;
    }
    if (BINE_SCATTERV == call->collective) {
        return call->rank == call->root ? call->size : 0;
    }
    return bine_collective_has_blocks(call->collective) && BINE_GATHERV != call->collective
               ? call->size
               : 1;
}

/* This, bine_call_peer() and bine_call_next_block() are only for personalised collectives. */
static inline int bine_call_received_blocks(const bine_call_t *call)
{
    if (bine_collective_has_neighbors(call->collective)) {
        return call->neighbors->sources;
    }
    if (BINE_GATHERV == call->collective) {
        return call->rank == call->root ? call->size : 0;
    }
    return BINE_SCATTERV == call->collective ? 1 : call->size;
}

/* The number of blocks that `offsets` describes, in a collective that has them. */
static inline int bine_call_listed_blocks(const bine_call_t *call)
{
    return bine_collective_has_edges(call->collective)
               ? bine_call_sent_blocks(call) + bine_call_received_blocks(call)
               : call->size;
}

/* The target of a sent block, or the source of a received one. */
int bine_call_peer(const bine_call_t *call, int block);

/*
 * Maps a block to its turn in the order of matching, and back. In a periodic dimension of size 1 or
 * 2, the block sent downwards is the one that arrives from above.
 */
static inline int bine_neighbors_in_order(const bine_neighbors_t *neighbors, int block)
{
    return neighbors->is_grid && block >= neighbors->targets ? block ^ 1 : block;
}

#define BINE_NO_BLOCK (-1)

/*
 * Iterates over the blocks sent to a peer, or received from it. Starts and ends at BINE_NO_BLOCK.
 */
int bine_call_next_block(const bine_call_t *call, bool is_sent, int peer, int previous);

/* The whole vector; in a personalised collective, the part that is sent. */
bine_range_t bine_call_vector(const bine_call_t *call);

bine_range_t bine_call_input(const bine_call_t *call);
bine_range_t bine_call_output(const bine_call_t *call);

/* The bytes that this rank sends. In gatherv and scatterv, those it receives if they are more. */
size_t bine_call_edge_bytes(const bine_call_t *call);

/* The size that thresholds and reports use. Without edges, it is that of bine_call_vector(). */
static inline size_t bine_call_bytes(const bine_call_t *call)
{
    if (bine_collective_has_edges(call->collective)) {
        return bine_call_edge_bytes(call);
    }
    size_t blocks = bine_collective_has_blocks(call->collective) ? (size_t) call->size : 1;
    return (NULL == call->offsets ? blocks * call->count : call->offsets[blocks])
           * call->unit_bytes;
}

#endif
