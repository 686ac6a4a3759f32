/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "compose/survey.h"

#include "compose/thresholds.h"
#include "patterns/moves.h"

/* The entry for this rank's pair with another. */
static uint8_t own_length(const bine_call_t *call, bool is_outbound, int peer)
{
    size_t length = 0;
    int block = BINE_NO_BLOCK;
    while (BINE_NO_BLOCK != (block = bine_call_next_block(call, is_outbound, peer, block))) {
        length += bine_call_blocks(call, block, 1).length;
    }
    return length * call->unit_bytes <= BINE_CARRIED_BYTES ? (uint8_t) length : 0;
}

static size_t longest_row(const bine_map_t *map)
{
    size_t longest = 0;
    for (int mate = map->team.first; bine_span_includes(map->team, mate); ++mate) {
        longest = bine_max_size(longest, bine_count_far_ranks(map, true, mate)
                                             + bine_count_far_ranks(map, false, mate));
    }
    return longest;
}

static void fill_row(const bine_call_t *call, const bine_map_t *map, int carrier, uint8_t *row)
{
    for (int is_outbound = 1; is_outbound >= 0; --is_outbound) {
        for (bine_walk_t walk = bine_walk_of(map, is_outbound, carrier); bine_walk_next(&walk);) {
            for (int i = 0; bine_span_includes(walk.near, map->me) && i < walk.far.size; ++i) {
                row[i] = own_length(call, is_outbound, bine_map_rank(map, walk.far.first + i));
            }
            row += walk.far.size;
        }
    }
}

/* The vector has a row from each member, and then a row for each. */
void bine_survey_exchange(bine_plan_t *plan)
{
    bine_map_t map = bine_map_of(&plan->call, BINE_ALLTOALLV);
    bine_range_t vector = bine_call_vector(&plan->call);
    int members = map.team.size;
    bine_moves_t *moves = bine_moves_create(plan, 2 * (size_t) members, false);
    for (int turn = 1; turn < members; ++turn) {
        int target = bine_mod(map.me - map.team.first + turn, members);
        int source = bine_mod(map.me - map.team.first - turn, members);
        bine_moves_send(moves, bine_map_rank(&map, map.team.first + target),
                        bine_range_part(vector, members + target, 2 * members));
        bine_moves_receive(moves, bine_map_rank(&map, map.team.first + source),
                           bine_range_part(vector, source, 2 * members));
    }
}

/* The places that a rooted table covers. */
static bine_span_t covered_by(const bine_map_t *map)
{
    return map->me == map->root ? (bine_span_t){0, map->level->first[map->level->count]}
                                : map->team;
}

static void move_lengths(bine_moves_t *moves, const bine_map_t *map, bool sends, int peer,
                         bine_span_t places)
{
    bine_range_t range = {(size_t) (places.first - covered_by(map).first), (size_t) places.size};
    (sends ? bine_moves_send : bine_moves_receive)(moves, bine_map_rank(map, peer), range);
}

static void follow_routes(bine_plan_t *plan, bine_collective_t collective)
{
    bine_map_t map = bine_map_of(&plan->call, collective);
    bool gathers = BINE_GATHERV == collective;
    size_t capacity = (size_t) bine_max(map.team.size, map.level->count);
    bine_moves_t *first = bine_moves_create(plan, capacity, false);
    bine_moves_t *second = bine_moves_create(plan, capacity, false);
    bine_moves_t *inside = gathers ? first : second;
    bine_moves_t *across = gathers ? second : first;

    bool sends = gathers != (map.me == map.root);
    int carrier = map.team.first;
    for (bine_walk_t walk = bine_walk_of(&map, sends, carrier); bine_walk_next(&walk);) {
        if (map.me != carrier) {
            move_lengths(inside, &map, sends, carrier, (bine_span_t){map.me, 1});
            continue;
        }
        move_lengths(across, &map, sends, walk.far_carrier,
                     map.me == map.root ? walk.far : map.team);
        for (int mate = carrier + 1; bine_span_includes(map.team, mate); ++mate) {
            move_lengths(inside, &map, !sends, mate, (bine_span_t){mate, 1});
        }
    }
}

void bine_survey_gather(bine_plan_t *plan)
{
    follow_routes(plan, BINE_GATHERV);
}

void bine_survey_scatter(bine_plan_t *plan)
{
    follow_routes(plan, BINE_SCATTERV);
}

bine_survey_t bine_survey_of(const bine_call_t *call)
{
    bine_map_t map = bine_map_of(call, call->collective);
    if (BINE_NOBODY == map.root) {
        size_t row_bytes = longest_row(&map);
        size_t bytes = (size_t) map.team.size * row_bytes;
        return (bine_survey_t){row_bytes, bytes, 2 * bytes, map.team};
    }
    size_t bytes = (size_t) covered_by(&map).size;
    bine_span_t root = {map.root, 1};
    return (bine_survey_t){1, bytes, bytes,
                           BINE_GATHERV == call->collective ? covered_by(&map) : root};
}

void bine_survey_tell(const bine_call_t *teller, const bine_call_t *call,
                      const bine_survey_t *survey, uint8_t *table)
{
    bine_map_t map = bine_map_of(call, call->collective);
    int place = bine_topology_index(call->topology, teller->rank);
    bine_span_t covered = covered_by(&map);
    if (BINE_NOBODY == map.root) {
        int carrier = map.me;
        map.me = place;
        fill_row(teller, &map, carrier,
                 table + (size_t) (place - covered.first) * survey->row_bytes);
    } else if (BINE_GATHERV == call->collective) {
        table[place - covered.first] = own_length(teller, true, call->root);
    } else {
        for (int i = 0; i < covered.size; ++i) {
            table[i] = own_length(teller, true, bine_map_rank(&map, covered.first + i));
        }
    }
}

void bine_survey_fill(const bine_call_t *call, const bine_survey_t *survey, uint8_t *vector)
{
    bine_map_t map = bine_map_of(call, call->collective);
    if (BINE_NOBODY != map.root) {
        bine_survey_tell(call, call, survey, vector);
        return;
    }
    uint8_t *row = vector + survey->table_bytes;
    for (int mate = map.team.first; bine_span_includes(map.team, mate); ++mate) {
        fill_row(call, &map, mate, row);
        row += survey->row_bytes;
    }
}

/* For a received pair of a rooted call. */
static uint8_t told_length(const bine_call_t *call, const bine_map_t *map, int source)
{
    return call->survey[map->me == map->root ? source : map->me - map->team.first];
}

void bine_survey_trim(const bine_call_t *call, size_t *offsets)
{
    bine_map_t map = bine_map_of(call, call->collective);
    if (BINE_NOBODY == map.root) {
        return;
    }
    int sent = bine_call_sent_blocks(call);
    size_t start = offsets[sent];
    for (int block = sent; block < sent + bine_call_received_blocks(call); ++block) {
        size_t room = offsets[block + 1] - start;
        size_t told = told_length(call, &map,
                                  bine_topology_index(call->topology, bine_call_peer(call, block)));
        start = offsets[block + 1];
        offsets[block + 1] = offsets[block] + (0 == told ? room : bine_min_size(told, room));
    }
}

bool bine_survey_is_short(const bine_call_t *call, const bine_map_t *map, bool is_outbound,
                          int place)
{
    return 0
           != (is_outbound || BINE_NOBODY == map->root
                   ? own_length(call, is_outbound, bine_map_rank(map, place))
                   : told_length(call, map, place));
}
