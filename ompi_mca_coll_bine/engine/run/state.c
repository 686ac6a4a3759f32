/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/state.h"

void bine_state_open_accessors(bine_state_t *state)
{
    const bine_description_t *description = state->description;
    const bine_call_t *call = &description->call;
    bine_accessor_t *input = &state->accessors[BINE_INPUT];
    bine_accessor_t *output = &state->accessors[BINE_OUTPUT];
    bool has_device = description->input_is_on_device || description->output_is_on_device;
    *input = (bine_accessor_t){.operand = &state->arguments->send, .may_be_on_device = has_device};
    *output =
        (bine_accessor_t){.operand = &state->arguments->receive, .may_be_on_device = has_device};
    state->noncontiguous = (unsigned) description->input_is_noncontiguous << BINE_INPUT
                           | (unsigned) description->output_is_noncontiguous << BINE_OUTPUT;
    if (NULL != description->layout.displacements) {
        int sent = bine_collective_has_edges(call->collective) ? bine_call_sent_blocks(call) : 0;
        input->offsets = BINE_NO_ARRAY != input->operand->counts ? call->offsets : NULL;
        output->offsets = BINE_NO_ARRAY != output->operand->counts ? call->offsets + sent : NULL;
    } else if (NULL == state->arguments->op && description->output_is_noncontiguous
               && bine_operand_block_bytes(output->operand, 0) > call->count) {
        output->block_bytes = call->count;
    }
}

void bine_state_fail(bine_state_t *state, int error)
{
    const bine_route_t *route = &state->route;
    bool is_about_length = BINE_TRUNCATED == error || BINE_MISMATCH == error;
    /*
     * A program in blocks is the same at every length, so its ranks can go on together. A call that
     * ranks may skip has no sequence number, and so cannot send notices.
     */
    bool can_go_on = BINE_TRUNCATED == error && state->description->is_in_blocks;
    if (!can_go_on && !state->has_left_node && NULL != route->shm
        && 0 != route->envelope.sequence) {
        state->has_left_node = true;
        bine_route_send_notices(route, is_about_length ? BINE_MISMATCH : error);
    }
    state->has_given_up |= !is_about_length;
    if (BINE_SUCCESS == state->error) {
        state->error = is_about_length ? BINE_TRUNCATED : error;
        state->is_irregular = true;
        state->block_bytes = 0;
    }
}
