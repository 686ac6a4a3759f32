/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/request.h"

#include "engine/shm/bell.h"
#include "engine/shm/rendezvous.h"

/* From this length on, the host packs a message itself if that is made of whole elements. */
#define LONG_BYTES (BINE_MIB + 1)

static void consume(bine_shm_message_t *message, const char *fragment, size_t bytes)
{
    bine_request_t *request = (bine_request_t *) message;
    bine_state_t *state = request->state;
    size_t done = message->done;
    if (request->is_fused && 0 != bytes && done == request->fed_bytes
        && 0 == bytes % message->envelope->unit_bytes
        && BINE_SUCCESS == bine_action_feed(state, request->action + 1, fragment, done, bytes)) {
        request->fed_bytes += bytes;
        return;
    }
    /* From the first split element on, the rest arrives as usual and is reduced at the end. */
    bine_write(state, request->action->to, done, bytes, fragment);
}

static void produce(const bine_shm_message_t *message, size_t skip, size_t bytes, char *fragment)
{
    const bine_request_t *request = (const bine_request_t *) message;
    bine_read(request->state, request->action->from, skip, bytes, fragment);
}

void bine_request_fuse(bine_request_t *request)
{
    request->is_fused = true;
    request->message.consumer = consume;
}

/* Points the host at the user's data, if they are contiguous or whole elements. False if not. */
static bool leave_to_host(bine_request_t *request, bine_address_t address, size_t least_typed_bytes)
{
    size_t bytes = request->message.bytes;
    bine_extract_t extract =
        bine_accessor_find(&request->state->accessors[bine_address_buffer(address)],
                           bine_offset_bytes(request->state, address), bytes);
    request->host_data = extract.bytes < bytes ? NULL : bine_extract_address(&extract);
    if (NULL != request->host_data) {
        return true;
    }
    size_t size = bine_type_size(extract.type);
    if (bytes < least_typed_bytes || extract.bytes < bytes || 0 != extract.offset % size
        || 0 != bytes % size) {
        return false;
    }
    request->host_type = (bine_host_type_t *) extract.type;
    request->host_data = bine_displace(extract.elements, (ptrdiff_t) (extract.offset / size)
                                                             * bine_type_extent(extract.type));
    return true;
}

/* Prepares a message whose data are in a non-contiguous buffer. False if out of memory. */
static BINE_NOINLINE bool reach_noncontiguous(bine_request_t *request, bine_address_t address)
{
    bine_shm_message_t *message = &request->message;
    if (!bine_request_is_by_host(request)) {
        message->data = NULL;
        message->producer = produce;
        message->consumer = consume;
        message->can_redirect = request->state->accessors[BINE_INPUT].may_be_on_device
                                && leave_to_host(request, address, LONG_BYTES);
        return true;
    }
    if (leave_to_host(request, address,
                      request->sends || !BINE_HOST_WANTS_TYPES ? LONG_BYTES : 0)) {
        return true;
    }
    request->pack_buffer = bine_pack_buffers_take(&request->state->pack_buffers, message->bytes);
    if (NULL == request->pack_buffer) {
        return false;
    }
    request->host_data = request->pack_buffer->data;
    if (request->sends) {
        produce(message, 0, message->bytes, request->host_data);
    }
    return true;
}

/* Unpacks the `bytes` that have arrived in the pack buffer, if there is one, and gives it back. */
static inline void unpack(bine_request_t *request, size_t bytes)
{
    if (BINE_UNLIKELY(NULL != request->pack_buffer)) {
        bine_write(request->state, request->action->to, 0, bytes, request->pack_buffer->data);
        bine_pack_buffers_return(&request->state->pack_buffers, request->pack_buffer);
    }
}

static inline int start_in_host(bine_request_t *request)
{
    const bine_route_t *route = &request->state->route;
    bine_host_type_t *type = request->host_type;
    size_t count = request->message.bytes / (NULL == type ? 1 : bine_type_size(type));
    if (request->sends) {
        return bine_host_start_send(request->host_data, count, type, request->rank, route->tag,
                                    NULL != request->action && request->action->is_synchronous,
                                    route->comm, &request->host_request);
    }
    return bine_host_start_receive(request->host_data, count, type, request->rank, route->tag,
                                   route->comm, &request->host_request);
}

static inline void initialise(bine_request_t *request, bine_state_t *state, bool sends, int rank,
                              char *data, size_t bytes)
{
    bine_shm_message_t *message = &request->message;
    bine_shm_message_reset(message);
    message->envelope = &state->route.envelope;
    message->peer = bine_route_member(&state->route, rank);
    message->data = request->host_data = data;
    message->bytes = bytes;
    message->can_redirect = false;
    message->publication = 0;
    message->consumer = NULL;
    message->sender_percent = state->sender_percent;
    request->host_request = NULL;
    request->host_type = NULL;
    request->rank = rank;
    request->sends = sends;
    request->is_fused = false;
    request->fed_bytes = 0;
    request->action = NULL;
    request->state = state;
    request->pack_buffer = NULL;
}

/* A message in shared memory starts with its first test. */
static inline bool post(bine_request_t *request)
{
    int error = bine_request_is_by_host(request) ? start_in_host(request) : BINE_SUCCESS;
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        unpack(request, 0);
        bine_state_fail(request->state, error);
    }
    return BINE_SUCCESS == error;
}

bool bine_request_start(bine_request_t *request, bine_state_t *state, const bine_action_t *action)
{
    bool sends = BINE_DO_SEND == action->verb;
    bine_address_t address = sends ? action->from : action->to;
    size_t bytes = BINE_UNLIKELY(sends && state->is_irregular) ? bine_lengths_send(state, action)
                                                               : action->length * state->unit_bytes;
    int rank = BINE_LIKELY(NULL == state->ranks) ? action->peer : state->ranks[action->peer];
    initialise(request, state, sends, rank, bine_resolve(state, address), bytes);
    request->action = action;
    if (0 != action->publication) {
        request->message.publication = state->publications + (uint64_t) action->publication;
    }
    if (bine_is_noncontiguous(state, address) && 0 != bytes
        && !reach_noncontiguous(request, address)) {
        bine_state_fail(state, BINE_NO_MEMORY);
        return false;
    }
    return post(request);
}

bool bine_request_start_control(bine_request_t *request, bine_state_t *state, bool sends, int rank,
                                void *data, size_t bytes)
{
    initialise(request, state, sends, rank, data, bytes);
    return post(request);
}

/* Handles a status of shared memory other than pending or done. Returns as advance() does. */
static BINE_NOINLINE int handle_status(bine_request_t *request, bine_shm_status_t status)
{
    const bine_route_t *route = &request->state->route;
    if (BINE_SHM_REDIRECTED == status) {
        int error = start_in_host(request);
        request->state->has_redirected = true;
        return BINE_SUCCESS == error ? BINE_PENDING : error;
    }
    if (BINE_SHM_PEER_FAILED != status) {
        return BINE_SHM_TRUNCATED == status  ? BINE_TRUNCATED
               : BINE_SHM_MISMATCH == status ? BINE_MISMATCH
                                             : BINE_NO_MEMORY;
    }
    bine_lock(&bine_shm_lock);
    int error = bine_notice_for(route->shm, request->message.peer, &route->envelope);
    bine_unlock(&bine_shm_lock);
    return error;
}

/* Returns BINE_PENDING, or how the message has ended. */
static inline int advance(bine_request_t *request, bool is_idle)
{
    if (NULL != request->host_request) {
        return bine_host_test(request->host_request)
                   ? bine_host_finish(&request->host_request, &request->message.done)
                   : BINE_PENDING;
    }
    bine_shm_t *shm = request->state->route.shm;
    bine_lock(&bine_shm_lock);
    bine_shm_status_t status = request->sends ? bine_shm_send(shm, &request->message)
                                              : bine_shm_receive(shm, &request->message, is_idle);
    bine_unlock(&bine_shm_lock);
    return BINE_SHM_PENDING == status ? BINE_PENDING
           : BINE_SHM_DONE == status  ? BINE_SUCCESS
                                      : handle_status(request, status);
}

bool bine_request_test(bine_request_t *request, bool is_idle)
{
    bine_state_t *state = request->state;
    const bine_shm_message_t *message = &request->message;
    const bine_action_t *action = request->action;
    if (BINE_UNLIKELY(state->has_left_node) && NULL == request->host_request && NULL != action) {
        return bine_request_cancel(request, &(bool){false});
    }
    int error = advance(request, is_idle);
    if (BINE_PENDING == error) {
        return false;
    }
    unpack(request, BINE_SUCCESS != error || request->sends ? 0 : message->done);
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        bine_state_fail(state, error);
    } else if (BINE_UNLIKELY(NULL == action)) {
        /* A control message: its caller reads the result. */
    } else if (BINE_UNLIKELY(!request->sends && message->done != message->bytes)) {
        bine_lengths_receive(state, action, message->done);
    } else if (request->is_fused) {
        bine_action_compute(state, action + 1, request->fed_bytes, message->bytes);
    }
    return true;
}

static bool cancel_in_host(bine_request_t *request, bool *is_still_read)
{
    if (!request->sends && !bine_host_test(request->host_request)) {
        bine_host_cancel(request->host_request);
    }
    /* A receive that has matched must finish. After a fault, the host ends sends too. */
    bool is_over = bine_host_test(request->host_request);
    if (!is_over
        && (!request->sends || BINE_SUCCESS != bine_host_fault(request->state->route.comm))) {
        return false;
    }
    *is_still_read |= !is_over;
    bine_host_abandon(&request->host_request);
    unpack(request, 0);
    return true;
}

bool bine_request_cancel(bine_request_t *request, bool *is_still_read)
{
    if (NULL != request->host_request) {
        return cancel_in_host(request, is_still_read);
    }
    if (NULL == request->message.rendezvous) {
        return true;
    }
    bine_shm_t *shm = request->state->route.shm;
    bine_shm_status_t status = BINE_SHM_PENDING;
    bine_lock(&bine_shm_lock);
    if (request->sends) {
        status = bine_rendezvous_withdraw(shm, &request->message);
    } else if (bine_rendezvous_complete(shm, &request->message, true)) {
        status = BINE_SHM_DONE;
    }
    bine_unlock(&bine_shm_lock);
    /* After a redirection, the peer waits for the message to come through the host. */
    return BINE_SHM_REDIRECTED == status ? BINE_PENDING != handle_status(request, status)
                                         : BINE_SHM_DONE == status;
}
