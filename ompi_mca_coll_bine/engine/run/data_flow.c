/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/data_flow.h"

#include "core/plan/arithmetic.h"

/* UCX sends eagerly up to here, but only in a blocking call: see UCX_RNDV_SEND_NBR_THRESH. */
#define BLOCKING_SEND_BYTES (256 * BINE_KIB)

/* After local work of this size, the host gets a chance to move its messages on. */
#define PROGRESS_BYTES (32 * BINE_KIB)

/* The value in `waits` of an action that has run, so that it never becomes ready again. */
#define HAS_RUN INT_MAX

static inline bool is_empty(const bine_ready_t *queue)
{
    return queue->head == queue->tail;
}

static inline void enqueue(bine_flow_state_t *flow, int index)
{
    bool is_message = bine_action_is_message(&flow->program->actions[index]);
    *(is_message ? &flow->messages : &flow->local_work)->tail++ = index;
}

static inline void release(bine_flow_state_t *flow, int index)
{
    if (BINE_NO_INDEX != index && 0 == --flow->waits[index]) {
        enqueue(flow, index);
    }
}

static inline void release_followers(bine_flow_state_t *flow, const bine_action_t *action)
{
    const bine_link_t *followers = flow->program->followers;
    for (int link = action->first_follower; BINE_NO_INDEX != link; link = followers[link].next) {
        release(flow, followers[link].action);
    }
}

void bine_flow_begin(bine_flow_state_t *flow, int started_actions)
{
    const bine_action_t *actions = flow->program->actions;
    int count = (int) flow->program->action_count;
    flow->waits = (int *) (flow->requests + count);
    int *queues = flow->waits + count;
    flow->messages = (bine_ready_t){queues, queues};
    flow->local_work = (bine_ready_t){queues + count, queues + count};

    flow->sends_left = flow->receives_left = 0;
    for (int i = 0; i < count; ++i) {
        flow->waits[i] = i < started_actions ? HAS_RUN : actions[i].waits;
        flow->sends_left += i >= started_actions && BINE_DO_SEND == actions[i].verb;
        flow->receives_left += i >= started_actions && BINE_DO_RECEIVE == actions[i].verb;
        if (0 == flow->waits[i]) {
            enqueue(flow, i);
        }
    }
    const bine_request_t *request = flow->requests;
    for (const bine_action_t *action = actions; action < actions + started_actions; ++action) {
        bool is_pending =
            request < flow->requests + flow->request_count && request->action == action;
        if (!is_pending || bine_request_is_by_host(request)) {
            release(flow, action->next_message);
        }
        if (is_pending) {
            ++request;
        } else {
            release_followers(flow, action);
        }
    }
}

/* Moves a request on. If it is then complete, it releases what waits for it, and returns true. */
static bool test(bine_flow_state_t *flow, bine_request_t *request, bool is_idle)
{
    const bine_action_t *action = request->action;
    int *waits_of_next = &flow->waits[action - flow->program->actions + 1];
    if (bine_request_can_fuse(request) && 0 == request->message.done && 1 == *waits_of_next) {
        bine_request_fuse(request);
    }
    if (!bine_request_test(request, is_idle)) {
        return false;
    }
    if (bine_request_is_by_host(request)) {
        flow->host_request_count--;
    } else {
        release(flow, action->next_message);
    }
    if (request->is_fused) {
        *waits_of_next = HAS_RUN;
        release_followers(flow, action + 1);
    }
    release_followers(flow, action);
    return true;
}

static void test_all(bine_flow_state_t *flow, bool is_idle)
{
    int kept = 0;
    for (int i = 0, count = flow->request_count; i < count; ++i) {
        if (!test(flow, &flow->requests[i], is_idle) && kept++ != i) {
            flow->requests[kept - 1] = flow->requests[i];
        }
    }
    flow->request_count = kept;
}

/* Whether a message could go by one of the host's blocking calls. */
static inline bool can_block(const bine_state_t *state, const bine_action_t *action)
{
    return state->may_block && 0 == state->noncontiguous && NULL == state->ranks
           && !state->is_irregular && BINE_NOBODY == bine_route_member(&state->route, action->peer);
}

/* The last send should block if it is short, since going eagerly gains more than any overlap. */
static inline bool is_short_last_send(const bine_flow_state_t *flow, const bine_state_t *state,
                                      const bine_action_t *action)
{
    return BINE_DO_SEND == action->verb && 1 == flow->sends_left
           && action->length * state->unit_bytes < BLOCKING_SEND_BYTES && can_block(state, action);
}

/* Whether no peer could be kept waiting if this rank waited for this message alone. */
static inline bool may_wait_for(const bine_flow_state_t *flow, const bine_state_t *state,
                                const bine_action_t *action)
{
    if (!is_empty(&flow->messages)) {
        return false;
    }
    if (is_short_last_send(flow, state, action) && 0 == flow->receives_left) {
        return flow->host_request_count == flow->request_count;
    }
    return 0 == flow->request_count && is_empty(&flow->local_work)
           && BINE_NO_INDEX == action->next_message && can_block(state, action);
}

static void start_message(bine_flow_state_t *flow, bine_state_t *state)
{
    bine_ready_t *queue = &flow->messages;
    const bine_action_t *action = &flow->program->actions[*queue->head];
    /* Such a send goes to the end of the queue, since it can block only after all receives. */
    if (is_short_last_send(flow, state, action)) {
        int last = queue->tail[-1];
        queue->tail[-1] = *queue->head;
        action = &flow->program->actions[last];
    }
    queue->head++;
    bool blocks = may_wait_for(flow, state, action);
    --*(BINE_DO_SEND == action->verb ? &flow->sends_left : &flow->receives_left);
    if (blocks) {
        bine_transfer_blocking(state, action);
        release_followers(flow, action);
        return;
    }
    bine_request_t *request = &flow->requests[flow->request_count];
    if (!bine_request_start(request, state, action)) {
        return;
    }
    /* The host keeps a peer's messages in order itself. In shared memory they go one by one. */
    if (bine_request_is_by_host(request)) {
        flow->host_request_count++;
        release(flow, action->next_message);
    }
    flow->request_count += !test(flow, request, false);
}

/* Returns the bytes that it has worked on. */
static size_t do_local_work(bine_flow_state_t *flow, bine_state_t *state)
{
    const bine_action_t *action = &flow->program->actions[*flow->local_work.head++];
    size_t bytes = action->length * state->unit_bytes;
    bine_action_compute(state, action, 0, bytes);
    release(flow, action->next_message);
    release_followers(flow, action);
    return bytes;
}

bool bine_flow_advance(bine_flow_state_t *flow, bine_state_t *state)
{
    test_all(flow, is_empty(&flow->local_work));
    while (!state->has_given_up) {
        if (!is_empty(&flow->messages)) {
            start_message(flow, state);
        } else if (!is_empty(&flow->local_work)) {
            size_t bytes = do_local_work(flow, state);
            if (bytes >= PROGRESS_BYTES && 0 != flow->host_request_count
                && is_empty(&flow->messages)) {
                return false;
            }
        } else {
            return 0 == flow->request_count;
        }
    }
    return false;
}
