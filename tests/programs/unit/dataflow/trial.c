/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "trial.h"

#include "core/plan/arithmetic.h"
#include "core/select/constraints.h"
#include "support.h"

#define ATTEMPTS 1000
#define LONG_VECTOR_UNITS 12000

/* A unit is one value whatever its stated size, so large units reach long variants cheaply. */
static const size_t unit_sizes[] = {1, 8, 200, 4 * BINE_KIB, 48 * BINE_KIB, BINE_MIB};
static const size_t segment_units[] = {0, 0, 0, 1, 2, 7};
static const int radices[] = {0, 2, 3, 5, 8, 13, BINE_MAX_RADIX};

static bine_topology_t *draw_topology(int size, uint64_t *dice)
{
    bine_location_t places[MOST_RANKS];
    size_t nodes = 1 + roll(dice, size);
    size_t groups = 1 + roll(dice, nodes);
    bool is_sorted = roll(dice, 2);
    bool is_deep = roll(dice, 2);
    /* Equal nodes take paths of their own. */
    while (is_sorted && 0 != size % nodes && 0 != roll(dice, 8)) {
        --nodes;
    }
    for (int rank = 0; rank < size; ++rank) {
        uint64_t node = is_sorted ? rank * nodes / size : roll(dice, nodes);
        uint64_t group = scramble(node + groups) % groups;
        places[rank] = (bine_location_t){{[BINE_NODE] = node, [BINE_GROUP] = group}};
        if (is_deep) {
            places[rank].keys[BINE_SOCKET] = is_sorted ? (uint64_t) rank / 2 : roll(dice, 2);
            places[rank].keys[BINE_GROUP + 1] = group / 2;
        }
    }
    bine_topology_t *topology = bine_topology_create(size, places);
    need_memory(NULL != topology);
    return topology;
}

static bine_grid_t draw_grid(int size, uint64_t *dice)
{
    bine_grid_t grid = {.is_network = roll(dice, 2)};
    for (int rest = size; rest > 1;) {
        int factor = 2 + (int) roll(dice, rest - 1);
        if (0 == rest % factor) {
            bine_grid_add_dimension(&grid, factor, 0 != roll(dice, 4));
            rest /= factor;
        }
    }
    return grid;
}

static size_t draw_count(const bine_call_t *call, bool is_long, uint64_t *dice)
{
    bool has_blocks = bine_collective_has_blocks(call->collective);
    if (is_long) {
        return LONG_VECTOR_UNITS / (has_blocks ? call->size : 1) + roll(dice, 9);
    }
    size_t most = 0 == roll(dice, 3) ? 2 : 12;
    return roll(dice, 1 + most * (has_blocks ? 1 : 1 + roll(dice, call->size)));
}

static bine_call_t draw_call(trial_t *trial, bine_collective_t collective, bool is_long,
                             uint64_t *dice)
{
    int size = is_long ? 6 + (int) roll(dice, 4) : 1 + (int) roll(dice, MOST_RANKS);
    bine_call_t call = {.collective = collective, .size = size, .count = 1, .commutative = true};
    if (BINE_BARRIER != collective) {
        call.root = bine_collective_has_root(collective) ? (int) roll(dice, size) : 0;
        call.count = draw_count(&call, is_long, dice);
        call.unit_bytes = PICK(dice, unit_sizes);
        call.segment_bytes = call.unit_bytes * (is_long ? 1 : PICK(dice, segment_units));
        call.commutative = !bine_collective_reduces(collective) || 0 == roll(dice, 4);
        call.has_user_op = roll(dice, 2);
    }
    trial_free(trial);
    trial->size = size;
    trial->topology = 0 == roll(dice, 5) ? NULL : draw_topology(size, dice);
    trial->grid = draw_grid(size, dice);
    call.topology = trial->topology;
    call.grid = 0 == roll(dice, 5) ? NULL : &trial->grid;
    return call;
}

/* In any order, with gaps or without. */
static void draw_places(party_t *party, int first, int count, uint64_t *dice)
{
    int order[MOST_RANKS] = {0};
    bool shuffles = roll(dice, 2);
    size_t widest_gap = roll(dice, 3);
    for (int i = 0; i < count; ++i) {
        size_t other = shuffles ? roll(dice, i + 1) : (size_t) i;
        order[i] = order[other];
        order[other] = first + i;
    }
    size_t end = 0;
    for (int i = 0; i < count; ++i) {
        party->places[order[i]] = end + roll(dice, widest_gap + 1);
        end = party->places[order[i]] + bine_call_blocks(&party->call, order[i], 1).length;
    }
    party->layout.displacements = party->places;
}

/* Equal at both ends of an edge, and for all ranks in a collective without edges. */
static int key_of(const party_t *party, int block)
{
    const bine_call_t *call = &party->call;
    if (!bine_collective_has_edges(call->collective)) {
        return block;
    }
    int sent = bine_call_sent_blocks(call);
    int from = block < sent ? call->rank : bine_call_peer(call, block);
    int to = block < sent ? bine_call_peer(call, block) : call->rank;
    if (bine_collective_has_neighbors(call->collective)) {
        return from * BINE_GRAPH_DEGREE + (block < sent ? block : block - sent);
    }
    /* In place, a pair sends as much in both directions. */
    return party->layout.in_place && from > to ? to * call->size + from : from * call->size + to;
}

static void draw_blocks(party_t *party, uint64_t lengths, uint64_t *dice)
{
    bine_call_t *call = &party->call;
    bool has_edges = bine_collective_has_edges(call->collective);
    if (bine_collective_has_neighbors(call->collective)) {
        bine_graph_draw(call, &party->graph);
    }
    for (int block = 0; block < bine_call_listed_blocks(call); ++block) {
        uint64_t pair = lengths + (uint64_t) key_of(party, block);
        bool is_empty =
            0 == roll(&pair, 4) || (has_edges && BINE_NOBODY == bine_call_peer(call, block));
        party->offsets[block + 1] =
            party->offsets[block] + (is_empty ? 0 : roll(&pair, 2 * call->count + 1));
    }
    call->offsets = party->offsets;
    call->count = 0;
    if (!bine_collective_reduces(call->collective)) {
        draw_places(party, 0, bine_call_sent_blocks(call), dice);
    }
    if (has_edges) {
        draw_places(party, bine_call_sent_blocks(call), bine_call_received_blocks(call), dice);
    }
}

static void hold_surveys(trial_t *trial)
{
    bine_call_t calls[MOST_RANKS];
    for (int rank = 0; rank < trial->size; ++rank) {
        calls[rank] = trial->parties[rank].call;
    }
    for (party_t *party = trial->parties; party < trial->parties + trial->size; ++party) {
        need_memory(bine_survey_bytes(&party->call) <= sizeof(party->survey));
        bine_survey_hold(calls, &party->call, party->survey);
    }
}

/* As the component binds it: a bcast has one buffer, and a root's own edge is just empty. */
static bool is_in_place(const bine_call_t *call, bool asked)
{
    if (bine_collective_has_edges(call->collective)) {
        return asked && !bine_collective_is(call->collective, BINE_HAS_ROOT | BINE_HAS_NEIGHBORS);
    }
    if (bine_collective_has_root(call->collective)) {
        return call->rank == call->root && (asked || BINE_BCAST == call->collective);
    }
    return asked && BINE_BARRIER != call->collective;
}

bool trial_draw(trial_t *trial, bine_collective_t collective, const bine_algorithm_t *algorithm,
                bool is_long, uint64_t *dice)
{
    bine_call_t call;
    int attempts = 0;
    do {
        if (ATTEMPTS == attempts++) {
            return false;
        }
        call = draw_call(trial, collective, is_long, dice);
    } while (NULL != bine_constraint_broken(algorithm, &call));

    if (0 != (algorithm->tags & BINE_TAG_RADIX)) {
        call.radix = PICK(dice, radices);
    }
    trial->algorithm = algorithm;
    bool in_place = roll(dice, 2);
    uint64_t lengths = roll(dice, SIZE_MAX);
    for (; call.rank < call.size; ++call.rank) {
        party_t *party = &trial->parties[call.rank];
        *party = (party_t){.call = call, .layout.in_place = is_in_place(&call, in_place)};
        if (bine_collective_has_offsets(collective)) {
            draw_blocks(party, lengths, dice);
        }
    }
    hold_surveys(trial);
    return true;
}

void trial_free(trial_t *trial)
{
    free(trial->topology);
    trial->topology = NULL;
}

void trial_print(const trial_t *trial, FILE *stream)
{
    const bine_call_t *call = &trial->parties[0].call;
    fprintf(stream, "%d ranks, root %d, %zu units of %zu B, segments of %zu B, radix %d%s%s",
            call->size, call->root, bine_call_vector(call).length, call->unit_bytes,
            call->segment_bytes, call->radix,
            trial->parties[call->root].layout.in_place ? ", in place" : "",
            call->commutative ? "" : ", non-commutative");
}
