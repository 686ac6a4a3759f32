/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a call runs on: a hierarchy, a grid, both or neither. */

#ifndef BINE_ANALYSIS_NETWORK_H
#define BINE_ANALYSIS_NETWORK_H

#include "core/algorithms/registry.h"

#include <stdio.h>

#define BINE_NO_SEED 0
#define BINE_MAX_SEED 99999

typedef struct bine_network_t {
    bine_topology_t *topology; /* or NULL */
    bine_grid_t grid;
    bool has_grid;
} bine_network_t;

/* Whether the algorithm's plans depend on the network. */
bool bine_network_matters(const bine_algorithm_t *algorithm);

/*
 * Gives a call the network that its algorithm uses: that of `given`, or else a random one that
 * depends only on size, root and seed. A random one is stored in `drawn`, which starts zeroed, and
 * lasts until that is freed or used again. False if out of memory.
 */
bool bine_network_assign(bine_call_t *call, const bine_algorithm_t *algorithm,
                         const bine_network_t *given, int seed, bine_network_t *drawn);

void bine_network_free(bine_network_t *network);

/* Prints the call's topology and grid, such as "groups [0 3 | 1] [2]" or "grid 3 x 4 (open)". */
void bine_network_print(const bine_call_t *call, const char *indent, FILE *stream);

#endif
