/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/program/blocks.h"

#include "core/plan/arithmetic.h"

#include <assert.h>

/* Blocks lie this far apart, so that no action spans two. */
#define SPACING 2

void bine_blocks_describe(bine_call_t *call, bine_layout_t *layout, size_t *tables)
{
    if (NULL == call->offsets) {
        call->unit_bytes *= call->count;
        call->count = 1;
        return;
    }
    int blocks = bine_call_listed_blocks(call);
    bool has_edges = bine_collective_has_edges(call->collective);
    size_t *displacements = tables + blocks + 1;
    tables[0] = 0;
    for (int block = 0; block < blocks; ++block) {
        tables[block + 1] =
            tables[block] + (!has_edges || BINE_NOBODY != bine_call_peer(call, block));
        displacements[block] = SPACING * (size_t) block;
    }
    call->offsets = tables;
    layout->displacements = displacements;
}

/* Turns an address in blocks into the real one, and returns the length of its block. */
static inline size_t fill_in(bine_address_t *address, const bine_call_t *call,
                             const size_t *displacements)
{
    bine_buffer_t buffer = bine_address_buffer(*address);
    assert(BINE_INPUT == buffer || BINE_OUTPUT == buffer);
    bool has_displacement =
        BINE_OUTPUT == buffer || bine_collective_is_personalised(call->collective);
    size_t block = has_displacement ? bine_address_offset(*address) / SPACING : (size_t) call->rank;
    *address = bine_address(buffer, has_displacement ? displacements[block] : 0);
    return call->offsets[block + 1] - call->offsets[block];
}

bine_program_t bine_blocks_fill_in(const bine_program_t *in_blocks, const bine_call_t *call,
                                   const bine_layout_t *layout, bine_action_t *actions)
{
    bine_program_t program = *in_blocks;
    program.actions = actions;
    program.longest_message = 0;
    for (size_t i = 0; i < program.action_count; ++i) {
        bine_action_t *action = &actions[i];
        *action = in_blocks->actions[i];
        action->length = SIZE_MAX;
        if (BINE_DO_RECEIVE != action->verb) {
            action->length = fill_in(&action->from, call, layout->displacements);
        }
        if (BINE_DO_SEND != action->verb) {
            action->length =
                bine_min_size(action->length, fill_in(&action->to, call, layout->displacements));
        }
        if (0 == action->length) {
            action->verb = BINE_DO_NOTHING;
        } else if (bine_action_is_message(action)) {
            program.longest_message = bine_max_size(program.longest_message, action->length);
        }
    }
    return program;
}
