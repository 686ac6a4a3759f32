/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "machine.h"

#include "data.h"
#include "core/plan/arithmetic.h"
#include "core/plan/array.h"
#include "core/program/blocks.h"
#include "core/program/compiler.h"
#include "core/select/decide.h"
#include "support.h"

#include <string.h>

/* A send passes through all four, a receive through the first and last, other work the first. */
typedef enum phase_t {
    START,
    READ,
    DELIVER,
    FINISH
} phase_t;

typedef struct event_t {
    phase_t phase;
    int rank;
    int action;
} event_t;

typedef struct state_t {
    int waits;
    int match;        /* for a send: the receive that it meets */
    int next_waiting; /* in its channel */
    unit_t *payload;  /* for a send that has read its buffer */
} state_t;

/* Messages that have started and are not yet matched, oldest first. */
typedef struct channel_t {
    int length;
    int first;
    int last;
} channel_t;

typedef struct rank_t {
    const party_t *party;
    bool is_in_blocks;
    size_t tables[4 * MOST_RANKS + 1];
    bine_plan_t plan;
    bine_compiler_t compiler;
    bine_program_t program;
    state_t *states;
    size_t unfinished;
    buffer_t buffers[BINE_BUFFER_COUNT];
    channel_t channels[2][MOST_RANKS]; /* receives, then sends, by peer */
} rank_t;

typedef struct machine_t {
    const trial_t *trial;
    damage_t *damage;
    outcome_t outcome;
    event_t *events;
    size_t event_count;
    size_t event_capacity;
    rank_t ranks[MOST_RANKS];
} machine_t;

static void fail(machine_t *machine, int rank, const char *fault)
{
    if (NULL == machine->outcome.fault) {
        machine->outcome.fault = fault;
        machine->outcome.rank = rank;
    }
}

static void schedule(machine_t *machine, phase_t phase, int rank, int action)
{
    need_memory(BINE_RESERVE(machine->events, machine->event_capacity, machine->event_count + 1));
    machine->events[machine->event_count++] = (event_t){phase, rank, action};
}

static unit_t *resolve(const rank_t *me, bine_address_t address)
{
    return me->buffers[bine_address_buffer(address)].units + bine_address_offset(address);
}

static bool is_inside(const rank_t *me, bine_address_t address, size_t length)
{
    bine_buffer_t buffer = bine_address_buffer(address);
    if (buffer >= BINE_BUFFER_COUNT) {
        return false;
    }
    /* A barrier's one unit has no bytes, so it needs no buffers. */
    return 0 == me->plan.call.unit_bytes
           || bine_address_offset(address) + length <= me->buffers[buffer].length;
}

static bool overlap_in_part(bine_address_t a, bine_address_t b, size_t length)
{
    return a != b && a < b + length && b < a + length;
}

static const char *inspect(const rank_t *me, const bine_action_t *action)
{
    bool reads = BINE_DO_RECEIVE != action->verb && 0 != action->length;
    bool writes = BINE_DO_SEND != action->verb && 0 != action->length;
    if (writes && BINE_INPUT == bine_address_buffer(action->to)) {
        return "write to the input";
    }
    if ((reads && !is_inside(me, action->from, action->length))
        || (writes && !is_inside(me, action->to, action->length))) {
        return "stray access";
    }
    if (BINE_DO_REDUCE != action->verb) {
        return NULL;
    }
    if (!is_inside(me, action->with, action->length)) {
        return "stray access";
    }
    bool overlaps = action->from == action->with
                    || overlap_in_part(action->from, action->to, action->length)
                    || overlap_in_part(action->with, action->to, action->length);
    return overlaps ? "overlapping operands" : NULL;
}

static size_t units_moved(const rank_t *me, const bine_action_t *action)
{
    return 0 == me->plan.call.unit_bytes ? 0 : action->length;
}

static void renew(buffer_t *buffer, size_t length)
{
    free(buffer->units);
    *buffer = data_blank(length);
}

static bine_address_t scale(bine_address_t address, size_t units)
{
    return bine_address(bine_address_buffer(address), bine_address_offset(address) * units);
}

/* The executor takes equal blocks for larger units. Here every unit is one value. */
static void leave_blocks(rank_t *me)
{
    const bine_call_t *call = &me->party->call;
    bine_program_t *program = &me->program;
    if (NULL != call->offsets) {
        *program = bine_blocks_fill_in(program, call, &me->party->layout, program->actions);
        return;
    }
    program->scratch_units *= call->count;
    program->bounce_units *= call->count;
    for (size_t i = 0; i < program->action_count; ++i) {
        bine_action_t *action = &program->actions[i];
        action->from = scale(action->from, call->count);
        action->with = scale(action->with, call->count);
        action->to = scale(action->to, call->count);
        action->length *= call->count;
    }
}

/* As in the executor, scratch keeps its contents only while it need not grow. */
static void load_program(machine_t *machine, int rank)
{
    rank_t *me = &machine->ranks[rank];
    bine_program_t *program = &me->program;
    need_memory(bine_compiler_next(&me->compiler, program));
    machine->outcome.took_several_programs |= !bine_compiler_finished(&me->compiler);
    if (me->is_in_blocks) {
        leave_blocks(me);
    }
    if (NULL != machine->damage) {
        machine->damage(program);
    }
    if (program->scratch_units > me->buffers[BINE_SCRATCH].length) {
        renew(&me->buffers[BINE_SCRATCH], program->scratch_units);
    }
    renew(&me->buffers[BINE_BOUNCE], program->bounce_units);

    free(me->states);
    me->states = allocate(program->action_count, sizeof(state_t));
    me->unfinished = program->action_count;
    for (int i = 0; i < (int) program->action_count; ++i) {
        fail(machine, rank, inspect(me, &program->actions[i]));
        me->states[i] = (state_t){.waits = program->actions[i].waits, .match = BINE_NO_INDEX};
        if (0 == me->states[i].waits) {
            schedule(machine, START, rank, i);
        }
    }
}

static void release(machine_t *machine, int rank, int index)
{
    if (0 == --machine->ranks[rank].states[index].waits) {
        schedule(machine, START, rank, index);
    }
}

static void finish(machine_t *machine, int rank, int index)
{
    rank_t *me = &machine->ranks[rank];
    const bine_action_t *action = &me->program.actions[index];
    unit_t *payload = me->states[index].payload;
    size_t bytes = units_moved(me, action) * sizeof(unit_t);
    if (NULL != payload && 0 != memcmp(payload, resolve(me, action->from), bytes)) {
        fail(machine, rank, "a buffer changed while it was being sent");
    }
    free(payload);
    me->states[index].payload = NULL;

    for (int link = action->first_follower; BINE_NO_INDEX != link;
         link = me->program.followers[link].next) {
        release(machine, rank, me->program.followers[link].action);
    }
    if (0 == --me->unfinished && !bine_compiler_finished(&me->compiler)) {
        load_program(machine, rank);
    }
}

static void join_channel(rank_t *me, channel_t *channel, int index)
{
    *(0 == channel->length++ ? &channel->first : &me->states[channel->last].next_waiting) = index;
    channel->last = index;
}

static int leave_channel(const rank_t *me, channel_t *channel)
{
    int index = channel->first;
    channel->first = me->states[index].next_waiting;
    channel->length--;
    return index;
}

/* MPI matches the messages between two ranks in the order in which they start. */
static void match(machine_t *machine, int from, int to)
{
    rank_t *sender = &machine->ranks[from];
    rank_t *receiver = &machine->ranks[to];
    channel_t *sends = &sender->channels[true][to];
    channel_t *receives = &receiver->channels[false][from];
    if (0 == sends->length || 0 == receives->length) {
        return;
    }
    int send = leave_channel(sender, sends);
    int receive = leave_channel(receiver, receives);
    if (sender->program.actions[send].length != receiver->program.actions[receive].length) {
        fail(machine, to, "a message has the wrong length");
    }
    sender->states[send].match = receive;
    if (NULL != sender->states[send].payload) {
        schedule(machine, DELIVER, from, send);
    }
}

static void start_message(machine_t *machine, int rank, int index)
{
    rank_t *me = &machine->ranks[rank];
    const bine_action_t *action = &me->program.actions[index];
    bool sends = BINE_DO_SEND == action->verb;
    if (BINE_NO_INDEX != action->next_message) {
        release(machine, rank, action->next_message);
    }
    if (sends) {
        schedule(machine, READ, rank, index);
    } else {
        /* From now on, the buffer is MPI's. */
        memset(resolve(me, action->to), 0, units_moved(me, action) * sizeof(unit_t));
    }
    join_channel(me, &me->channels[sends][action->peer], index);
    match(machine, sends ? rank : action->peer, sends ? action->peer : rank);
}

static void do_local_work(const rank_t *me, const bine_action_t *action)
{
    const unit_t *from = resolve(me, action->from);
    unit_t *to = resolve(me, action->to);
    size_t length = units_moved(me, action);
    if (BINE_DO_COPY == action->verb) {
        memmove(to, from, length * sizeof(unit_t));
        return;
    }
    for (size_t i = 0; i < length; ++i) {
        to[i] = data_reduce(from[i], resolve(me, action->with)[i], me->plan.call.commutative);
    }
}

static void handle(machine_t *machine, event_t event)
{
    rank_t *me = &machine->ranks[event.rank];
    const bine_action_t *action = &me->program.actions[event.action];
    state_t *state = &me->states[event.action];
    size_t bytes = units_moved(me, action) * sizeof(unit_t);

    if (START == event.phase && bine_action_is_message(action)) {
        start_message(machine, event.rank, event.action);
    } else if (START == event.phase) {
        do_local_work(me, action);
        if (BINE_NO_INDEX != action->next_message) {
            release(machine, event.rank, action->next_message);
        }
        finish(machine, event.rank, event.action);
    } else if (READ == event.phase) {
        state->payload = memcpy(allocate(bytes, 1), resolve(me, action->from), bytes);
        if (BINE_NO_INDEX != state->match) {
            schedule(machine, DELIVER, event.rank, event.action);
        }
    } else if (DELIVER == event.phase) {
        const rank_t *peer = &machine->ranks[action->peer];
        memcpy(resolve(peer, peer->program.actions[state->match].to), state->payload, bytes);
        schedule(machine, FINISH, event.rank, event.action);
        schedule(machine, FINISH, action->peer, state->match);
    } else {
        finish(machine, event.rank, event.action);
    }
}

static void start_rank(machine_t *machine, int rank)
{
    const party_t *party = &machine->trial->parties[rank];
    rank_t *me = &machine->ranks[rank];
    data_create(party, &me->buffers[BINE_INPUT], &me->buffers[BINE_OUTPUT]);
    me->buffers[BINE_SCRATCH] = data_blank(0);
    bine_call_t call = party->call;
    bine_layout_t layout = party->layout;
    const bine_algorithm_t *algorithm = machine->trial->algorithm;
    me->party = party;
    /* Only rank 0 keeps its own plan, to show that the one in blocks fits it. */
    me->is_in_blocks = 0 != rank && 0 != bine_call_bytes(&call)
                       && !bine_algorithm_needs_survey(algorithm, &call)
                       && bine_is_same_at_any_length(&call, layout.in_place, algorithm->number,
                                                     &(bine_rules_t){0});
    if (me->is_in_blocks) {
        bine_blocks_describe(&call, &layout, me->tables);
    }
    need_memory(bine_plan_build(&me->plan, &call, algorithm->build)
                && bine_compiler_begin(&me->compiler, &me->plan, &layout));
    /* Low enough that long trials take several programs. */
    me->compiler.action_limit = 8192;
    load_program(machine, rank);
}

static void free_rank(rank_t *me)
{
    for (size_t i = 0; i < me->program.action_count; ++i) {
        free(me->states[i].payload);
    }
    for (int buffer = 0; buffer < BINE_BUFFER_COUNT; ++buffer) {
        free(me->buffers[buffer].units);
    }
    free(me->states);
    bine_program_free(&me->program);
    bine_compiler_free(&me->compiler);
    bine_plan_free(&me->plan);
}

outcome_t machine_run(const trial_t *trial, damage_t *damage, uint64_t *dice)
{
    /* Choosing among the newest events only leaves the others waiting for as long as can be. */
    static const size_t choices[] = {1, 2, 5, 40, SIZE_MAX};
    size_t newest = PICK(dice, choices);

    machine_t *machine = allocate(1, sizeof(*machine));
    machine->trial = trial;
    machine->damage = damage;
    for (int rank = 0; rank < trial->size; ++rank) {
        start_rank(machine, rank);
    }
    while (0 != machine->event_count && NULL == machine->outcome.fault) {
        size_t among = 0 == roll(dice, 16) ? SIZE_MAX : newest;
        size_t last = --machine->event_count;
        event_t *chosen = &machine->events[last - roll(dice, bine_min_size(among, last + 1))];
        event_t event = *chosen;
        *chosen = machine->events[last];
        handle(machine, event);
    }

    for (int rank = 0; rank < trial->size; ++rank) {
        fail(machine, rank, 0 != machine->ranks[rank].unfinished ? "deadlock" : NULL);
    }
    for (int rank = 0; rank < trial->size; ++rank) {
        fail(machine, rank,
             data_check(trial, rank, &machine->ranks[rank].buffers[BINE_OUTPUT],
                        &machine->ranks[0].buffers[BINE_OUTPUT]));
    }
    for (int rank = 0; rank < trial->size; ++rank) {
        free_rank(&machine->ranks[rank]);
    }
    outcome_t outcome = machine->outcome;
    free(machine->events);
    free(machine);
    return outcome;
}
