/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/short_blocks.h"

/* Up to here, a scatter is relayed by the same plan at any length. */
#define RELAYED_BYTES (2 * BINE_KIB)

/* The whole blocks in an action. Only a short scatter is sure to relay them by the same plan. */
static size_t count_blocks(const bine_context_t *context, const bine_action_t *action)
{
    const bine_call_t *call = &context->binding->call;
    if (NULL != context->arguments->op) {
        return 0;
    }
    size_t bytes = action->length * context->unit_bytes;
    if (bine_collective_has_edges(call->collective) || bytes == call->count) {
        return 1;
    }
    bool relays =
        BINE_SCATTER == call->collective && bytes <= RELAYED_BYTES && 0 == bytes % call->count;
    return relays ? bytes / call->count : 0;
}

/* The program looks for a relay's blocks at its own stride, and its peers send them at theirs. */
static void change_stride(char *data, size_t blocks, size_t from, size_t to)
{
    for (size_t i = 1; i < blocks; ++i) {
        size_t block = from < to ? blocks - i : i;
        memmove(data + block * to, data + block * from, bine_min_size(from, to));
    }
}

void bine_short_receive(bine_context_t *context, const bine_action_t *action, size_t bytes)
{
    const bine_call_t *call = &context->binding->call;
    size_t blocks = count_blocks(context, action);
    bool is_from_root = BINE_BCAST == call->collective || BINE_SCATTER == call->collective;
    bool is_in_output = BINE_OUTPUT == bine_address_buffer(action->to);
    /* An empty message is how a peer says that it has failed. */
    if (OMPI_SUCCESS != context->error || 0 == bytes || 0 == blocks || 0 != bytes % blocks
        || !(is_in_output || BINE_SCATTER == call->collective)) {
        bine_context_fail(context, MPI_ERR_TRUNCATE);
        return;
    }
    context->short_block_bytes = is_from_root ? bytes / blocks : context->short_block_bytes;
    change_stride(bine_resolve(context, action->to), blocks, bytes / blocks, call->count);
}

size_t bine_short_send(const bine_context_t *context, const bine_action_t *action)
{
    if (OMPI_SUCCESS != context->error) {
        /* The caller's own data are as good as ever, so their receiver is spared the error. */
        bool is_own =
            BINE_INPUT == bine_address_buffer(action->from) && !context->binding->has_short_input;
        return is_own ? action->length * context->unit_bytes : 0;
    }
    size_t blocks = count_blocks(context, action);
    change_stride(bine_resolve(context, action->from), blocks, context->binding->call.count,
                  context->short_block_bytes);
    return 0 == blocks ? action->length * context->unit_bytes : blocks * context->short_block_bytes;
}

size_t bine_short_copy(const bine_context_t *context, const bine_action_t *action)
{
    bool is_own = BINE_OUTPUT == bine_address_buffer(action->to)
                  && (BINE_INPUT == bine_address_buffer(action->from)
                      || BINE_GATHER != context->arguments->collective);
    return is_own ? context->short_block_bytes : SIZE_MAX;
}
