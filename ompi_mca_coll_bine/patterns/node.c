/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "patterns/node.h"

typedef struct series_t {
    bine_collective_t collective;
    int count;
    bine_range_t *vectors;
} series_t;

static bine_collective_t reverse_of(bine_collective_t collective)
{
    switch (collective) {
    case BINE_ALLGATHER:
        return BINE_REDUCE_SCATTER_BLOCK;
    case BINE_BCAST:
        return BINE_REDUCE;
    default:
        return BINE_GATHER;
    }
}

static void node_round(const bine_stage_t *stage, int round, bine_step_t *step)
{
    (void) round;
    const series_t *series = stage->shape;
    /* A segment of a vector of blocks would not have a part for every member. */
    bine_transfer_t transfer = {.kind = BINE_WITH_NODE,
                                .collective = stage->backwards ? reverse_of(series->collective)
                                                               : series->collective,
                                .peer = bine_team_rank(&stage->team, stage->root),
                                .packed = bine_collective_has_blocks(series->collective)};
    for (int i = 0; i < series->count && stage->team.size > 1; ++i) {
        bine_step_open(step, transfer);
        bine_step_add(step, series->vectors[i]);
    }
}

bine_range_t *bine_node_series(bine_plan_t *plan, bine_team_t team, bine_collective_t collective,
                               int root, int count)
{
    series_t *series = bine_plan_allocate(plan, 1, sizeof(*series));
    *series = (series_t){collective, count,
                         bine_plan_allocate(plan, (size_t) count, sizeof(bine_range_t))};
    bine_stage_t *stage = bine_plan_add(plan, node_round, team, (bine_view_t){0}, 1);
    stage->shape = series;
    stage->root = root;
    return series->vectors;
}
