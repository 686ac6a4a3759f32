/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A send or a receive that has started and is not complete yet. It goes through shared memory or
 * through the host, as its route says.
 */

#ifndef BINE_ENGINE_RUN_REQUEST_H
#define BINE_ENGINE_RUN_REQUEST_H

#include "engine/run/actions.h"
#include "engine/run/lengths.h"
#include "engine/shm/message.h"

typedef struct bine_request_t {
    bine_shm_message_t message;        /* its `bytes` and `done` are used for the host too */
    bine_host_request_t *host_request; /* NULL while the message is in shared memory */
    char *host_data;
    bine_host_type_t *host_type; /* NULL if the host gets packed bytes */
    int rank;
    bool sends;
    bool is_fused;    /* a receive that does the next action too, as its data arrive */
    size_t fed_bytes; /* how much of that action is done */
    const bine_action_t *action;
    bine_state_t *state;
    bine_pack_buffer_t *pack_buffer; /* or NULL */
} bine_request_t;

static inline bool bine_request_is_by_host(const bine_request_t *request)
{
    return BINE_NOBODY == request->message.peer;
}

/* Starts an action's message. On a failure, it records the error in the state and returns false. */
bool bine_request_start(bine_request_t *request, bine_state_t *state, const bine_action_t *action);

/* Like bine_request_start(), for a control message that is not an action of a program. */
bool bine_request_start_control(bine_request_t *request, bine_state_t *state, bool sends, int rank,
                                void *data, size_t bytes);

/* Makes a request of a send from a contiguous buffer that the caller has started in the host. */
static inline void bine_request_adopt(bine_request_t *request, bine_state_t *state,
                                      const bine_action_t *action, bine_host_request_t *started)
{
    *request = (bine_request_t){.message.peer = BINE_NOBODY,
                                .host_request = started,
                                .sends = true,
                                .action = action,
                                .state = state};
}

/* Lets a receive from shared memory do the next action too, which must wait for nothing else. */
void bine_request_fuse(bine_request_t *request);

static inline bool bine_request_can_fuse(const bine_request_t *request)
{
    return request->action->feeds_next && request->state->fuses
           && !bine_request_is_by_host(request);
}

/*
 * Moves a request on, and returns true once it is complete or has failed. `is_idle` says that this
 * rank has nothing else to do, and may as well do the sender's share of a single copy.
 */
bool bine_request_test(bine_request_t *request, bool is_idle);

/* Sends or receives by a blocking call of the host, which needs no request and is quicker. */
static inline void bine_transfer_blocking(bine_state_t *state, const bine_action_t *action)
{
    const bine_route_t *route = &state->route;
    size_t bytes = action->length * state->unit_bytes;
    size_t received = bytes;
    int error = BINE_DO_SEND == action->verb
                    ? bine_host_send(bine_resolve(state, action->from), bytes, action->peer,
                                     route->tag, action->is_synchronous, route->comm)
                    : bine_host_receive(bine_resolve(state, action->to), &received, action->peer,
                                        route->tag, route->comm);
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        bine_state_fail(state, error);
    } else if (BINE_UNLIKELY(received != bytes)) {
        bine_lengths_receive(state, action, received);
    }
}

/*
 * Cancels a request. Returns false while a peer may still write to its buffer. The host cannot
 * cancel a send, and may go on reading its buffer: that sets `*is_still_read`.
 */
bool bine_request_cancel(bine_request_t *request, bool *is_still_read);

#endif
