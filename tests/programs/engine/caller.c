/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "caller.h"

#include "engine/calls/async.h"
#include "engine/calls/call.h"
#include "engine/calls/repeat.h"

#include <string.h>

typedef struct request_t {
    bine_async_t async;
    bool is_complete;
    int error;
} request_t;

/* Only the first `blocks` of the party's blocks from `first` on are in the operand. */
static bine_operand_t uneven(const caller_t *caller, size_t *counts, int first, int blocks)
{
    const party_t *party = caller->party;
    for (int block = first; block < first + blocks; ++block) {
        counts[block] = bine_call_blocks(&party->call, block, 1).length;
    }
    return (bine_operand_t){.blocks = blocks,
                            .counts = counts + first,
                            .displacements =
                                NULL == party->layout.displacements ? NULL : party->places + first};
}

static bine_operand_t even(bine_range_t range, size_t count)
{
    return (bine_operand_t){.count = count,
                            .blocks = 0 == count ? 0 : (int) (range.length / count)};
}

/* As a host's entry point would give them, but for the addresses. `counts` is room for those. */
static bine_arguments_t arguments_of(caller_t *caller, size_t *counts)
{
    const bine_call_t *call = &caller->party->call;
    bool in_place = caller->party->layout.in_place;
    bine_range_t input = bine_call_input(call);
    bine_range_t output = bine_call_output(call);
    bine_operand_t send = even(input, call->count);
    bine_operand_t receive =
        even(in_place && BINE_SCATTER != call->collective ? bine_call_vector(call) : output,
             call->count);
    if (bine_collective_has_edges(call->collective)) {
        send = uneven(caller, counts, 0, bine_call_sent_blocks(call));
        receive = uneven(caller, counts, send.blocks, bine_call_received_blocks(call));
    } else if (BINE_ALLGATHERV == call->collective) {
        send = (bine_operand_t){.count = input.length, .blocks = 1};
        receive = uneven(caller, counts, 0, call->size);
    } else if (BINE_REDUCE_SCATTER == call->collective) {
        send = uneven(caller, counts, 0, call->size);
        receive = in_place ? send : (bine_operand_t){.count = output.length, .blocks = 1};
    } else if (BINE_BARRIER == call->collective) {
        send.blocks = receive.blocks = 0;
    }
    if (in_place) {
        (BINE_SCATTER == call->collective ? &receive : &send)->blocks = 0;
    }
    send.type = receive.type = caller->type;
    return (bine_arguments_t){
        call->collective, call->root,
        in_place,         send,
        receive,          bine_collective_reduces(call->collective) ? caller->op : NULL,
        &caller->host};
}

static void move_units(const caller_t *caller, buffer_t buffer, char *elements, bool unpacks)
{
    bine_extract_t extract = {
        .type = caller->type, .elements = elements, .bytes = buffer.length * sizeof(unit_t)};
    if (unpacks) {
        bine_host_unpack(&extract, (char *) buffer.units);
    } else {
        bine_host_pack(&extract, (char *) buffer.units);
    }
}

/* Gives the arguments buffers if they have none, and fills those afresh. */
static void fill_buffers(caller_t *caller, bine_arguments_t *arguments)
{
    buffer_t input;
    free(caller->output.units);
    data_create(caller->party, &input, &caller->output);
    if (NULL == arguments->send.address) {
        arguments->send.address = allocate(input.length + 1, caller->type->extent);
        arguments->receive.address = allocate(caller->output.length + 1, caller->type->extent);
    }
    move_units(caller, input, arguments->send.address, true);
    move_units(caller, caller->output, arguments->receive.address, true);
    free(input.units);
}

static void free_buffers(const bine_arguments_t *arguments)
{
    free(arguments->send.address);
    free(arguments->receive.address);
}

static int call_blocking(caller_t *caller, const bine_arguments_t *arguments)
{
    bine_repeat_t *repeat = bine_repeat_find(&caller->comm, arguments);
    if (NULL != repeat) {
        caller->repeated_calls++;
        return bine_repeat_run(repeat);
    }
    bine_description_t description;
    bine_arguments_describe(arguments, &description);
    return bine_call_blocking(&caller->comm, arguments, &description);
}

static void complete(bine_async_t *async, int error)
{
    ((request_t *) async)->is_complete = true;
    ((request_t *) async)->error = error;
}

static int prepare(caller_t *caller, request_t *request, const bine_arguments_t *arguments,
                   bine_form_t form)
{
    *request = (request_t){.async = {.arguments = *arguments, .complete = complete}};
    bine_arguments_describe(arguments, &request->async.description);
    return bine_async_prepare(&request->async, &caller->comm, form);
}

static int start_and_wait(caller_t *caller, request_t *request)
{
    request->is_complete = false;
    if (BINE_PERSISTENT == request->async.description.form) {
        bine_async_restart(&request->async);
    } else {
        bine_async_start(&request->async, &caller->comm.channels.nonblocking);
    }
    while (!request->is_complete) {
        bine_host_progress();
    }
    return request->error;
}

void caller_run(caller_t *caller, bine_form_t form, int times)
{
    size_t counts[2 * MOST_RANKS];
    bine_arguments_t arguments = arguments_of(caller, counts);
    request_t request = {0};
    for (int time = 0; time < times; ++time) {
        bine_arguments_t earlier = arguments;
        if (BINE_PERSISTENT != form) {
            arguments.send.address = NULL;
        }
        fill_buffers(caller, &arguments);
        if (BINE_PERSISTENT != form) {
            free_buffers(&earlier);
        }
        bool is_new = BINE_NONBLOCKING == form || (BINE_PERSISTENT == form && 0 == time);
        int error = is_new ? prepare(caller, &request, &arguments, form) : BINE_SUCCESS;
        if (BINE_SUCCESS == error) {
            error = BINE_BLOCKING == form ? call_blocking(caller, &arguments)
                                          : start_and_wait(caller, &request);
        }
        move_units(caller, caller->output, arguments.receive.address, false);
        const char *fault = BINE_SUCCESS != error ? "a call has failed"
                                                  : data_check(caller->trial, caller->host.rank,
                                                               &caller->output, &caller->output);
        caller->fault = NULL == caller->fault ? fault : caller->fault;
    }
    bine_async_free(&request.async);
    free_buffers(&arguments);
}
