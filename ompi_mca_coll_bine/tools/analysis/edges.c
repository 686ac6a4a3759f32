/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/edges.h"

#include "tools/analysis/dice.h"
#include "core/compose/hierarchy.h"
#include "core/compose/survey.h"
#include "core/plan/arithmetic.h"

#include <string.h>

/* Each rank sends its i-th block to the one that is shifts[i] further on. */
static void connect_ranks(bine_call_t *call, bine_graph_t *graph, const int *shifts, int degree,
                          bool is_grid)
{
    graph->neighbors = (bine_neighbors_t){
        .targets = degree, .sources = degree, .ranks = graph->ranks, .is_grid = is_grid};
    for (int i = 0; i < degree; ++i) {
        graph->ranks[i] = bine_mod(call->rank + shifts[i], call->size);
        graph->ranks[bine_neighbors_in_order(&graph->neighbors, degree + i)] =
            bine_mod(call->rank - shifts[i], call->size);
    }
    call->neighbors = &graph->neighbors;
}

void bine_graph_ring(bine_call_t *call, bine_graph_t *graph)
{
    connect_ranks(call, graph, (const int[]){-1, 1}, 2, true);
}

static bool is_missing(int size, int source, int block)
{
    return 0 == bine_scramble(size, source, BINE_GRAPH_DEGREE + block) % 5;
}

void bine_graph_draw(bine_call_t *call, bine_graph_t *graph)
{
    bine_dice_t dice = {.size = call->size};
    int far = bine_roll(&dice, call->size);
    int other = bine_roll(&dice, call->size);
    const int shifts[BINE_GRAPH_DEGREE] = {far, 1, 0, other, far, -1, far + 1};
    connect_ranks(call, graph, shifts, BINE_GRAPH_DEGREE, false);
    for (int i = 0; i < BINE_GRAPH_DEGREE; ++i) {
        int *source = &graph->ranks[BINE_GRAPH_DEGREE + i];
        graph->ranks[i] = is_missing(call->size, call->rank, i) ? BINE_NOBODY : graph->ranks[i];
        *source = is_missing(call->size, *source, i) ? BINE_NOBODY : *source;
    }
}

static bool has_survey(const bine_call_t *call)
{
    return bine_collective_has_edges(call->collective) && bine_has_hierarchy(call);
}

size_t bine_survey_bytes(const bine_call_t *call)
{
    return has_survey(call) ? bine_survey_of(call).table_bytes : 0;
}

/* The calls of all ranks: listed, or else each like `call`. */
typedef struct ranks_t {
    const bine_call_t *calls;
    bine_call_t call;
    bine_graph_t ring;
} ranks_t;

static const bine_call_t *call_of(int rank, void *state)
{
    ranks_t *ranks = state;
    if (NULL != ranks->calls) {
        return &ranks->calls[rank];
    }
    ranks->call.rank = rank;
    bine_graph_ring(&ranks->call, &ranks->ring);
    return &ranks->call;
}

size_t bine_survey_hold(const bine_call_t *calls, bine_call_t *call, uint8_t *table)
{
    size_t bytes = bine_survey_bytes(call);
    if (0 != bytes) {
        call->survey = memset(table, 0, bytes);
        bine_survey_predict(call, call_of, &(ranks_t){.calls = calls, .call = *call}, table);
    }
    return bytes;
}
