/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/flight.h"

/* The PML packs a message this long itself, if that is made of whole elements. */
#define LONG_BYTES (BINE_MIB + 1)

void bine_flight_consume(bine_shm_message_t *message, const char *fragment, size_t bytes)
{
    bine_flight_t *flight = (bine_flight_t *) message;
    bine_context_t *context = flight->context;
    size_t done = message->done;
    if (flight->is_fused && 0 != bytes && done == flight->fed_bytes
        && 0 == bytes % message->envelope->unit_bytes
        && OMPI_SUCCESS == bine_action_feed(context, flight->action + 1, fragment, done, bytes)) {
        flight->fed_bytes += bytes;
        return;
    }
    /* From the first split element on, the rest arrives as usual and is reduced at the end. */
    bine_write(context, flight->action->to, done, bytes, fragment);
}

static void produce(const bine_shm_message_t *message, size_t skip, size_t bytes, char *fragment)
{
    const bine_flight_t *flight = (const bine_flight_t *) message;
    bine_read(flight->context, flight->action->from, skip, bytes, fragment);
}

/* False unless the PML can take the message where it lies: with gaps, only from `least_bytes` on.
 */
static bool leave_to_pml(bine_flight_t *flight, bine_address_t address, size_t least_bytes)
{
    bine_message_t *message = &flight->message;
    size_t bytes = message->body.bytes;
    bine_extract_t extract =
        bine_accessor_find(&flight->context->accessors[bine_address_buffer(address)],
                           bine_offset_bytes(flight->context, address), bytes);
    message->pml_data = extract.bytes < bytes ? NULL : bine_extract_address(&extract);
    if (NULL != message->pml_data) {
        return true;
    }
    size_t size = extract.type->super.size;
    if (bytes < least_bytes || extract.bytes < bytes || 0 != extract.offset % size
        || 0 != bytes % size) {
        return false;
    }
    message->type = (ompi_datatype_t *) extract.type;
    message->pml_data = bine_displace(extract.elements, (ptrdiff_t) (extract.offset / size)
                                                            * bine_datatype_extent(extract.type));
    return true;
}

bool bine_flight_bridge_gaps(bine_flight_t *flight, bool is_by_pml)
{
    bine_shm_message_t *body = &flight->message.body;
    bine_address_t address = flight->message.sends ? flight->action->from : flight->action->to;
    if (!is_by_pml) {
        body->data = NULL;
        body->producer = produce;
        body->consumer = bine_flight_consume;
        body->can_refer = flight->context->accessors[BINE_INPUT].may_be_on_device
                          && leave_to_pml(flight, address, LONG_BYTES);
        return true;
    }
    /* If a message is too long, ob1 writes past the end of a buffer without gaps, such as a spare.
     */
    if (leave_to_pml(flight, address, flight->message.sends ? LONG_BYTES : 0)) {
        return true;
    }
    flight->spare = bine_spares_take(&flight->context->spares, body->bytes);
    if (NULL == flight->spare) {
        return false;
    }
    flight->message.pml_data = flight->spare->data;
    if (flight->message.sends) {
        produce(body, 0, body->bytes, flight->spare->data);
    }
    return true;
}

void bine_flight_return_spare(bine_flight_t *flight, size_t bytes)
{
    if (NULL != flight->spare) {
        bine_write(flight->context, flight->action->to, 0, bytes, flight->spare->data);
        bine_spares_return(&flight->context->spares, flight->spare);
    }
}

bool bine_flight_drop(bine_flight_t *flight, bool *is_still_read)
{
    bool is_over = bine_message_drop(&flight->context->route, &flight->message, is_still_read);
    if (is_over) {
        bine_flight_return_spare(flight, 0);
    }
    return is_over;
}
