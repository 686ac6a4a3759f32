/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/context.h"

void bine_context_open_accessors(bine_context_t *context)
{
    const bine_binding_t *binding = context->binding;
    const bine_call_t *call = &binding->call;
    bine_accessor_t *input = &context->accessors[BINE_INPUT];
    bine_accessor_t *output = &context->accessors[BINE_OUTPUT];
    bool has_device = binding->input_is_on_device || binding->output_is_on_device;
    *input =
        (bine_accessor_t){.operand = &context->arguments->send, .may_be_on_device = has_device};
    *output =
        (bine_accessor_t){.operand = &context->arguments->receive, .may_be_on_device = has_device};
    context->gaps = (unsigned) binding->input_has_gaps << BINE_INPUT
                    | (unsigned) binding->output_has_gaps << BINE_OUTPUT;
    if (NULL != binding->layout.places) {
        int sent = bine_collective_has_edges(call->collective) ? bine_call_sent_blocks(call) : 0;
        input->offsets = BINE_NO_ARRAY != input->operand->counts ? call->offsets : NULL;
        output->offsets = BINE_NO_ARRAY != output->operand->counts ? call->offsets + sent : NULL;
    } else if (NULL == context->arguments->op && binding->output_has_gaps
               && bine_operand_block_bytes(output->operand, 0) > call->count) {
        output->block_bytes = call->count;
    }
}

void bine_context_fail(bine_context_t *context, int error)
{
    const bine_route_t *route = &context->route;
    bool is_about_length = MPI_ERR_TRUNCATE == error || BINE_MISMATCH == error;
    /* A program in blocks is the same at every length. Calls that ranks may skip have no notices.
     */
    bool can_go_on = MPI_ERR_TRUNCATE == error && context->binding->is_in_blocks;
    if (!can_go_on && !context->has_left_node && NULL != route->shm
        && 0 != route->envelope.sequence) {
        context->has_left_node = true;
        bine_route_send_notices(route, is_about_length ? BINE_MISMATCH : error);
    }
    context->has_given_up |= !is_about_length;
    if (OMPI_SUCCESS == context->error) {
        context->error = is_about_length ? MPI_ERR_TRUNCATE : error;
        context->short_block_bytes = 0;
    }
}
