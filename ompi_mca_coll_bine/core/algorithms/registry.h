/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The one list of algorithms. Parameters, tools, docs and tests all derive from it. */

#ifndef BINE_CORE_ALGORITHMS_REGISTRY_H
#define BINE_CORE_ALGORITHMS_REGISTRY_H

#include "core/plan/plan.h"

/* The two values of an algorithm parameter that name no algorithm. */
#define BINE_AUTO 0
#define BINE_FALLBACK 1

/* The numbers of the algorithms that `auto` chooses. From 20 on, they differ by collective. */
enum {
    BINE_USE_BINE = 2,
    BINE_USE_BINE_LATENCY = 3,
    BINE_USE_BINE_BANDWIDTH = 4,
    BINE_USE_ORDERED = 9,
    BINE_USE_BINE_HIER = 10,
    BINE_USE_BINE_CART = 11,
    BINE_USE_BINE_CART_MULTIPORT = 12,
    BINE_USE_SHM = 13,
    BINE_USE_ONE_NODE = 14,
    BINE_USE_CIRCULANT = 15,
    BINE_USE_REPRODUCIBLE = 16,
    BINE_USE_SCATTER_LINEAR = 20,
    BINE_USE_SCAN_DOUBLING = 20,
    BINE_USE_SCAN_CHAIN = 21,
    BINE_USE_SCAN_MULTIPLYING = 22,
    BINE_USE_SCATTER_KNOMIAL = 22,
    BINE_USE_REDUCING_RING = 22,
    BINE_USE_BCAST_CHAIN = 24,
    BINE_USE_ALLGATHER_RING = 26,
    BINE_USE_BCAST_KNOMIAL = 30,
    BINE_USE_RECURSIVE_EXCHANGE = 31,
    BINE_USE_DIRECT = 32,
    BINE_USE_ALLTOALL_K_BRUCK = 34,
};

/* Every algorithm's number is below this. */
#define BINE_NUMBER_LIMIT 128

/* What a call must satisfy; see core/select/constraints.h. */
enum {
    BINE_NEEDS_COMMUTATIVE = 1 << 0, /* without it, an algorithm promises rank order */
    BINE_NEEDS_POWER_OF_TWO = 1 << 1,
    BINE_NEEDS_GRID = 1 << 2,
    BINE_NEEDS_TWO_FACTORS = 1 << 3,
    BINE_NEEDS_THREE_FACTORS = 1 << 4,
    BINE_NEEDS_ROOM_FOR_ALL = 1 << 5, /* scratch for the input of every rank */
    BINE_NEEDS_ONE_NODE = 1 << 6,
    BINE_NEEDS_SHARED_MEMORY = 1 << 7,
};

enum {
    BINE_TAG_HIERARCHICAL = 1 << 0, /* follows the nodes and groups */
    BINE_TAG_SEGMENTED = 1 << 1,    /* pipelined unless told otherwise */
    BINE_TAG_RADIX = 1 << 2,        /* takes the radix parameter */
    BINE_TAG_BINE = 1 << 3,
    BINE_TAG_SIMGRID = 1 << 4,       /* has a name in SimGrid's registry */
    BINE_TAG_PICO = 1 << 5,          /* one of PICO's baselines */
    BINE_TAG_ARRIVAL = 1 << 6,       /* its plan is run for each batch of ranks that have arrived */
    BINE_TAG_PUSH = 1 << 7,          /* while no rank is waiting, the root sends to an absent one */
    BINE_TAG_SHARED_MEMORY = 1 << 8, /* its messages inside a node go through shared memory */
    BINE_TAG_REPRODUCIBLE = 1 << 9,  /* its order of operations depends only on the size */
};

typedef struct bine_algorithm_t {
    int number; /* stable from release to release */
    const char *name;
    const char *aliases;  /* other names for it, separated by spaces */
    unsigned collectives; /* a set of BINE_BIT()s */
    bine_builder_t *build;
    unsigned constraints;
    unsigned tags;
    const char *description;
} bine_algorithm_t;

/* A collective's algorithms by rising number: the first after NULL, and NULL after the last. */
const bine_algorithm_t *bine_algorithm_next(bine_collective_t collective,
                                            const bine_algorithm_t *previous);

/* Both return NULL if the collective has no such algorithm. Aliases and any letter case work. */
const bine_algorithm_t *bine_algorithm_by_name(bine_collective_t collective, const char *name);
const bine_algorithm_t *bine_algorithm_by_number(bine_collective_t collective, int number);

/* Whether the algorithm's plan for a call needs the result of core/compose/survey.h. */
bool bine_algorithm_needs_survey(const bine_algorithm_t *algorithm, const bine_call_t *call);

/* Whether one of the collective's algorithms has BINE_TAG_RADIX. */
bool bine_collective_has_radix(bine_collective_t collective);

#endif
