/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/program/placement.h"

static void place(bine_intervals_t *map, bine_range_t range, bine_address_t address)
{
    if (0 != range.length) {
        bine_intervals_set(map, range.offset, bine_range_end(range), address - range.offset);
    }
}

static bine_piece_t first_piece(const bine_intervals_t *map, bine_range_t range)
{
    uint64_t end = bine_range_end(range);
    bine_address_t address = bine_intervals_get(map, range.offset, &end) + range.offset;
    return (bine_piece_t){{range.offset, (size_t) end - range.offset}, address};
}

static void place_blocks(bine_intervals_t *map, const bine_call_t *call,
                         const size_t *displacements, int first, int count, bine_buffer_t buffer)
{
    for (int block = first; block < first + count; ++block) {
        place(map, bine_call_blocks(call, block, 1), bine_address(buffer, displacements[block]));
    }
}

bool bine_placement_begin(bine_placement_t *placement, const bine_call_t *call,
                          const bine_layout_t *layout)
{
    bine_intervals_t *current = &placement->current;
    bine_intervals_t *final = &placement->final;
    if (!bine_intervals_reset(current, bine_address(BINE_SCRATCH, 0))
        || !bine_intervals_reset(final, bine_address(BINE_SCRATCH, 0))) {
        return false;
    }
    bine_range_t input = bine_call_input(call);
    bine_range_t output = bine_call_output(call);
    bool personalised = bine_collective_is_personalised(call->collective);
    bool output_stays = layout->in_place && BINE_SCATTER == call->collective;
    placement->output_last =
        layout->in_place && !output_stays && !personalised && input.length > output.length;

    if (NULL != layout->displacements) {
        place_blocks(final, call, layout->displacements,
                     personalised ? bine_call_sent_blocks(call) : 0,
                     personalised ? bine_call_received_blocks(call) : call->size, BINE_OUTPUT);
    } else {
        place(final, output,
              output_stays ? bine_address(BINE_INPUT, output.offset)
                           : bine_address(BINE_OUTPUT, 0));
    }

    placement->is_swap = layout->in_place && personalised;
    if (placement->is_swap) {
        for (int block = 0; block < call->size; ++block) {
            place(current, bine_call_blocks(call, block, 1),
                  first_piece(final, bine_call_blocks(call, call->size + block, 1)).address);
        }
    } else if (NULL != layout->displacements && personalised) {
        place_blocks(current, call, layout->displacements, 0, bine_call_sent_blocks(call),
                     BINE_INPUT);
    } else if (!layout->in_place || output_stays) {
        place(current, input, bine_address(BINE_INPUT, 0));
    } else if (placement->output_last) {
        place(current, input, bine_address(BINE_OUTPUT, 0));
    } else {
        place(current, input, first_piece(final, input).address);
    }
    return true;
}

void bine_placement_free(bine_placement_t *placement)
{
    bine_intervals_free(&placement->current);
    bine_intervals_free(&placement->final);
}

bine_piece_t bine_placement_current(const bine_placement_t *placement, bine_range_t range)
{
    return first_piece(&placement->current, range);
}

bine_piece_t bine_placement_final(const bine_placement_t *placement, bine_range_t range)
{
    return first_piece(&placement->final, range);
}

bine_piece_t bine_placement_home(const bine_placement_t *placement, bine_range_t range)
{
    bine_piece_t piece = bine_placement_final(placement, range);
    if (placement->output_last || piece.range.length < range.length
        || BINE_OUTPUT != bine_address_buffer(piece.address)) {
        return (bine_piece_t){range, bine_address(BINE_SCRATCH, range.offset)};
    }
    return piece;
}

void bine_placement_move(bine_placement_t *placement, bine_piece_t piece)
{
    place(&placement->current, piece.range, piece.address);
}
