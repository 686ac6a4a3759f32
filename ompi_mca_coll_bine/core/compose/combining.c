/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/combining.h"

#include "core/compose/hierarchy.h"
#include "core/compose/survey.h"
#include "core/compose/timing.h"
#include "core/patterns/edges.h"
#include "core/patterns/moves.h"

/* The outbound or the inbound half of a plan that is being built. */
typedef struct side_t {
    const bine_call_t *call;
    const bine_map_t *map;
    bool is_outbound;
    const uint8_t *lengths; /* this direction's columns of the survey */
    size_t columns;
    size_t row_bytes;
    bine_range_t *pools; /* by member: where this rank stores that member's pairs */
    bool *is_combined;   /* by block */
} side_t;

static void add_move(bine_moves_t *moves, bool sends, int rank, bine_range_t range)
{
    if (0 != range.length) {
        (sends ? bine_moves_send : bine_moves_receive)(moves, rank, range);
    }
}

static size_t surveyed_length(const side_t *side, int member, size_t column)
{
    return side->lengths[(size_t) member * side->row_bytes + column];
}

static void make_pools(bine_plan_t *plan, side_t *side)
{
    const bine_map_t *map = side->map;
    side->columns = bine_count_far_ranks(map, side->is_outbound, map->me);
    side->pools = bine_plan_allocate(plan, (size_t) map->team.size, sizeof(bine_range_t));
    for (int member = 0; member < map->team.size; ++member) {
        size_t length = 0;
        for (size_t i = 0; member != map->me - map->team.first && i < side->columns; ++i) {
            length += surveyed_length(side, member, i);
        }
        side->pools[member] = bine_plan_temporary(plan, length);
    }
}

/* If this rank's pair with index `far` is short, adds it to the message with index `peer`. */
static void add_own_pair(const side_t *side, bine_moves_t *moves, int far, int peer)
{
    if (!bine_survey_is_short(side->call, side->map, side->is_outbound, far)) {
        return;
    }
    int block = BINE_NO_BLOCK;
    while (BINE_NO_BLOCK
           != (block = bine_call_next_block(side->call, side->is_outbound,
                                            bine_map_rank(side->map, far), block))) {
        side->is_combined[block] = true;
        add_move(moves, side->is_outbound, bine_map_rank(side->map, peer),
                 bine_call_blocks(side->call, block, 1));
    }
}

/* The round in which members hand their pairs to the leaders, or get them. */
static void meet_mates(bine_plan_t *plan, const side_t *side, size_t blocks)
{
    const bine_map_t *map = side->map;
    bine_moves_t *moves = bine_moves_create(plan, blocks + (size_t) map->team.size, true);
    for (int mate = map->team.first; bine_span_includes(map->team, mate); ++mate) {
        bine_walk_t walk = bine_walk_of(map, side->is_outbound, mate);
        while (mate != map->me && bine_walk_next(&walk) && bine_span_includes(walk.near, map->me)) {
            for (int far = walk.far.first; bine_span_includes(walk.far, far); ++far) {
                add_own_pair(side, moves, far, mate);
            }
        }
        add_move(moves, !side->is_outbound, bine_map_rank(map, mate),
                 side->pools[mate - map->team.first]);
    }
}

/* A combined message has its pairs by source, and then by target. */
static void add_routes(bine_plan_t *plan, const side_t *side, bine_moves_t *moves)
{
    const bine_map_t *map = side->map;
    size_t *used = bine_plan_allocate(plan, (size_t) map->team.size, sizeof(size_t));
    size_t column = 0;
    for (bine_walk_t walk = bine_walk_of(map, side->is_outbound, map->me); bine_walk_next(&walk);) {
        int targets = side->is_outbound ? walk.far.size : walk.near.size;
        for (int pair = 0; pair < walk.near.size * walk.far.size; ++pair) {
            int mate = walk.near.first + (side->is_outbound ? pair / targets : pair % targets);
            int far = side->is_outbound ? pair % targets : pair / targets;
            if (mate == map->me) {
                add_own_pair(side, moves, walk.far.first + far, walk.far_leader);
                continue;
            }
            int member = mate - map->team.first;
            bine_range_t range = {side->pools[member].offset + used[member],
                                  surveyed_length(side, member, column + (size_t) far)};
            used[member] += range.length;
            add_move(moves, side->is_outbound, bine_map_rank(map, walk.far_leader), range);
        }
        column += (size_t) walk.far.size;
    }
}

void bine_combine_edges(bine_plan_t *plan)
{
    const bine_call_t *call = &plan->call;
    assert(bine_has_hierarchy(call) && NULL != call->survey);
    bine_map_t map = bine_map_of(call, call->collective);
    size_t blocks = (size_t) bine_call_listed_blocks(call);
    bine_survey_t survey = bine_survey_of(call);
    side_t out = {.call = call,
                  .map = &map,
                  .is_outbound = true,
                  .lengths = call->survey + survey.first_row,
                  .row_bytes = survey.row_bytes,
                  .is_combined = bine_plan_allocate(plan, blocks, sizeof(bool))};
    make_pools(plan, &out);
    side_t in = out;
    in.is_outbound = false;
    in.lengths += out.columns;
    make_pools(plan, &in);

    meet_mates(plan, &out, blocks);
    bine_parallel_t parallel = bine_parallel(plan);
    bine_moves_t *across =
        bine_moves_create(plan, blocks + (out.columns + in.columns) * (size_t) map.team.size, true);
    add_routes(plan, &out, across);
    add_routes(plan, &in, across);
    bine_parallel_branch(plan, &parallel, 0);
    bine_send_edges(plan, out.is_combined);
    bine_parallel_join(plan, &parallel);
    meet_mates(plan, &in, blocks);
}
