/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a call runs on: a hierarchy, a grid, both or neither. */

#ifndef BINE_ANALYSIS_SURROUNDINGS_H
#define BINE_ANALYSIS_SURROUNDINGS_H

#include "algorithms/registry.h"

#include <stdio.h>

#define BINE_NO_SEED 0
#define BINE_MAX_SEED 99999

typedef struct bine_surroundings_t {
    bine_topology_t *topology; /* or NULL */
    bine_grid_t grid;
    bool has_grid;
} bine_surroundings_t;

/* Whether the algorithm's plans depend on the surroundings. */
bool bine_surroundings_matter(const bine_algorithm_t *algorithm);

/*
 * Gives a call the surroundings that its algorithm uses: those of `given`, or else random ones that
 * depend only on size, root and seed. These live in `drawn`, which starts zeroed, until it is freed
 * or used again. False if out of memory.
 */
bool bine_surround(bine_call_t *call, const bine_algorithm_t *algorithm,
                   const bine_surroundings_t *given, int seed, bine_surroundings_t *drawn);

void bine_surroundings_free(bine_surroundings_t *surroundings);

/* A line for each that the call has, such as "groups [0 3 | 1] [2]" or "grid 3 x 4 (open)". */
void bine_surroundings_print(const bine_call_t *call, const char *indent, FILE *stream);

#endif
