/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "data.h"

#include "core/plan/arithmetic.h"
#include "support.h"

#include <string.h>

buffer_t data_blank(size_t length)
{
    return (buffer_t){allocate(length, sizeof(unit_t)), length};
}

unit_t data_reduce(unit_t left, unit_t right, bool commutative)
{
    return (unit_t){left.scale * right.scale,
                    left.shift + (commutative ? 1 : left.scale) * right.shift,
                    scramble(scramble(left.history) + right.history)};
}

static unit_t contribution(int rank, size_t offset)
{
    uint64_t bits = scramble(offset * MOST_RANKS + rank);
    return (unit_t){(uint32_t) (bits >> 32) | 1, (uint32_t) bits, bits};
}

static int block_at(const bine_call_t *call, size_t offset)
{
    int block = 0;
    while (bine_range_end(bine_call_blocks(call, block, 1)) <= offset) {
        ++block;
    }
    return block;
}

/* Where a unit of the vector is in a buffer that holds `range`, or that holds blocks at places. */
static size_t index_of(const party_t *party, bine_range_t range, bool has_places, size_t offset)
{
    if (!has_places) {
        return offset - range.offset;
    }
    int block = block_at(&party->call, offset);
    return party->places[block] + offset - party->offsets[block];
}

static size_t length_of(const party_t *party, bine_range_t range, bool has_places)
{
    size_t length = 0;
    for (size_t offset = range.offset; offset < bine_range_end(range); ++offset) {
        length = bine_max_size(length, index_of(party, range, has_places, offset) + 1);
    }
    return length;
}

static bool output_stays_in_input(const party_t *party)
{
    return party->layout.in_place && BINE_SCATTER == party->call.collective;
}

void data_create(const party_t *party, buffer_t *input, buffer_t *output)
{
    const bine_call_t *call = &party->call;
    bine_range_t given = bine_call_input(call);
    bool shares = party->layout.in_place && !output_stays_in_input(party);
    bool has_places = NULL != party->layout.displacements;
    bool given_at_places = has_places && (shares || bine_collective_has_edges(call->collective));
    bool swaps = shares && bine_collective_is_personalised(call->collective);
    bine_range_t held = shares && !swaps ? bine_call_vector(call) : bine_call_output(call);

    *input = data_blank(shares ? 0 : length_of(party, given, given_at_places));
    *output = data_blank(output_stays_in_input(party) ? 0 : length_of(party, held, has_places));
    for (size_t offset = given.offset; offset < bine_range_end(given); ++offset) {
        size_t index = index_of(party, shares ? held : given, given_at_places,
                                offset + (swaps ? given.length : 0));
        (shares ? output : input)->units[index] = contribution(call->rank, offset);
    }
}

static unit_t result(const trial_t *trial, const bine_call_t *call, size_t offset)
{
    if (bine_collective_reduces(call->collective)) {
        unit_t total = contribution(0, offset);
        int ranks = bine_collective_is_prefix(call->collective)
                        ? call->rank + (BINE_SCAN == call->collective)
                        : call->size;
        for (int rank = 1; rank < ranks; ++rank) {
            total = data_reduce(total, contribution(rank, offset), call->commutative);
        }
        return total;
    }
    if (BINE_BCAST == call->collective || BINE_SCATTER == call->collective) {
        return contribution(call->root, offset);
    }
    int block = block_at(call, offset);
    if (!bine_collective_is_personalised(call->collective)) {
        return contribution(block, offset);
    }
    int sender = bine_call_peer(call, block);
    const bine_call_t *theirs = &trial->parties[sender].call;
    int sent = bine_collective_has_neighbors(call->collective) ? block - BINE_GRAPH_DEGREE
               : BINE_GATHERV == call->collective              ? 0
                                                               : call->rank;
    return contribution(sender, bine_call_blocks(theirs, sent, 1).offset + offset
                                    - bine_call_blocks(call, block, 1).offset);
}

const char *data_check(const trial_t *trial, int rank, const buffer_t *output,
                       const buffer_t *first)
{
    const party_t *party = &trial->parties[rank];
    const bine_call_t *call = &party->call;
    bool has_places = NULL != party->layout.displacements;
    if (BINE_BARRIER == call->collective || output_stays_in_input(party)) {
        return NULL;
    }

    bine_range_t wanted = bine_call_output(call);
    for (size_t offset = wanted.offset; offset < bine_range_end(wanted); ++offset) {
        unit_t found = output->units[index_of(party, wanted, has_places, offset)];
        unit_t expected = result(trial, call, offset);
        if (found.scale != expected.scale || found.shift != expected.shift) {
            return "wrong result";
        }
    }

    size_t written = 0;
    for (size_t i = 0; i < output->length; ++i) {
        written += 0 != output->units[i].history;
    }
    if (has_places && written > wanted.length) {
        return "stray access between the blocks";
    }
    if (BINE_ALLREDUCE == call->collective
        && 0 != memcmp(output->units, first->units, output->length * sizeof(unit_t))) {
        return "wrong result: its bits differ from rank 0's";
    }
    return NULL;
}
