/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/staging.h"

#include "core/plan/arithmetic.h"
#include "engine/run/lengths.h"

static bool stand_in(bine_state_t *state, bine_buffer_t buffer, bine_memory_t *memory, size_t bytes)
{
    if (!bine_memory_reserve(memory, bine_max_size(bytes, 1))) {
        return false;
    }
    state->buffers[buffer] = memory->start;
    state->noncontiguous &= ~(1U << buffer);
    return true;
}

bool bine_stage(bine_state_t *state, bine_staging_t *staging)
{
    const bine_description_t *description = state->description;
    const bine_call_t *call = &description->call;
    bool reduces = NULL != state->arguments->op;
    if (description->copies_input || (reduces && description->input_is_on_device)) {
        size_t wanted = bine_call_input(call).length * call->unit_bytes;
        size_t given = NULL != state->accessors[BINE_INPUT].offsets
                           ? wanted
                           : bine_operand_bytes(&state->arguments->send);
        wanted = bine_max_size(given, wanted);
        if (!stand_in(state, BINE_INPUT, &staging->input, wanted)) {
            return false;
        }
        bine_accessor_read(&state->accessors[BINE_INPUT], 0, given, staging->input.start);
        memset((char *) staging->input.start + given, 0, wanted - given);
    }
    if (reduces && description->output_is_on_device) {
        size_t bytes = bine_operand_bytes(&state->arguments->receive);
        if (!stand_in(state, BINE_OUTPUT, &staging->output, bytes)) {
            return false;
        }
        bine_accessor_read(&state->accessors[BINE_OUTPUT], 0,
                           description->layout.in_place ? bytes : 0, staging->output.start);
    }
    return !bine_lengths_overflow(description)
           || stand_in(state, BINE_OUTPUT, &staging->output,
                       bine_call_output(call).length * call->unit_bytes);
}

void bine_unstage(bine_state_t *state)
{
    const bine_call_t *call = &state->description->call;
    if (NULL != state->arguments->op && BINE_SUCCESS == state->error) {
        bine_accessor_write(&state->accessors[BINE_OUTPUT], 0,
                            bine_call_output(call).length * call->unit_bytes,
                            state->buffers[BINE_OUTPUT]);
    }
}
