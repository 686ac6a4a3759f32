/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Threads play the members of a node, and run operations on several channels at once. Each works
 * out from the seed who sends what to whom, and who fails. Prints how often each event occurred.
 *
 * usage: stress FIRST_SEED SEEDS
 */

#include "unit/transport/support.h"

#include "tools/analysis/dice.h"
#include "engine/shm/bell.h"
#include "engine/shm/context_ids.h"
#include "engine/shm/rendezvous.h"
#include "engine/shm/quick.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define CHANNELS 5
#define OPERATIONS 40

/* In this channel one member sends a few bytes and never waits, so it fills its mailboxes. */
#define FLOOD 0
#define FLOOD_OPERATIONS 400

#define PATIENCE_SECONDS 30
#define ERROR 17

#define EVENTS(apply)                                                                              \
    apply(in_slot) apply(in_cells) apply(offered) apply(long_in_slots) apply(shared_cells)         \
        apply(full_mailbox) apply(set_aside) apply(consumed) apply(read) apply(written)            \
            apply(refused) apply(failed) apply(dropped_offer) apply(saw_failure) apply(spilled)
#define CONSTANT(name) EVENT_##name,
#define NAME(name) #name,

enum {
    EVENTS(CONSTANT) EVENT_COUNT
};

typedef struct transfer_t {
    bine_shm_message_t message;
    char *data; /* the message lacks it if it plays a buffer with gaps */
    const char *expected;
    bool is_open;
    bool may_fail;
} transfer_t;

typedef struct channel_t {
    bine_envelope_t envelope;
    bool is_running;
    int pause;         /* turns for which this member stays away */
    int turns_to_fail; /* or INT_MAX */
    char *data;
    size_t bytes;
    transfer_t sends[MEMBERS];
    transfer_t receives[MEMBERS];
} channel_t;

typedef struct member_t {
    pthread_t thread;
    bine_shm_t *shm;
    int seed;
    bine_dice_t dice; /* for what no peer needs to know */
    channel_t channels[CHANNELS];
    long events[EVENT_COUNT];
} member_t;

/* What a member does in an operation. */
typedef struct role_t {
    size_t bytes;
    uint32_t key;
    unsigned readers; /* a set of bits */
    bool fails;
} role_t;

static bine_dice_t dice_of(int seed, const bine_envelope_t *envelope, int member)
{
    int operation = (int) (envelope->sequence * CHANNELS + envelope->channel);
    return (bine_dice_t){.size = seed, .seed = operation * (MEMBERS + 1) + member};
}

static role_t role_of(int seed, const bine_envelope_t *envelope, int member)
{
    static const int longest[] = {0, 96, 96, 200, 5000, 5000, 40000, 40000, 100000};
    bine_dice_t dice = dice_of(seed, envelope, member);
    int limit = 0 == bine_roll(&dice, 40)
                    ? (int) LONGEST_BYTES
                    : longest[bine_roll(&dice, sizeof(longest) / sizeof(longest[0]))];
    bool floods = FLOOD == envelope->channel;
    limit = floods ? 64 : limit;
    role_t role = {.bytes = (size_t) bine_roll(&dice, limit + 1)};
    role.key = (uint32_t) bine_roll(&dice, INT_MAX);
    role.readers = (unsigned) bine_roll(&dice, 1 << MEMBERS) & ~(1U << member);
    role.readers = floods && member != seed % MEMBERS ? 0 : role.readers;
    role.fails = !floods && 1 == seed % 2 && 0 == bine_roll(&dice, 20);
    return role;
}

static void consume(bine_shm_message_t *message, const char *fragment, size_t bytes)
{
    memcpy(((transfer_t *) message)->data + message->done, fragment, bytes);
}

static void produce(const bine_shm_message_t *message, size_t skip, size_t bytes, char *fragment)
{
    memcpy(fragment, ((const transfer_t *) message)->data + skip, bytes);
}

static char *allocate(size_t bytes)
{
    char *memory = malloc(bytes + 1);
    EXPECT(NULL != memory);
    return memory;
}

static void start(member_t *member, channel_t *channel)
{
    bine_envelope_t *envelope = &channel->envelope;
    envelope->sequence++;
    bine_dice_t dice = dice_of(member->seed, envelope, MEMBERS);
    envelope->signature = (uint32_t) bine_roll(&dice, INT_MAX);
    envelope->unit_bytes = (size_t[]){1, 8, 12, 5000}[bine_roll(&dice, 4)];
    envelope->single_copy_bytes = 0 == bine_roll(&dice, 3) ? 1000 : SIZE_MAX;
    envelope->eager_bytes = 0 == bine_roll(&dice, 2) || FLOOD == envelope->channel ? 50000 : 0;
    envelope->streams = 0 == bine_roll(&dice, 3);
    int sender_percent = 50 * bine_roll(&dice, 3);

    int me = member->shm->me;
    role_t own = role_of(member->seed, envelope, me);
    channel->is_running = true;
    channel->turns_to_fail = own.fails ? 1 + bine_roll(&member->dice, 3) : INT_MAX;
    channel->bytes = own.bytes;
    channel->data = memcpy(allocate(own.bytes), noise(own.key), own.bytes);
    uint64_t publication =
        bine_roll(&member->dice, 2) * (envelope->sequence * CHANNELS + envelope->channel);
    for (int peer = 0; peer < MEMBERS; ++peer) {
        role_t other = role_of(member->seed, envelope, peer);
        bool has_gaps = 0 == bine_roll(&member->dice, 4);
        char *data = allocate(other.bytes);
        channel->sends[peer] = (transfer_t){.message = {.envelope = envelope,
                                                        .peer = peer,
                                                        .data = has_gaps ? NULL : channel->data,
                                                        .bytes = own.bytes,
                                                        .publication = publication,
                                                        .producer = produce,
                                                        .sender_percent = sender_percent},
                                            .data = channel->data,
                                            .is_open = 0 != (own.readers >> peer & 1)};
        channel->receives[peer] = (transfer_t){
            .message = {.envelope = envelope,
                        .peer = peer,
                        .data = has_gaps ? NULL : data,
                        .bytes = other.bytes,
                        .consumer = has_gaps || bine_roll(&member->dice, 2) ? consume : NULL},
            .data = data,
            .expected = noise(other.key),
            .is_open = 0 != (other.readers >> me & 1),
            .may_fail = other.fails};
    }
}

/* The program may do anything with its buffers now, so no peer may touch them any more. */
static void finish(member_t *member, channel_t *channel)
{
    memset(channel->data, 0, channel->bytes);
    free(channel->data);
    for (int peer = 0; peer < MEMBERS; ++peer) {
        free(channel->receives[peer].data);
    }
    channel->is_running = false;
    bool is_late_for_flood =
        1 == channel->envelope.sequence && member->shm->me != member->seed % MEMBERS;
    channel->pause = FLOOD == channel->envelope.channel ? FLOOD_OPERATIONS * is_late_for_flood
                     : 0 == bine_roll(&member->dice, 8) ? bine_roll(&member->dice, 100)
                                                        : 0;
}

static void send(member_t *member, transfer_t *transfer)
{
    bine_shm_t *shm = member->shm;
    const bine_peer_t *peer = &shm->peers[transfer->message.peer];
    uint64_t first = peer->out.next;
    bine_shm_status_t status = bine_shm_send(shm, &transfer->message);
    EXPECT(BINE_SHM_PENDING == status || BINE_SHM_DONE == status);
    transfer->is_open = BINE_SHM_PENDING == status;
    member->events[EVENT_spilled] += peer->is_spilling;

    if (peer->out.next != first) {
        const bine_header_t *last = &bine_queue_slot(&peer->out, peer->out.next - 1)->header;
        bool is_in_cells = BINE_IN_CELLS == last->kind;
        member->events[EVENT_in_slot] += BINE_IN_SLOT == last->kind;
        member->events[EVENT_long_in_slots] += BINE_IN_SLOT == last->kind && !last->is_last;
        member->events[EVENT_in_cells] += is_in_cells;
        member->events[EVENT_shared_cells] +=
            is_in_cells && shm->cells.runs[last->index].readers > 1;
        member->events[EVENT_offered] += BINE_IN_SENDER == last->kind;
    }
    member->events[EVENT_full_mailbox] +=
        transfer->is_open && peer->out.next - peer->reclaimed > peer->out.mask;
}

static void receive(member_t *member, transfer_t *transfer)
{
    bine_shm_message_t *message = &transfer->message;
    bine_shm_status_t status =
        bine_shm_receive(member->shm, message, 0 == bine_roll(&member->dice, 4));
    transfer->is_open = BINE_SHM_PENDING == status;
    member->events[EVENT_set_aside] +=
        0 != member->shm->peers[message->peer].unexpected.queue_count;
    if (BINE_SHM_DONE == status) {
        EXPECT(message->done == message->bytes);
        EXPECT(0 == memcmp(transfer->data, transfer->expected, message->bytes));
        member->events[EVENT_consumed] += NULL != message->consumer;
    } else if (!transfer->is_open) {
        EXPECT(transfer->may_fail && BINE_SHM_PEER_FAILED == status);
        EXPECT(ERROR == bine_notice_for(member->shm, message->peer, message->envelope));
        member->events[EVENT_saw_failure]++;
    }
}

static void drop(member_t *member, transfer_t *transfer, bool sends)
{
    bine_shm_message_t *message = &transfer->message;
    member->events[EVENT_dropped_offer] += NULL != message->rendezvous;
    transfer->is_open = NULL != message->rendezvous
                        && !(sends ? bine_rendezvous_withdraw(member->shm, message)
                                   : bine_rendezvous_complete(member->shm, message, true));
}

static void advance(member_t *member, channel_t *channel)
{
    if (0 == --channel->turns_to_fail) {
        for (int peer = 0; peer < MEMBERS; ++peer) {
            if (peer != member->shm->me) {
                bine_notice_send(member->shm, peer, &channel->envelope, ERROR);
            }
        }
        member->events[EVENT_failed]++;
    }
    bool has_failed = channel->turns_to_fail <= 0;
    bool is_over = true;
    for (int peer = 0; peer < MEMBERS; ++peer) {
        transfer_t *out = &channel->sends[peer];
        transfer_t *in = &channel->receives[peer];
        if (out->is_open) {
            has_failed ? drop(member, out, true) : send(member, out);
        }
        if (in->is_open) {
            has_failed ? drop(member, in, false) : receive(member, in);
        }
        is_over &= !out->is_open && !in->is_open;
    }
    if (is_over) {
        finish(member, channel);
    }
}

static bool has_more(const channel_t *channel)
{
    return channel->envelope.sequence
           < (FLOOD == channel->envelope.channel ? FLOOD_OPERATIONS : OPERATIONS);
}

static void *play(void *argument)
{
    member_t *member = argument;
    kernel.allowance = 0 == bine_roll(&member->dice, 3) ? bine_roll(&member->dice, 40) : INT_MAX;
    for (bool is_busy = true; is_busy; sched_yield()) {
        is_busy = false;
        bine_bell_answer(member->shm);
        for (channel_t *channel = member->channels; channel < member->channels + CHANNELS;
             ++channel) {
            if (channel->is_running) {
                advance(member, channel);
            } else if (has_more(channel) && channel->pause-- <= 0) {
                start(member, channel);
            }
            is_busy |= channel->is_running || has_more(channel);
        }
    }
    member->events[EVENT_read] = kernel.reads;
    member->events[EVENT_written] = kernel.writes;
    member->events[EVENT_refused] = kernel.refusals;
    return NULL;
}

static void run(int seed, long events[EVENT_COUNT])
{
    node_t node = node_create(BINE_SHM_SPILL_BYTES);
    member_t members[MEMBERS];
    for (int i = 0; i < MEMBERS; ++i) {
        members[i] = (member_t){.shm = node.members[i], .seed = seed, .dice = {seed, i, 0}};
        members[i].shm->is_oversubscribed = 0 == seed % 3;
        for (int channel = 0; channel < CHANNELS; ++channel) {
            members[i].channels[channel].envelope.channel = (uint64_t) channel;
            members[i].channels[channel].envelope.generations =
                bine_shm_generations(node.members[i], 0);
        }
        EXPECT(0 == pthread_create(&members[i].thread, NULL, play, &members[i]));
    }
    for (int i = 0; i < MEMBERS; ++i) {
        pthread_join(members[i].thread, NULL);
        for (int event = 0; event < EVENT_COUNT; ++event) {
            events[event] += members[i].events[event];
        }
    }
    node_free(&node);
}

int main(int argc, char **argv)
{
    EXPECT(3 == argc);
    int first = (int) strtol(argv[1], NULL, 10);
    int end = first + (int) strtol(argv[2], NULL, 10);
    long events[EVENT_COUNT] = {0};
    for (int seed = first; seed < end; ++seed) {
        fprintf(stderr, "seed %d\n", seed);
        alarm(PATIENCE_SECONDS);
        run(seed, events);
    }
    static const char *const names[] = {EVENTS(NAME)};
    for (int event = 0; event < EVENT_COUNT; ++event) {
        printf("%s %ld\n", names[event], events[event]);
    }
    return EXIT_SUCCESS;
}
