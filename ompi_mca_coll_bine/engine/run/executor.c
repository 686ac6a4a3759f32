/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/executor.h"

#include "core/compose/thresholds.h"
#include "engine/shm/quick.h"
#include "engine/shm/spill.h"

/* Messages in shared memory complete at once up to here, and have nothing to overlap with. */
#define SHM_IN_ORDER_BYTES (128 * BINE_KIB)

#define POLLS_BEFORE_SUSPICION 1024

static void switch_to_data_flow(bine_executor_t *executor)
{
    executor->watch.stamp = NULL;
    executor->is_in_order = false;
    bine_flow_begin(&executor->flow, executor->next);
}

/*
 * The next two move a message that is one fragment in shared memory, without a request. They return
 * how many actions they have done. A receive whose message is not there yet sets the watch.
 */

static inline int receive_in_shm(bine_executor_t *executor, const bine_action_t *action, int member)
{
    bine_state_t *state = &executor->state;
    bine_peer_t *peer = &state->route.shm->peers[member];
    uint64_t channel = bine_channel_with(&state->route.envelope, member);
    if (BINE_UNLIKELY(!bine_quick_is_next(peer, channel))) {
        return 0;
    }
    const bine_slot_t *slot = bine_queue_peek(&peer->in, 0);
    for (; NULL == slot && state->may_spin && executor->polls < BINE_QUICK_POLLS;
         ++executor->polls) {
        bine_pause();
        slot = bine_queue_peek(&peer->in, 0);
    }
    if (NULL == slot) {
        if (BINE_LIKELY(!bine_has_spilled(&peer->in))) {
            executor->watch = bine_queue_watch(&peer->in);
        }
        return 0;
    }
    size_t bytes = action->length * state->unit_bytes;
    if (BINE_UNLIKELY(!bine_quick_matches(slot, channel, &state->route.envelope, bytes))) {
        return 0;
    }
    const char *data = bine_peer_data(peer, slot);
    bool feeds_next = action->feeds_next && state->fuses;
    if (!feeds_next) {
        bine_write(state, action->to, 0, bytes, data);
    } else if (BINE_UNLIKELY(0 != bytes
                             && BINE_SUCCESS
                                    != bine_action_feed(state, action + 1, data, 0, bytes))) {
        return 0;
    }
    bine_queue_take(&peer->in);
    return 1 + feeds_next;
}

static inline int send_in_shm(bine_state_t *state, const bine_action_t *action, int member)
{
    bine_peer_t *peer = &state->route.shm->peers[member];
    size_t bytes = action->length * state->unit_bytes;
    char *room = bine_quick_room(peer, &state->route.envelope, bytes);
    if (NULL == room) {
        return 0;
    }
    bine_read(state, action->from, 0, bytes, room);
    bine_quick_post(peer, member, &state->route.envelope, bytes);
    return 1;
}

/*
 * Starts a send in the host. If that does not complete at once, adds a request and returns false.
 */
static inline bool start_send_in_host(bine_executor_t *executor, const bine_action_t *action)
{
    bine_state_t *state = &executor->state;
    bine_flow_state_t *flow = &executor->flow;
    bine_host_request_t *started;
    int error = bine_host_start_send(
        bine_resolve(state, action->from), action->length * state->unit_bytes, NULL, action->peer,
        state->route.tag, action->is_synchronous, state->route.comm, &started);
    if (BINE_LIKELY(BINE_SUCCESS == error) && !bine_host_test(started)) {
        bine_request_adopt(&flow->requests[flow->request_count++], state, action, started);
        flow->host_request_count++;
        return false;
    }
    error = BINE_SUCCESS == error ? bine_host_finish(&started, &(size_t){0}) : error;
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        bine_state_fail(state, error);
    }
    return true;
}

/*
 * Whether a message by the host can use a blocking call without keeping a peer waiting. A receive
 * can, since all earlier sends have started. A send can if it completes at once, or is the last
 * one.
 */
static inline bool can_block(const bine_state_t *state, const bine_program_t *program,
                             const bine_action_t *action, size_t bytes)
{
    return state->may_block
           && (BINE_DO_RECEIVE == action->verb || bytes < bine_host_injected_bytes
               || action == program->actions + program->last_message);
}

/*
 * The fast loop for short messages. It does the actions up to `end` in order, and returns the first
 * that it has not started. It stops early at a message that it cannot finish, which step() then
 * starts as a request. Only a send by the host may still be under way when it returns.
 */
static inline const bine_action_t *
run_quickly_to(bine_executor_t *executor, const bine_action_t *action, const bine_action_t *end)
{
    bine_state_t *state = &executor->state;
    const bine_program_t *program = executor->flow.program;
    while (action < end) {
        size_t bytes = action->length * state->unit_bytes;
        bool is_message = bine_action_is_message(action);
        int member = is_message ? bine_route_member(&state->route, action->peer) : BINE_NOBODY;
        if (BINE_NOBODY != member) {
            bine_lock(&bine_shm_lock);
            int done = BINE_DO_SEND == action->verb ? send_in_shm(state, action, member)
                       : action + action->feeds_next < end
                           ? receive_in_shm(executor, action, member)
                           : 0;
            bine_unlock(&bine_shm_lock);
            if (0 == done) {
                break;
            }
            action += done;
            continue;
        }
        if (!is_message) {
            bine_action_compute(state, action, 0, bytes);
        } else if (0 != state->noncontiguous
                   || (BINE_DO_RECEIVE == action->verb && !state->may_block)) {
            break;
        } else if (can_block(state, program, action, bytes)) {
            bine_transfer_blocking(state, action);
        } else if (!start_send_in_host(executor, action)
                   && BINE_NO_INDEX != action->first_follower) {
            /* Stop before the first action that may overwrite the data of this send. */
            const bine_action_t *follower =
                program->actions + program->followers[action->first_follower].action;
            end = follower < end ? follower : end;
        }
        ++action;
        if (BINE_UNLIKELY(state->is_irregular)) {
            break;
        }
    }
    return action;
}

static BINE_NOINLINE void wait_for_sends(bine_flow_state_t *flow)
{
    for (int i = 0; i < flow->request_count; ++i) {
        while (!bine_request_test(&flow->requests[i], true)) {
            bine_host_progress();
        }
    }
    flow->request_count = flow->host_request_count = 0;
}

/*
 * Calls run_quickly_to() from the next action on. If sends are left incomplete, a blocking call
 * that has started its last message waits for them. Otherwise data flow takes over.
 */
static BINE_NOINLINE __attribute__((flatten)) void run_quickly(bine_executor_t *executor)
{
    const bine_program_t *program = executor->flow.program;
    const bine_state_t *state = &executor->state;
    do {
        executor->next = (int) (run_quickly_to(executor, program->actions + executor->next,
                                               program->actions + program->action_count)
                                - program->actions);
        if (BINE_LIKELY(0 == executor->flow.request_count)) {
            return;
        }
        if (!state->may_block || executor->next <= program->last_message || state->is_irregular) {
            switch_to_data_flow(executor);
            return;
        }
        wait_for_sends(&executor->flow);
    } while (!state->is_irregular);
}

/* Does the next action in the general way, or goes on with it. False while it is under way. */
static BINE_NOINLINE bool step(bine_executor_t *executor)
{
    bine_state_t *state = &executor->state;
    bine_flow_state_t *flow = &executor->flow;
    bine_request_t *request = flow->requests;
    if (0 == flow->request_count) {
        const bine_action_t *action = &flow->program->actions[executor->next++];
        if (!bine_action_is_message(action)) {
            bine_action_compute(state, action, 0, action->length * state->unit_bytes);
            return !state->has_given_up;
        }
        if (!bine_request_start(request, state, action)) {
            return false;
        }
        flow->request_count = 1;
        flow->host_request_count = bine_request_is_by_host(request);
        if (bine_request_can_fuse(request)) {
            bine_request_fuse(request);
        }
    }
    if (bine_request_test(request, true)) {
        flow->request_count = flow->host_request_count = 0;
        executor->next += request->is_fused;
        return !state->has_given_up;
    }
    /* The peer may be stuck in a send too, so later receives must be allowed to start. */
    if (request->sends) {
        switch_to_data_flow(executor);
    }
    return false;
}

static inline bool is_at_end(const bine_executor_t *executor)
{
    return 0 == executor->flow.request_count
           && (size_t) executor->next == executor->flow.program->action_count;
}

static inline bool advance_in_order(bine_executor_t *executor)
{
    const bine_state_t *state = &executor->state;
    do {
        if (0 == executor->flow.request_count && NULL == state->ranks && !state->is_irregular) {
            run_quickly(executor);
        }
        if (is_at_end(executor)) {
            return true;
        }
    } while (executor->is_in_order && NULL == executor->watch.stamp && !state->has_given_up
             && step(executor));
    return false;
}

/* True once no request is left. */
static BINE_NOINLINE bool cancel_requests(bine_executor_t *executor)
{
    bine_flow_state_t *flow = &executor->flow;
    int kept = 0;
    for (int i = 0; i < flow->request_count; ++i) {
        if (!bine_request_cancel(&flow->requests[i], &executor->is_still_read)) {
            flow->requests[kept++] = flow->requests[i];
        }
    }
    flow->request_count = kept;
    return 0 == kept;
}

/*
 * A reduction's plan depends on its length, so ranks that disagree on it may wait for messages that
 * nobody sends. After a long wait, a rank therefore posts every receive that it can, so that some
 * rank sees a message that does not fit, and looks for its peers' notices.
 */
static BINE_NOINLINE void suspect_disagreement(bine_executor_t *executor)
{
    bine_state_t *state = &executor->state;
    if (NULL == state->route.shm || NULL == state->arguments->op) {
        return;
    }
    if (executor->is_in_order) {
        switch_to_data_flow(executor);
    }
    int error = bine_route_find_notice(&state->route);
    if (BINE_SUCCESS != error) {
        bine_state_fail(state, error);
    }
}

bool bine_executor_advance(bine_executor_t *executor)
{
    bine_state_t *state = &executor->state;
    executor->watch.stamp = NULL;
    if (BINE_LIKELY(!state->has_given_up)
        && ((executor->is_in_order && advance_in_order(executor))
            || (!executor->is_in_order && bine_flow_advance(&executor->flow, state)))) {
        return true;
    }
    if (BINE_UNLIKELY(BINE_SUCCESS != bine_host_fault(state->route.comm))) {
        bine_state_fail(state, bine_host_fault(state->route.comm));
    }
    if (BINE_UNLIKELY(state->has_given_up)) {
        executor->watch.stamp = NULL;
        return cancel_requests(executor);
    }
    if (BINE_UNLIKELY(0 == ++executor->idle_polls % POLLS_BEFORE_SUSPICION)) {
        suspect_disagreement(executor);
    }
    return false;
}

bool bine_executor_is_held_up(const bine_executor_t *executor)
{
    for (int i = 0; i < executor->flow.request_count; ++i) {
        if (executor->flow.requests[i].message.is_held_up) {
            return true;
        }
    }
    return false;
}

/* Gives the program's publications numbers that no other run has; see core/program/program.h. */
static void number_publications(bine_executor_t *executor)
{
    static _Atomic int64_t publications;
    int count = executor->flow.program->publication_count;
    if (0 != count) {
        executor->state.publications = (uint64_t) (bine_add_to(&publications, count) - count);
    }
}

static inline void rewind_program(bine_executor_t *executor)
{
    executor->flow.request_count = executor->flow.host_request_count = 0;
    executor->next = executor->polls = 0;
    executor->idle_polls = 0;
    executor->is_in_order = true;
    if (BINE_UNLIKELY(!executor->starts_in_order)) {
        switch_to_data_flow(executor);
    }
}

bool bine_executor_restart(bine_executor_t *executor)
{
    rewind_program(executor);
    if (BINE_LIKELY(executor->is_in_order)) {
        run_quickly(executor);
        if (BINE_LIKELY(is_at_end(executor) && !executor->state.is_irregular)) {
            return true;
        }
    }
    number_publications(executor);
    return false;
}

/* Whether every message completes at once, and is too short to be worth overlapping. */
static inline bool has_short_messages(const bine_state_t *state, size_t longest, bool uses_host)
{
    if (!uses_host) {
        return longest <= SHM_IN_ORDER_BYTES && longest < state->route.envelope.single_copy_bytes;
    }
    bine_prices_t prices = bine_network_prices(&state->description->call);
    return longest <= prices.eager_bytes && longest < bine_efficient_bytes(prices);
}

bool bine_executor_load(bine_executor_t *executor, const bine_program_t *program)
{
    bine_state_t *state = &executor->state;
    size_t unit_bytes = state->unit_bytes;
    if (!bine_memory_reserve(&executor->scratch, program->scratch_units * unit_bytes)
        || !bine_memory_reserve(&executor->bounce, program->bounce_units * unit_bytes)
        || !bine_memory_reserve(&executor->bookkeeping,
                                program->action_count * BINE_BYTES_PER_ACTION)) {
        return false;
    }
    state->buffers[BINE_SCRATCH] = executor->scratch.start;
    state->buffers[BINE_BOUNCE] = executor->bounce.start;
    executor->flow.program = program;
    executor->flow.requests = executor->bookkeeping.start;
    size_t longest = program->longest_message * unit_bytes;
    bool uses_host = NULL == state->route.shm || bine_call_spans_nodes(&state->description->call);
    executor->starts_in_order = has_short_messages(state, longest, uses_host);
    rewind_program(executor);
    number_publications(executor);
    return BINE_LIKELY(0 == state->noncontiguous) || !uses_host
           || bine_pack_buffers_prepare(&state->pack_buffers, program->action_count, longest);
}
