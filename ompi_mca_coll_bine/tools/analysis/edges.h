/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Simulates what the engine adds to a call with edges: its neighbours, and the survey. */

#ifndef BINE_ANALYSIS_EDGES_H
#define BINE_ANALYSIS_EDGES_H

#include "core/plan/call.h"

#define BINE_GRAPH_DEGREE 7

typedef struct bine_graph_t {
    bine_neighbors_t neighbors;
    int ranks[2 * BINE_GRAPH_DEGREE];
} bine_graph_t;

/*
 * Both give a call its neighbours, which are stored in `graph`. The first makes a periodic
 * Cartesian ring. The second makes a random graph with loops, repeated edges and missing edges, in
 * which the i-th received block is the i-th that its source sends.
 */
void bine_graph_ring(bine_call_t *call, bine_graph_t *graph);
void bine_graph_draw(bine_call_t *call, bine_graph_t *graph);

/* The size of this rank's survey table. */
size_t bine_survey_bytes(const bine_call_t *call);

/*
 * Fills `table` with a call's survey, and returns its size. `calls` has every rank's call. If it is
 * NULL, all ranks have this call's offsets, and neighbours form a ring.
 */
size_t bine_survey_hold(const bine_call_t *calls, bine_call_t *call, uint8_t *table);

#endif
