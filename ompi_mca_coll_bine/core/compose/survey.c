/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/survey.h"

#include "core/compose/thresholds.h"
#include "core/patterns/moves.h"

/* The table's entry for this rank's pair to `target`: its length, or 0 if it is long. */
static uint8_t sent_length(const bine_call_t *call, int target)
{
    size_t length = 0;
    int block = BINE_NO_BLOCK;
    while (BINE_NO_BLOCK != (block = bine_call_next_block(call, true, target, block))) {
        length += bine_call_blocks(call, block, 1).length;
    }
    return length * call->unit_bytes <= BINE_COMBINED_BYTES ? (uint8_t) length : 0;
}

static int count_indices(const bine_map_t *map)
{
    return map->level->first[map->level->count];
}

static bine_survey_t survey_without_root(const bine_map_t *map)
{
    size_t indices = (size_t) count_indices(map);
    size_t row_bytes =
        bine_count_far_ranks(map, true, map->me) + bine_count_far_ranks(map, false, map->me);
    size_t table_bytes = indices + (size_t) map->team.size * row_bytes;
    return (bine_survey_t){indices, row_bytes, table_bytes, table_bytes + indices};
}

/* Where the vector has the lengths of this rank's own pairs with the ranks in `far`. */
static bine_range_t own_pairs(const bine_survey_t *survey, bool is_outbound, bine_span_t far)
{
    return (bine_range_t){(is_outbound ? survey->table_bytes : 0) + (size_t) far.first,
                          (size_t) far.size};
}

static size_t row_of(const bine_survey_t *survey, const bine_map_t *map, int mate)
{
    return survey->first_row + (size_t) (mate - map->team.first) * survey->row_bytes;
}

/* The round in which members tell the leaders their lengths, or are told what will come. */
static void meet_mates(bine_plan_t *plan, const bine_map_t *map, bool is_outbound)
{
    bine_survey_t survey = survey_without_root(map);
    size_t outbound_columns = bine_count_far_ranks(map, true, map->me);
    bine_range_t columns =
        is_outbound ? (bine_range_t){0, outbound_columns}
                    : (bine_range_t){outbound_columns, survey.row_bytes - outbound_columns};
    bine_walk_t led = bine_walk_of(map, is_outbound, map->me);
    bool leads = bine_walk_next(&led);
    bine_moves_t *moves =
        bine_moves_create(plan, (size_t) count_indices(map) + (size_t) map->team.size, true);
    for (int mate = map->team.first; bine_span_includes(map->team, mate); ++mate) {
        int rank = bine_map_rank(map, mate);
        bine_walk_t walk = bine_walk_of(map, is_outbound, mate);
        while (mate != map->me && bine_walk_next(&walk) && bine_span_includes(walk.near, map->me)) {
            (is_outbound ? bine_moves_send : bine_moves_receive)(
                moves, rank, own_pairs(&survey, is_outbound, walk.far));
        }
        if (mate != map->me && leads && bine_span_includes(led.near, mate)) {
            (is_outbound ? bine_moves_receive : bine_moves_send)(
                moves, rank,
                (bine_range_t){row_of(&survey, map, mate) + columns.offset, columns.length});
        }
    }
}

/* The round between the leaders. A message has its lengths by source, and then by target. */
static void cross(bine_plan_t *plan, const bine_map_t *map)
{
    bine_survey_t survey = survey_without_root(map);
    bine_moves_t *moves = bine_moves_create(plan, survey.table_bytes, true);
    size_t column = 0;
    for (int is_outbound = 1; is_outbound >= 0; --is_outbound) {
        for (bine_walk_t walk = bine_walk_of(map, is_outbound, map->me); bine_walk_next(&walk);) {
            int width = is_outbound ? walk.far.size : 1;
            for (int far = 0; far < walk.far.size; far += width) {
                for (int mate = walk.near.first; bine_span_includes(walk.near, mate); ++mate) {
                    size_t start = mate == map->me
                                       ? own_pairs(&survey, is_outbound, walk.far).offset
                                       : row_of(&survey, map, mate) + column;
                    (is_outbound ? bine_moves_send : bine_moves_receive)(
                        moves, bine_map_rank(map, walk.far_leader),
                        (bine_range_t){start + (size_t) far, (size_t) width});
                }
            }
            column += (size_t) walk.far.size;
        }
    }
}

void bine_survey_exchange(bine_plan_t *plan)
{
    bine_map_t map = bine_map_of(&plan->call, BINE_ALLTOALLV);
    meet_mates(plan, &map, true);
    cross(plan, &map);
    meet_mates(plan, &map, false);
}

/* The indices that this rank's table covers, in a call with a root. */
static bine_span_t covered_by(const bine_map_t *map)
{
    return map->me == map->root ? (bine_span_t){0, count_indices(map)} : map->team;
}

static void move_lengths(bine_moves_t *moves, const bine_map_t *map, bool sends, int peer,
                         bine_span_t indices)
{
    bine_range_t range = {(size_t) (indices.first - covered_by(map).first), (size_t) indices.size};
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
    int leader = map.team.first;
    for (bine_walk_t walk = bine_walk_of(&map, sends, leader); bine_walk_next(&walk);) {
        if (map.me != leader) {
            move_lengths(inside, &map, sends, leader, (bine_span_t){map.me, 1});
            continue;
        }
        move_lengths(across, &map, sends, walk.far_leader,
                     map.me == map.root ? walk.far : map.team);
        for (int mate = leader + 1; bine_span_includes(map.team, mate); ++mate) {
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
        return survey_without_root(&map);
    }
    size_t bytes = (size_t) covered_by(&map).size;
    return (bine_survey_t){0, 1, bytes, bytes};
}

static void list_sent_lengths(const bine_call_t *call, const bine_map_t *map, bine_span_t indices,
                              uint8_t *lengths)
{
    for (int i = 0; i < indices.size; ++i) {
        lengths[i] = sent_length(call, bine_map_rank(map, indices.first + i));
    }
}

void bine_survey_fill(const bine_call_t *call, const bine_survey_t *survey, uint8_t *vector)
{
    bine_map_t map = bine_map_of(call, call->collective);
    if (BINE_NOBODY == map.root) {
        list_sent_lengths(call, &map, (bine_span_t){0, call->size}, vector + survey->table_bytes);
    } else if (BINE_GATHERV == call->collective) {
        vector[map.me - covered_by(&map).first] = sent_length(call, call->root);
    } else {
        list_sent_lengths(call, &map, covered_by(&map), vector);
    }
}

static void predict_row(const bine_map_t *map, int mate, bine_call_finder_t *call_of, void *state,
                        uint8_t *row)
{
    int rank = bine_map_rank(map, mate);
    for (bine_walk_t walk = bine_walk_of(map, true, map->me); bine_walk_next(&walk);) {
        list_sent_lengths(call_of(rank, state), map, walk.far, row);
        row += walk.far.size;
    }
    for (bine_walk_t walk = bine_walk_of(map, false, map->me);
         bine_walk_next(&walk) && bine_span_includes(walk.near, mate);) {
        for (int far = walk.far.first; bine_span_includes(walk.far, far); ++far) {
            *row++ = sent_length(call_of(bine_map_rank(map, far), state), rank);
        }
    }
}

void bine_survey_predict(const bine_call_t *call, bine_call_finder_t *call_of, void *state,
                         uint8_t *table)
{
    bine_map_t map = bine_map_of(call, call->collective);
    if (BINE_SCATTERV == call->collective) {
        list_sent_lengths(call_of(call->root, state), &map, covered_by(&map), table);
        return;
    }
    bool has_root = BINE_NOBODY != map.root;
    bine_span_t sources = has_root ? covered_by(&map) : (bine_span_t){0, call->size};
    for (int i = 0; i < sources.size; ++i) {
        if (has_root || !bine_span_includes(map.team, i)) {
            table[i] = sent_length(call_of(bine_map_rank(&map, sources.first + i), state),
                                   has_root ? call->root : call->rank);
        }
    }
    bine_survey_t survey = bine_survey_of(call);
    for (int mate = map.team.first; !has_root && bine_span_includes(map.team, mate); ++mate) {
        if (mate != map.me) {
            predict_row(&map, mate, call_of, state, table + row_of(&survey, &map, mate));
        }
    }
}

/* The surveyed length of a pair that this rank receives. */
static uint8_t told_length(const bine_call_t *call, const bine_map_t *map, int source)
{
    bool has_all_indices = BINE_NOBODY == map->root || map->me == map->root;
    return call->survey[has_all_indices ? source : map->me - map->team.first];
}

void bine_survey_trim(const bine_call_t *call, size_t *offsets)
{
    bine_map_t map = bine_map_of(call, call->collective);
    int sent = bine_call_sent_blocks(call);
    size_t start = offsets[sent];
    for (int block = sent; block < sent + bine_call_received_blocks(call); ++block) {
        size_t room = offsets[block + 1] - start;
        int source = bine_call_peer(call, block);
        size_t told = BINE_NOBODY == source
                          ? 0
                          : told_length(call, &map, bine_topology_index(call->topology, source));
        start = offsets[block + 1];
        offsets[block + 1] = offsets[block] + (0 == told ? room : bine_min_size(told, room));
    }
}

bool bine_survey_is_short(const bine_call_t *call, const bine_map_t *map, bool is_outbound,
                          int index)
{
    return 0
           != (is_outbound ? sent_length(call, bine_map_rank(map, index))
                           : told_length(call, map, index));
}
