/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A random collective call, as each of its ranks sees it. */

#ifndef BINE_TESTS_DATAFLOW_TRIAL_H
#define BINE_TESTS_DATAFLOW_TRIAL_H

#include "core/algorithms/registry.h"
#include "tools/analysis/edges.h"
#include "core/program/placement.h"

#include <stdio.h>

#define MOST_RANKS 40

typedef struct party_t {
    bine_call_t call;
    bine_layout_t layout;
    size_t offsets[2 * MOST_RANKS + 1];
    size_t places[2 * MOST_RANKS];
    bine_graph_t graph;
    uint8_t survey[2 * MOST_RANKS * MOST_RANKS];
} party_t;

typedef struct trial_t {
    const bine_algorithm_t *algorithm;
    int size;
    bine_topology_t *topology;
    bine_grid_t grid;
    party_t parties[MOST_RANKS];
} trial_t;

/*
 * Draws a call that the algorithm can serve; false if it finds none. A long one has so many
 * segments that it may need several programs. The trial starts zeroed, and can be drawn again.
 */
bool trial_draw(trial_t *trial, bine_collective_t collective, const bine_algorithm_t *algorithm,
                bool is_long, uint64_t *dice);
void trial_free(trial_t *trial);

void trial_print(const trial_t *trial, FILE *stream);

#endif
