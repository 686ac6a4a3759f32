/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A program's actions are listed in an order in which they can run. While every send completes at
 * once, a short program just runs straight through. Any other goes by data flow: each action starts
 * as soon as those that it waits for are over.
 */

#include "runtime/executor.h"

#include "compose/thresholds.h"
#include "shm/quick.h"
#include "shm/spill.h"

/* Messages in shared memory complete at once up to here, and have nothing to overlap with. */
#define SHM_IN_ORDER_BYTES (128 * BINE_KIB)

/* UCX's default for UCX_RNDV_SEND_NBR_THRESH. */
#define BLOCKING_SEND_BYTES (256 * BINE_KIB)

/* After local work of this size, the PML gets a chance to move its messages on. */
#define PROGRESS_BYTES (32 * BINE_KIB)

/* Where senders wait to be told their share, a long copy goes in slices, which grow. */
#define FIRST_SLICE_BYTES (4 * BINE_KIB)
#define LONGEST_SLICE_BYTES (256 * BINE_KIB)

#define QUICK_COPY_BYTES (2 * BINE_KIB)

#define POLLS_BEFORE_SUSPICION 1024

static inline bool is_empty(const bine_ready_t *queue)
{
    return queue->head == queue->tail;
}

static inline void enqueue(bine_executor_t *executor, int index)
{
    bine_ready_t *queue = bine_action_is_message(&executor->program->actions[index])
                              ? &executor->messages
                              : &executor->local_work;
    *queue->tail++ = index;
}

static inline void release(bine_executor_t *executor, int index)
{
    if (BINE_NO_INDEX != index && 0 == --executor->waits[index]) {
        enqueue(executor, index);
    }
}

static inline void finish(bine_executor_t *executor, const bine_action_t *action)
{
    const bine_link_t *followers = executor->program->followers;
    for (int link = action->first_follower; BINE_NO_INDEX != link; link = followers[link].next) {
        release(executor, followers[link].action);
    }
}

static inline bool is_request(const bine_flight_t *flight)
{
    return BINE_NOBODY == flight->message.body.peer;
}

static inline bool can_fuse(const bine_executor_t *executor, const bine_flight_t *flight)
{
    return flight->action->feeds_next && executor->context.fuses && !is_request(flight);
}

static inline int index_of(const bine_executor_t *executor, const bine_action_t *action)
{
    return (int) (action - executor->program->actions);
}

static __opal_attribute_noinline__ void switch_to_data_flow(bine_executor_t *executor)
{
    const bine_action_t *actions = executor->program->actions;
    int count = (int) executor->program->action_count;
    int *numbers = (int *) (executor->flights + count);
    executor->is_in_order = false;
    executor->waits = numbers;
    numbers += count;
    executor->messages = (bine_ready_t){numbers, numbers};
    executor->local_work = (bine_ready_t){numbers + count, numbers + count};
    executor->copied_bytes = 0;

    executor->sends_left = executor->receives_left = 0;
    for (int i = 0; i < count; ++i) {
        executor->waits[i] = i < executor->next ? INT_MAX : actions[i].waits;
        executor->sends_left += i >= executor->next && BINE_DO_SEND == actions[i].verb;
        executor->receives_left += i >= executor->next && BINE_DO_RECEIVE == actions[i].verb;
        if (0 == executor->waits[i]) {
            enqueue(executor, i);
        }
    }
    const bine_flight_t *flight = executor->flights;
    for (const bine_action_t *action = actions; action < actions + executor->next; ++action) {
        bool is_in_flight =
            flight < executor->flights + executor->flight_count && flight->action == action;
        if (!is_in_flight || is_request(flight)) {
            release(executor, action->next_message);
        }
        if (is_in_flight) {
            ++flight;
        } else {
            finish(executor, action);
        }
    }
}

/* False if the flight is still under way. */
static bool land(bine_executor_t *executor, bine_flight_t *flight, bool is_idle)
{
    const bine_action_t *action = flight->action;
    int *waits_of_next = &executor->waits[index_of(executor, action) + 1];
    if (can_fuse(executor, flight) && 0 == flight->message.body.done && 1 == *waits_of_next) {
        bine_flight_fuse(flight);
    }
    if (!bine_flight_poll(&executor->context, flight, is_idle)) {
        return false;
    }
    if (is_request(flight)) {
        executor->request_count--;
    } else {
        release(executor, action->next_message);
    }
    if (flight->is_fused) {
        *waits_of_next = INT_MAX;
        finish(executor, action + 1);
    }
    finish(executor, action);
    return true;
}

/* Oldest first. Returns whether any has landed. */
static bool poll_flights(bine_executor_t *executor, bool is_idle)
{
    int count = executor->flight_count;
    int kept = 0;
    for (int i = 0; i < count; ++i) {
        if (!land(executor, &executor->flights[i], is_idle) && kept++ != i) {
            executor->flights[kept - 1] = executor->flights[i];
        }
    }
    executor->flight_count = kept;
    return kept != count;
}

/* Whether a message goes by the PML as it lies, in a call that may wait there. */
static inline bool can_block(const bine_context_t *context, const bine_action_t *action)
{
    return context->may_block && 0 == context->gaps && NULL == context->ranks
           && SIZE_MAX == context->short_block_bytes
           && BINE_NOBODY == bine_route_member(&context->route, action->peer);
}

/* The PML's blocking calls need no request, and may take a quicker protocol. */
static inline void transfer_blocking(bine_context_t *context, const bine_action_t *action)
{
    size_t bytes = action->length * context->unit_bytes;
    size_t received = bytes;
    int error = BINE_DO_SEND == action->verb
                    ? bine_route_send(&context->route, bine_resolve(context, action->from), bytes,
                                      action->peer, action->is_synchronous)
                    : bine_route_receive(&context->route, bine_resolve(context, action->to),
                                         &received, action->peer);
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        bine_context_fail(context, error);
    } else if (OPAL_UNLIKELY(received != bytes)) {
        bine_short_receive(context, action, received);
    }
}

/* UCX sends these eagerly only if the call blocks, and that gains more than any overlap. */
static inline bool is_short_last_send(const bine_executor_t *executor, const bine_action_t *action)
{
    return BINE_DO_SEND == action->verb && 1 == executor->sends_left
           && action->length * executor->context.unit_bytes < BLOCKING_SEND_BYTES
           && can_block(&executor->context, action);
}

/* Whether no peer could be kept waiting if this rank waited for the next message alone. */
static inline bool may_wait_for(const bine_executor_t *executor, const bine_action_t *action)
{
    if (!is_empty(&executor->messages)) {
        return false;
    }
    if (is_short_last_send(executor, action) && 0 == executor->receives_left) {
        return executor->request_count == executor->flight_count;
    }
    return 0 == executor->flight_count && is_empty(&executor->local_work)
           && BINE_NO_INDEX == action->next_message && can_block(&executor->context, action);
}

static void start_message(bine_executor_t *executor)
{
    bine_ready_t *queue = &executor->messages;
    const bine_action_t *action = &executor->program->actions[*queue->head];
    /* The receives go first, so that it can block. */
    if (is_short_last_send(executor, action)) {
        int last = queue->tail[-1];
        queue->tail[-1] = *queue->head;
        action = &executor->program->actions[last];
    }
    queue->head++;
    bool blocks = may_wait_for(executor, action);
    --*(BINE_DO_SEND == action->verb ? &executor->sends_left : &executor->receives_left);
    if (blocks) {
        transfer_blocking(&executor->context, action);
        finish(executor, action);
        return;
    }
    bine_flight_t *flight = &executor->flights[executor->flight_count];
    if (!bine_flight_start(&executor->context, action, flight)) {
        return;
    }
    /* The PML keeps a peer's messages in order itself. In shared memory they go one by one. */
    if (is_request(flight)) {
        executor->request_count++;
        release(executor, action->next_message);
    }
    executor->flight_count += !land(executor, flight, false);
}

/* Returns the bytes that it has worked on. */
static size_t do_local_work(bine_executor_t *executor)
{
    const bine_action_t *action = &executor->program->actions[*executor->local_work.head];
    size_t bytes = action->length * executor->context.unit_bytes;
    size_t from = executor->copied_bytes;
    size_t to = bytes;
    if (BINE_DO_COPY == action->verb && 0 != executor->flight_count
        && 0 != executor->context.sender_percent
        && bine_address_buffer(action->from) != bine_address_buffer(action->to)) {
        to = bine_min_size(bytes,
                           from + bine_min_size(from + FIRST_SLICE_BYTES, LONGEST_SLICE_BYTES));
    }
    bine_action_compute(&executor->context, action, from, to);
    executor->copied_bytes = to < bytes ? to : 0;
    if (to == bytes) {
        executor->local_work.head++;
        release(executor, action->next_message);
        finish(executor, action);
    }
    return to - from;
}

static __opal_attribute_noinline__ bool advance_by_data_flow(bine_executor_t *executor)
{
    poll_flights(executor, is_empty(&executor->local_work));
    while (!executor->context.has_given_up) {
        if (!is_empty(&executor->messages)) {
            start_message(executor);
        } else if (!is_empty(&executor->local_work)) {
            size_t bytes = do_local_work(executor);
            if (bytes >= PROGRESS_BYTES && 0 != executor->request_count
                && is_empty(&executor->messages)) {
                return false;
            }
            if (0 != executor->copied_bytes) {
                poll_flights(executor, false);
            }
        } else {
            return 0 == executor->flight_count;
        }
    }
    return false;
}

/* Returns the actions that it has done. With none, it has either declined or set the watch. */
static inline __opal_attribute_always_inline__ int receive_quickly(bine_executor_t *executor,
                                                                   const bine_action_t *action,
                                                                   int member, size_t bytes,
                                                                   bool has_gaps)
{
    bine_context_t *context = &executor->context;
    bine_peer_t *peer = &context->route.shm->peers[member];
    uint64_t channel = bine_channel_with(&context->route.envelope, member);
    if (OPAL_UNLIKELY(!bine_quick_is_next(peer, channel))) {
        return 0;
    }
    const bine_slot_t *slot = bine_queue_peek(&peer->in, 0);
    for (; !has_gaps && NULL == slot && context->may_spin && executor->polls < BINE_QUICK_POLLS;
         ++executor->polls) {
        bine_pause();
        slot = bine_queue_peek(&peer->in, 0);
    }
    if (NULL == slot) {
        if (OPAL_LIKELY(!bine_has_spilled(&peer->in))) {
            executor->watch = bine_queue_watch(&peer->in);
        }
        return 0;
    }
    if (OPAL_UNLIKELY(!bine_quick_matches(slot, channel, &context->route.envelope, bytes))) {
        return 0;
    }
    const char *data = bine_peer_data(peer, slot);
    bool feeds_next = action->feeds_next && context->fuses;
    if (feeds_next) {
        if (OPAL_UNLIKELY(0 != bytes
                          && OMPI_SUCCESS
                                 != bine_action_feed(context, action + 1, data, 0, bytes))) {
            return 0;
        }
    } else if (has_gaps) {
        bine_write(context, action->to, 0, bytes, data);
    } else {
        bine_copy(bine_resolve(context, action->to), data, bytes);
    }
    bine_queue_take(&peer->in);
    return 1 + feeds_next;
}

static inline __opal_attribute_always_inline__ int send_quickly(bine_context_t *context,
                                                                const bine_action_t *action,
                                                                int member, size_t bytes,
                                                                bool has_gaps)
{
    bine_peer_t *peer = &context->route.shm->peers[member];
    char *room = bine_quick_room(peer, &context->route.envelope, bytes);
    if (NULL == room) {
        return 0;
    }
    if (has_gaps) {
        bine_read(context, action->from, 0, bytes, room);
    } else {
        bine_copy(room, bine_resolve(context, action->from), bytes);
    }
    bine_quick_post(peer, member, &context->route.envelope, bytes);
    return 1;
}

/* Starts a send by the PML. If that is not over at once, it becomes a flight. */
static inline void send_ahead(bine_executor_t *executor, const bine_action_t *action, size_t bytes)
{
    bine_context_t *context = &executor->context;
    ompi_request_t *request;
    int error = bine_route_start_send(&context->route, bine_resolve(context, action->from), bytes,
                                      action->peer, action->is_synchronous, &request);
    if (OPAL_LIKELY(OMPI_SUCCESS == error) && !REQUEST_COMPLETE(request)) {
        bine_flight_adopt(context, action, request, &executor->flights[executor->flight_count++]);
        executor->request_count++;
        return;
    }
    error = OMPI_SUCCESS == error ? bine_request_retire(&request) : error;
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        bine_context_fail(context, error);
    }
}

/* For sends that are all that a peer can still be waiting for. */
static __opal_attribute_noinline__ void wait_for_sends(bine_executor_t *executor)
{
    for (int i = 0; i < executor->flight_count; ++i) {
        ompi_request_t **request = &executor->flights[i].message.request;
        while (!bine_request_is_over(*request)) {
            opal_progress();
        }
        int error = bine_request_retire(request);
        if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
            bine_context_fail(&executor->context, error);
        }
    }
    executor->flight_count = executor->request_count = 0;
}

/*
 * Runs on buffers without gaps, for as long as only sends by the PML need flights. It stops before
 * any action that must wait for one of those. All earlier sends have started, so a receive may
 * block, and so may a send that no later message waits behind.
 */
static inline __opal_attribute_always_inline__ const bine_action_t *
run_straight_to(bine_executor_t *executor, const bine_action_t *action, const bine_action_t *end)
{
    bine_context_t *context = &executor->context;
    while (action < end) {
        size_t bytes = action->length * context->unit_bytes;
        if (BINE_DO_COPY == action->verb && bytes - 1 < QUICK_COPY_BYTES) {
            memmove(bine_resolve(context, action->to), bine_resolve(context, action->from), bytes);
            ++action;
            continue;
        }
        int member = bine_action_is_message(action)
                         ? bine_route_member(&context->route, action->peer)
                         : BINE_NOBODY;
        if (BINE_NOBODY != member) {
            /* A receive there may do the next action too. */
            int done = BINE_DO_SEND == action->verb
                           ? send_quickly(context, action, member, bytes, false)
                       : action + action->feeds_next < end
                           ? receive_quickly(executor, action, member, bytes, false)
                           : 0;
            if (0 == done) {
                break;
            }
            action += done;
            continue;
        }
        const bine_program_t *program = executor->program;
        if (!bine_action_is_message(action)) {
            bine_action_compute(context, action, 0, bytes);
        } else if (context->may_block
                   && (BINE_DO_RECEIVE == action->verb || bytes < bine_injected_bytes
                       || action == program->actions + program->last_message)) {
            transfer_blocking(context, action);
        } else if (BINE_DO_SEND == action->verb) {
            int flights = executor->flight_count;
            send_ahead(executor, action, bytes);
            if (flights != executor->flight_count && BINE_NO_INDEX != action->first_follower) {
                const bine_action_t *follower =
                    program->actions + program->followers[action->first_follower].action;
                end = follower < end ? follower : end;
            }
        } else {
            break;
        }
        ++action;
        if (OPAL_UNLIKELY(SIZE_MAX != context->short_block_bytes)) {
            break;
        }
    }
    return action;
}

/* Returns the first action that it has not started. */
static __opal_attribute_noinline__ int run_straight(bine_executor_t *executor, int next)
{
    const bine_program_t *program = executor->program;
    const bine_context_t *context = &executor->context;
    for (;;) {
        next = (int) (run_straight_to(executor, program->actions + next,
                                      program->actions + program->action_count)
                      - program->actions);
        if (OPAL_LIKELY(0 == executor->flight_count) || !context->may_block
            || next <= program->last_message || SIZE_MAX != context->short_block_bytes) {
            return next;
        }
        wait_for_sends(executor);
        if (OPAL_UNLIKELY(SIZE_MAX != context->short_block_bytes)) {
            return next;
        }
    }
}

/* The same under the transport's lock, and for any buffers, but only through shared memory. */
static __opal_attribute_noinline__ void run_straight_with_care(bine_executor_t *executor)
{
    bine_context_t *context = &executor->context;
    const bine_action_t *actions = executor->program->actions;
    const bine_action_t *end = actions + executor->program->action_count;
    const bine_action_t *action = actions + executor->next;
    OPAL_THREAD_LOCK(&bine_shm_lock);
    for (int done = 1; 0 != done && action != end && bine_action_is_message(action);
         action += done) {
        size_t bytes = action->length * context->unit_bytes;
        int member = bine_member_of(context->route.members, action->peer);
        done = BINE_NOBODY == member ? 0
               : BINE_DO_SEND == action->verb
                   ? send_quickly(context, action, member, bytes, true)
                   : receive_quickly(executor, action, member, bytes, true);
    }
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
    executor->next = (int) (action - actions);
}

static inline bool needs_care(const bine_context_t *context)
{
    return 0 != context->gaps || (NULL != context->route.shm && opal_using_threads());
}

/* False while it is under way. */
static bool transfer_in_order(bine_executor_t *executor)
{
    bine_context_t *context = &executor->context;
    bine_flight_t *flight = executor->flights;
    if (0 == executor->flight_count) {
        const bine_action_t *action = &executor->program->actions[executor->next++];
        if (!bine_flight_start(context, action, flight)) {
            return false;
        }
        executor->flight_count = 1;
        executor->request_count = is_request(flight);
        if (can_fuse(executor, flight)) {
            bine_flight_fuse(flight);
        }
    }
    if (bine_flight_poll(context, flight, true)) {
        executor->flight_count = executor->request_count = 0;
        executor->next += flight->is_fused;
        return !context->has_given_up;
    }
    /* The peer may be stuck in a send too. */
    if (flight->message.sends) {
        switch_to_data_flow(executor);
    }
    return false;
}

/* Does the next action, or goes on with it. False while it is under way. */
static __opal_attribute_noinline__ bool step_in_order(bine_executor_t *executor)
{
    bine_context_t *context = &executor->context;
    const bine_action_t *action = &executor->program->actions[executor->next];
    if (0 != executor->flight_count || bine_action_is_message(action)) {
        return transfer_in_order(executor);
    }
    bine_action_compute(context, action, 0, action->length * context->unit_bytes);
    executor->next++;
    return !context->has_given_up;
}

/* For a straight run that has left sends in flight. */
static void stop_running_straight(bine_executor_t *executor)
{
    executor->watch.stamp = NULL;
    switch_to_data_flow(executor);
}

static inline bool advance_in_order(bine_executor_t *executor)
{
    const bine_context_t *context = &executor->context;
    do {
        if (0 == executor->flight_count && NULL == context->ranks
            && SIZE_MAX == context->short_block_bytes) {
            if (OPAL_LIKELY(!needs_care(context))) {
                executor->next = run_straight(executor, executor->next);
                if (OPAL_UNLIKELY(0 != executor->flight_count)) {
                    stop_running_straight(executor);
                    return false;
                }
            } else if (NULL != context->route.shm) {
                run_straight_with_care(executor);
            }
        }
        if (0 == executor->flight_count
            && (size_t) executor->next == executor->program->action_count) {
            return true;
        }
    } while (NULL == executor->watch.stamp && !context->has_given_up && step_in_order(executor));
    return false;
}

static __opal_attribute_noinline__ bool drop_flights(bine_executor_t *executor)
{
    int kept = 0;
    for (int i = 0; i < executor->flight_count; ++i) {
        if (!bine_flight_drop(&executor->flights[i], &executor->is_still_read)) {
            executor->flights[kept++] = executor->flights[i];
        }
    }
    executor->flight_count = kept;
    return 0 == kept;
}

/*
 * A reduction's plan depends on its length, so ranks that disagree may wait for messages that
 * nobody sends. One of them sees a message that does not fit, if all look at every peer.
 */
static __opal_attribute_noinline__ void suspect_disagreement(bine_executor_t *executor)
{
    bine_context_t *context = &executor->context;
    if (NULL == context->route.shm || NULL == context->arguments->op) {
        return;
    }
    executor->watch.stamp = NULL;
    if (executor->is_in_order) {
        switch_to_data_flow(executor);
    }
    int error = bine_route_find_notice(&context->route);
    if (OMPI_SUCCESS != error) {
        bine_context_fail(context, error);
    }
}

bool bine_executor_is_held_up(const bine_executor_t *executor)
{
    for (int i = 0; i < executor->flight_count; ++i) {
        if (executor->flights[i].message.body.is_held_up) {
            return true;
        }
    }
    return false;
}

bool bine_executor_advance(bine_executor_t *executor)
{
    bine_context_t *context = &executor->context;
    executor->watch.stamp = NULL;
    if (OPAL_LIKELY(!context->has_given_up)
        && ((executor->is_in_order && advance_in_order(executor))
            || (!executor->is_in_order && advance_by_data_flow(executor)))) {
        return true;
    }
    if (OPAL_UNLIKELY(OMPI_SUCCESS != bine_fault_of(context->route.comm))) {
        bine_context_fail(context, bine_fault_of(context->route.comm));
    }
    if (OPAL_UNLIKELY(context->has_given_up)) {
        executor->watch.stamp = NULL;
        return drop_flights(executor);
    }
    if (OPAL_UNLIKELY(0 == ++executor->idle_polls % POLLS_BEFORE_SUSPICION)) {
        suspect_disagreement(executor);
    }
    return false;
}

/* Whether every message completes at once, and is too short to be worth overlapping. */
static inline bool has_short_messages(const bine_context_t *context, size_t longest, bool uses_pml)
{
    if (!uses_pml) {
        return longest <= SHM_IN_ORDER_BYTES && longest < context->route.envelope.single_copy_bytes;
    }
    bine_prices_t prices = bine_network_prices(&context->binding->call);
    return longest <= prices.eager_bytes && longest < bine_efficient_bytes(prices);
}

static void number_publications(bine_executor_t *executor)
{
    static bine_atomic_int64_t publications;
    int count = executor->program->publication_count;
    if (0 != count) {
        executor->context.publications = (uint64_t) OPAL_THREAD_FETCH_ADD64(&publications, count);
    }
}

void bine_executor_rewind(bine_executor_t *executor)
{
    number_publications(executor);
    executor->flight_count = executor->request_count = executor->next = 0;
    executor->idle_polls = 0;
    executor->polls = 0;
    executor->is_in_order = true;
    if (!executor->starts_in_order) {
        switch_to_data_flow(executor);
    }
}

bool bine_executor_run_again(bine_executor_t *executor)
{
    const bine_context_t *context = &executor->context;
    if (OPAL_UNLIKELY(!executor->starts_in_order || needs_care(context))) {
        bine_executor_rewind(executor);
        return false;
    }
    executor->polls = 0;
    int next = run_straight(executor, 0);
    if (OPAL_LIKELY((size_t) next == executor->program->action_count && 0 == executor->flight_count
                    && SIZE_MAX == context->short_block_bytes)) {
        return true;
    }
    number_publications(executor);
    executor->next = next;
    executor->idle_polls = 0;
    executor->is_in_order = true;
    if (0 != executor->flight_count) {
        stop_running_straight(executor);
    }
    return false;
}

bool bine_executor_load(bine_executor_t *executor, const bine_program_t *program)
{
    bine_context_t *context = &executor->context;
    size_t unit_bytes = context->unit_bytes;
    if (!bine_memory_reserve(&executor->scratch, program->scratch_units * unit_bytes)
        || !bine_memory_reserve(&executor->bounce, program->bounce_units * unit_bytes)
        || !bine_memory_reserve(&executor->bookkeeping,
                                program->action_count
                                    * (sizeof(bine_flight_t) + 3 * sizeof(int)))) {
        return false;
    }
    context->buffers[BINE_SCRATCH] = executor->scratch.start;
    context->buffers[BINE_BOUNCE] = executor->bounce.start;
    executor->program = program;
    executor->flights = executor->bookkeeping.start;
    size_t longest = program->longest_message * unit_bytes;
    bool uses_pml = NULL == context->route.shm || bine_call_spans_nodes(&context->binding->call);
    executor->starts_in_order = has_short_messages(context, longest, uses_pml);
    bine_executor_rewind(executor);
    return OPAL_LIKELY(0 == context->gaps) || !uses_pml
           || bine_spares_prepare(&context->spares, program->action_count, longest);
}
