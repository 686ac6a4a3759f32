/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/arrival.h"

#include "core/plan/arithmetic.h"
#include "engine/run/request.h"

/* A push is one message, and transports are not all safe past 2^31 bytes. */
#define LONGEST_PUSH_BYTES (1024 * BINE_MIB)

/* A member needs to know only the root and its two neighbours in the ring of members. */
typedef struct seat_t {
    int size; /* 0 says that the whole vector follows from the root, in one message */
    int position;
    int previous;
    int next;
} seat_t;

typedef enum purpose_t {
    NOTICE, /* as the root receives it */
    SEAT,   /* as a member receives it */
    PUSH,
    OTHER
} purpose_t;

/* A message of the protocol itself. */
typedef struct control_t {
    bine_request_t request;
    purpose_t purpose;
    int rank;
    bool is_served; /* for a notice: its rank has been sent a push */
} control_t;

struct bine_arrival_t {
    bine_state_t *state;
    bool pushes;
    bool is_alone;
    int control_count;
    control_t *controls; /* oldest first */
    seat_t *seats;       /* by rank */
    int *ranks;
    bine_action_t push; /* the send or the receive of a push */
};

static void post(bine_arrival_t *arrival, purpose_t purpose, bool sends, int rank, void *data,
                 size_t bytes)
{
    bine_state_t *state = arrival->state;
    if (state->has_given_up) {
        return;
    }
    control_t *control = &arrival->controls[arrival->control_count];
    *control = (control_t){.purpose = purpose, .rank = rank};
    arrival->control_count +=
        bine_request_start_control(&control->request, state, sends, rank, data, bytes);
}

/* Starts to send or receive the whole vector, outside any batch. */
static void post_push(bine_arrival_t *arrival, bine_verb_t verb, int rank)
{
    bine_state_t *state = arrival->state;
    bine_address_t vector = bine_address(BINE_OUTPUT, 0);
    control_t *control = &arrival->controls[arrival->control_count];
    *control = (control_t){.purpose = PUSH, .rank = rank};
    arrival->push = (bine_action_t){.verb = verb,
                                    .peer = rank,
                                    .from = vector,
                                    .to = vector,
                                    .length = state->description->call.count};
    state->ranks = NULL;
    arrival->control_count +=
        !state->has_given_up && bine_request_start(&control->request, state, &arrival->push);
}

bine_arrival_t *bine_arrival_start(bine_memory_t *memory, bine_state_t *state, bool pushes)
{
    const bine_call_t *call = &state->description->call;
    size_t size = (size_t) call->size;
    size_t controls = 2 * size + 2;
    if (!bine_memory_reserve(memory, sizeof(bine_arrival_t) + controls * sizeof(control_t)
                                         + size * (sizeof(seat_t) + sizeof(int)))) {
        return NULL;
    }
    bine_arrival_t *arrival = memory->start;
    *arrival = (bine_arrival_t){.state = state,
                                .pushes = pushes && bine_call_bytes(call) <= LONGEST_PUSH_BYTES,
                                .is_alone = 1 == size,
                                .controls = (control_t *) (arrival + 1)};
    arrival->seats = (seat_t *) (arrival->controls + controls);
    arrival->ranks = (int *) (arrival->seats + size);
    arrival->ranks[0] = call->root;

    if (call->rank != call->root) {
        post(arrival, OTHER, true, call->root, NULL, 0);
        post(arrival, SEAT, false, call->root, arrival->seats, sizeof(seat_t));
    }
    for (int i = 1; call->rank == call->root && i < call->size; ++i) {
        post(arrival, NOTICE, false, (call->root + i) % call->size, NULL, 0);
    }
    return arrival;
}

static int position_before(int position, int size)
{
    return 1 == position ? size - 1 : position - 1;
}

static int position_after(int position, int size)
{
    return size - 1 == position ? 1 : position + 1;
}

static void take_seat(bine_arrival_t *arrival, bine_batch_t *batch)
{
    bine_state_t *state = arrival->state;
    const bine_description_t *description = state->description;
    seat_t seat = arrival->seats[0];
    if (0 == seat.size) {
        post_push(arrival, BINE_DO_RECEIVE, description->call.root);
    } else if (seat.position < 1 || seat.position >= seat.size
               || seat.size > description->call.size) {
        /* What a failed call left unreceived may arrive in place of a seat. */
        bine_state_fail(state, BINE_OTHER_ERROR);
    } else {
        arrival->ranks[position_before(seat.position, seat.size)] = seat.previous;
        arrival->ranks[position_after(seat.position, seat.size)] = seat.next;
        batch->size = seat.size;
        batch->position = seat.position;
    }
}

static void give_seats(bine_arrival_t *arrival, int size)
{
    const int *ranks = arrival->ranks;
    for (int position = 1; position < size; ++position) {
        seat_t *seat = &arrival->seats[ranks[position]];
        *seat = (seat_t){size, position, ranks[position_before(position, size)],
                         ranks[position_after(position, size)]};
        post(arrival, OTHER, true, ranks[position], seat, sizeof(*seat));
    }
}

/* Pushes the vector to the first rank that has not arrived, unless a push is under way. */
static void push(bine_arrival_t *arrival)
{
    control_t *absent = NULL;
    for (int i = arrival->control_count - 1; i >= 0; --i) {
        control_t *control = &arrival->controls[i];
        if (PUSH == control->purpose) {
            return;
        }
        absent = NOTICE == control->purpose && !control->is_served ? control : absent;
    }
    if (NULL != absent) {
        absent->is_served = true;
        arrival->seats[absent->rank] = (seat_t){0};
        post(arrival, OTHER, true, absent->rank, &arrival->seats[absent->rank], sizeof(seat_t));
        post_push(arrival, BINE_DO_SEND, absent->rank);
    }
}

bool bine_arrival_next(bine_arrival_t *arrival, bine_batch_t *batch, bool *is_still_read)
{
    bine_state_t *state = arrival->state;
    *batch = (bine_batch_t){.size = arrival->is_alone, .ranks = arrival->ranks};
    arrival->is_alone = false;

    int kept = 0;
    int size = 1;
    bool has_seat = false;
    for (int i = 0; i < arrival->control_count; ++i) {
        control_t *control = &arrival->controls[i];
        bool is_over = state->has_given_up ? bine_request_cancel(&control->request, is_still_read)
                                           : bine_request_test(&control->request, true);
        if (!is_over) {
            arrival->controls[kept++] = *control;
        } else if (NOTICE == control->purpose && !control->is_served) {
            arrival->ranks[size++] = control->rank;
        } else {
            has_seat |= SEAT == control->purpose;
        }
    }
    arrival->control_count = kept;

    if (has_seat && !state->has_given_up) {
        take_seat(arrival, batch);
    } else if (size > 1) {
        give_seats(arrival, size);
        batch->size = size;
    } else if (arrival->pushes) {
        push(arrival);
    }
    batch->size = state->has_given_up ? 0 : batch->size;
    return 0 != batch->size || 0 == arrival->control_count;
}
