/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/lengths.h"

/* Up to this length, a scatter is relayed by the same plan whatever the length of its blocks. */
#define RELAYED_BYTES (2 * BINE_KIB)

void bine_lengths_describe(const bine_arguments_t *arguments, bine_description_t *description)
{
    bine_call_t *call = &description->call;
    if (BINE_OWN_BLOCK_IS_SHORT != description->own_block
        || bine_collective_has_offsets(call->collective)) {
        return;
    }
    size_t sent = bine_operand_block_bytes(&arguments->send, 0);
    /* In one node each block goes straight to a gather's root, so the others may still be long. */
    if (BINE_GATHER != call->collective || (bine_call_spans_nodes(call) && 0 != sent)) {
        call->count = sent;
        description->bytes = bine_call_bytes(call);
        description->own_block = BINE_OWN_BLOCK_FITS;
        description->output_is_noncontiguous = true;
    }
}

static void shorten_blocks(bine_state_t *state, size_t bytes)
{
    state->is_irregular = true;
    state->block_bytes = bytes;
}

void bine_lengths_start(bine_state_t *state)
{
    if (BINE_OWN_BLOCK_IS_SHORT == state->description->own_block
        && BINE_GATHER == state->arguments->collective) {
        shorten_blocks(state, bine_operand_bytes(&state->arguments->send));
    }
}

int bine_lengths_finish(const bine_state_t *state)
{
    bool is_long = BINE_OWN_BLOCK_IS_LONG == state->description->own_block;
    return BINE_SUCCESS == state->error && is_long ? BINE_TRUNCATED : state->error;
}

/* If blocks may differ in length, bine_tables_settle() has cut the long one already. */
bool bine_lengths_overflow(const bine_description_t *description)
{
    return BINE_OWN_BLOCK_IS_LONG == description->own_block
           && !bine_collective_has_offsets(description->call.collective);
}

/* How many whole blocks an action moves, or 0 if it cannot take short ones. */
static size_t count_blocks(const bine_state_t *state, const bine_action_t *action)
{
    const bine_call_t *call = &state->description->call;
    if (NULL != state->arguments->op) {
        return 0;
    }
    size_t bytes = action->length * state->unit_bytes;
    if (bine_collective_has_edges(call->collective) || bytes == call->count) {
        return 1;
    }
    bool relays =
        BINE_SCATTER == call->collective && bytes <= RELAYED_BYTES && 0 == bytes % call->count;
    return relays ? bytes / call->count : 0;
}

/* Relayed blocks lie at this rank's block length in memory, but at the root's in a message. */
static void change_stride(char *data, size_t blocks, size_t from, size_t to)
{
    for (size_t i = 1; i < blocks; ++i) {
        size_t block = from < to ? blocks - i : i;
        memmove(data + block * to, data + block * from, bine_min_size(from, to));
    }
}

void bine_lengths_receive(bine_state_t *state, const bine_action_t *action, size_t bytes)
{
    const bine_call_t *call = &state->description->call;
    size_t blocks = count_blocks(state, action);
    bool is_from_root = BINE_BCAST == call->collective || BINE_SCATTER == call->collective;
    bool is_in_output = BINE_OUTPUT == bine_address_buffer(action->to);
    /* An empty message is how a peer says that it has failed. */
    if (BINE_SUCCESS != state->error || 0 == bytes || 0 == blocks || 0 != bytes % blocks
        || !(is_in_output || BINE_SCATTER == call->collective)) {
        bine_state_fail(state, BINE_TRUNCATED);
        return;
    }
    if (is_from_root) {
        shorten_blocks(state, bytes / blocks);
    }
    change_stride(bine_resolve(state, action->to), blocks, bytes / blocks, call->count);
}

size_t bine_lengths_send(const bine_state_t *state, const bine_action_t *action)
{
    if (BINE_SUCCESS != state->error) {
        /* The error has not spoilt this rank's input, so that is still sent in full. */
        bool is_own = BINE_INPUT == bine_address_buffer(action->from)
                      && BINE_OWN_BLOCK_IS_SHORT != state->description->own_block;
        return is_own ? action->length * state->unit_bytes : 0;
    }
    size_t blocks = count_blocks(state, action);
    change_stride(bine_resolve(state, action->from), blocks, state->description->call.count,
                  state->block_bytes);
    return 0 == blocks ? action->length * state->unit_bytes : blocks * state->block_bytes;
}

size_t bine_lengths_copy(const bine_state_t *state, const bine_action_t *action)
{
    bool is_own = BINE_OUTPUT == bine_address_buffer(action->to)
                  && (BINE_INPUT == bine_address_buffer(action->from)
                      || BINE_GATHER != state->arguments->collective);
    return is_own ? state->block_bytes : SIZE_MAX;
}
