/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A send or a receive of a program, while it is under way. */

#ifndef BINE_RUNTIME_FLIGHT_H
#define BINE_RUNTIME_FLIGHT_H

#include "runtime/actions.h"
#include "runtime/short_blocks.h"

typedef struct bine_flight_t {
    bine_message_t message;
    const bine_action_t *action;
    bine_context_t *context;
    bine_spare_t *spare; /* or NULL */
    bool is_fused;       /* it does the next action too, on arrival */
    size_t fed_bytes;
} bine_flight_t;

bine_shm_consumer_t bine_flight_consume;

/* For a buffer with gaps: gives the message a way to its data. False if out of memory. */
bool bine_flight_bridge_gaps(bine_flight_t *flight, bool is_by_pml);

/* Unpacks the `bytes` that have arrived in the spare, and gives that back. */
void bine_flight_return_spare(bine_flight_t *flight, size_t bytes);

/* False if it could not start. */
static inline bool bine_flight_start(bine_context_t *context, const bine_action_t *action,
                                     bine_flight_t *flight)
{
    bine_shm_message_t *body = &flight->message.body;
    bool sends = BINE_DO_SEND == action->verb;
    bine_address_t address = sends ? action->from : action->to;
    int rank = OPAL_LIKELY(NULL == context->ranks) ? action->peer : context->ranks[action->peer];
    flight->action = action;
    flight->context = context;
    flight->spare = NULL;
    flight->is_fused = false;
    flight->fed_bytes = 0;
    flight->message.sends = sends;
    flight->message.is_synchronous = action->is_synchronous;
    flight->message.type = NULL;
    flight->message.pml_data = body->data = bine_resolve(context, address);
    body->can_refer = false;
    body->bytes = action->length * context->unit_bytes;
    body->publication =
        0 == action->publication ? 0 : context->publications + (uint64_t) action->publication;
    body->consumer = NULL;
    body->sender_percent = context->sender_percent;
    if (OPAL_UNLIKELY(sends && SIZE_MAX != context->short_block_bytes)) {
        body->bytes = bine_short_send(context, action);
    }
    int error = OMPI_ERR_OUT_OF_RESOURCE;
    if (!bine_has_gaps(context, address) || 0 == body->bytes
        || bine_flight_bridge_gaps(flight,
                                   BINE_NOBODY == bine_route_member(&context->route, rank))) {
        error = bine_message_start(&context->route, &flight->message, rank);
    }
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        bine_flight_return_spare(flight, 0);
        bine_context_fail(context, error);
    }
    return OMPI_SUCCESS == error;
}

/* For a send that the PML has started, from a buffer without gaps. */
static inline void bine_flight_adopt(bine_context_t *context, const bine_action_t *action,
                                     ompi_request_t *request, bine_flight_t *flight)
{
    *flight =
        (bine_flight_t){.message = {.body.peer = BINE_NOBODY, .request = request, .sends = true},
                        .action = action,
                        .context = context};
}

/* Lets a receive in shared memory do the next action too, which must wait for nothing else. */
static inline void bine_flight_fuse(bine_flight_t *flight)
{
    flight->is_fused = true;
    flight->message.body.consumer = bine_flight_consume;
}

/* See bine_message_drop(). */
bool bine_flight_drop(bine_flight_t *flight, bool *is_still_read);

/* Moves a flight on. True once it is over, for better or worse. */
static inline bool bine_flight_poll(bine_context_t *context, bine_flight_t *flight, bool is_idle)
{
    const bine_shm_message_t *body = &flight->message.body;
    if (OPAL_UNLIKELY(context->has_left_node) && NULL == flight->message.request) {
        bool unused = false;
        return bine_flight_drop(flight, &unused);
    }
    int error = bine_message_poll(&context->route, &flight->message, is_idle);
    if (BINE_PENDING == error) {
        context->has_referred |= BINE_NOBODY != body->peer && NULL != flight->message.request;
        return false;
    }
    if (OPAL_UNLIKELY(NULL != flight->spare)) {
        bine_flight_return_spare(flight,
                                 OMPI_SUCCESS != error || flight->message.sends ? 0 : body->done);
    }
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        bine_context_fail(context, error);
    } else if (OPAL_UNLIKELY(!flight->message.sends && body->done != body->bytes)) {
        bine_short_receive(context, flight->action, body->done);
    } else if (flight->is_fused) {
        bine_action_compute(context, flight->action + 1, flight->fed_bytes, body->bytes);
    }
    return true;
}

#endif
