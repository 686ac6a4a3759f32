/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Corners of the transport that chance seldom finds. One thread plays all members, so a message
 * that stays pending is a deadlock.
 *
 * usage: scenes NAME
 */

#include "unit/transport/support.h"

#include "engine/shm/bell.h"
#include "engine/shm/context_ids.h"
#include "engine/shm/rendezvous.h"

#include <string.h>

#define PATIENCE_TURNS 1000000
#define ERROR 17

#define SPILL_BYTES ((size_t) 64 * 1024)

static node_t node;
static const uint8_t first_lives[MEMBERS];

/* Both ends of a message from member 0. */
typedef struct pair_t {
    bine_envelope_t envelope;
    bine_shm_message_t out;
    bine_shm_message_t in;
    bool is_sent;
} pair_t;

static void open_pair(pair_t *pair, int reader, uint64_t channel, size_t bytes)
{
    *pair = (pair_t){.envelope = {.channel = channel,
                                  .generations = first_lives,
                                  .sequence = 1,
                                  .unit_bytes = 1,
                                  .single_copy_bytes = SIZE_MAX},
                     .out = {.envelope = &pair->envelope,
                             .peer = reader,
                             .data = (char *) noise((uint32_t) channel),
                             .bytes = bytes},
                     .in = {.envelope = &pair->envelope, .data = malloc(bytes), .bytes = bytes}};
}

static bool send(pair_t *pair)
{
    pair->is_sent = pair->is_sent || BINE_SHM_DONE == bine_shm_send(node.members[0], &pair->out);
    return pair->is_sent;
}

static bine_shm_status_t receive(pair_t *pair)
{
    return bine_shm_receive(node.members[pair->out.peer], &pair->in, true);
}

static void deliver(pair_t *pair)
{
    bine_shm_status_t status = BINE_SHM_PENDING;
    for (int turn = 0; turn < PATIENCE_TURNS && BINE_SHM_PENDING == status; ++turn) {
        send(pair);
        status = receive(pair);
    }
    EXPECT(BINE_SHM_DONE == status && send(pair));
    EXPECT(0 == memcmp(pair->in.data, pair->out.data, pair->out.bytes));
    free(pair->in.data);
}

static void cells_held_by_absent_readers(void)
{
    pair_t absent[2];
    for (int i = 0; i < 2; ++i) {
        open_pair(&absent[i], 1 + i, 1 + i, LONGEST_BYTES);
        EXPECT(!send(&absent[i]));
    }
    EXPECT(BINE_SHM_CELLS
           == node.members[0]->peers[1].held_cells + node.members[0]->peers[2].held_cells);
    /* To a reader that holds no cells, and to one that is absent from another channel only. */
    for (int reader = 3; reader >= 2; --reader) {
        pair_t pair;
        open_pair(&pair, reader, 10 + reader, 20000);
        deliver(&pair);
    }
    deliver(&absent[1]);
    deliver(&absent[0]);
}

/* More messages than slots are read in the opposite order. */
static void last_is_read_first(size_t bytes, size_t single_copy_bytes)
{
    static pair_t pairs[3 * BINE_SHM_MOST_SLOTS];
    int count = sizeof(pairs) / sizeof(pairs[0]);
    for (int i = 0; i < count; ++i) {
        open_pair(&pairs[i], 1, i, bytes);
        pairs[i].envelope.single_copy_bytes = single_copy_bytes;
        send(&pairs[i]);
    }
    EXPECT(!pairs[count - 1].is_sent);
    for (int i = count - 1; i >= 0; --i) {
        deliver(&pairs[i]);
    }
    EXPECT(0 == node.members[1]->peers[0].unexpected.queue_count);
}

static void mailbox_full_of_other_channels(void)
{
    last_is_read_first(8, SIZE_MAX);
    last_is_read_first(10000, SIZE_MAX);
    last_is_read_first(10000, 1000);
    EXPECT(kernel.reads >= 3 * BINE_SHM_MOST_SLOTS);
}

/* The header of a withdrawn rendezvous is still in the mailbox when its index is used again. */
static void stale_offer(void)
{
    pair_t pairs[2];
    for (int i = 0; i < 2; ++i) {
        open_pair(&pairs[i], 1, i, 10000);
        pairs[i].envelope.single_copy_bytes = 1000;
    }
    EXPECT(!send(&pairs[0]));
    const bine_rendezvous_t *first = pairs[0].out.rendezvous;
    bine_notice_send(node.members[0], 1, &pairs[0].envelope, ERROR);
    EXPECT(BINE_SHM_DONE == bine_rendezvous_withdraw(node.members[0], &pairs[0].out));
    EXPECT(!send(&pairs[1]) && first == pairs[1].out.rendezvous);
    EXPECT(BINE_SHM_PEER_FAILED == receive(&pairs[0]) && 0 == kernel.reads);
    free(pairs[0].in.data);
    deliver(&pairs[1]);
}

/* Gives a message time to find that its reader is absent. */
static bool send_patiently(pair_t *pair)
{
    while (!send(pair) && pair->out.is_held_up) {
    }
    return pair->is_sent;
}

/* Each has other data, so their order shows. */
static void open_eager_pair(pair_t *pair, int number)
{
    open_pair(pair, 1, 1, 100);
    pair->envelope.eager_bytes = 1000;
    pair->out.data = (char *) noise((uint32_t) number);
}

static void absent_reader(void)
{
    static pair_t pairs[5000];
    int count = sizeof(pairs) / sizeof(pairs[0]);
    int bells = 0;
    for (int i = 0; i < count; ++i) {
        open_eager_pair(&pairs[i], i);
        if (!send_patiently(&pairs[i])) {
            EXPECT(i > 400);
            bine_bell_answer(node.members[1]);
            EXPECT(send(&pairs[i]));
            ++bells;
        }
    }
    EXPECT(bells > 1);
    for (int i = 0; i < count; ++i) {
        EXPECT(BINE_SHM_DONE == receive(&pairs[i]));
        EXPECT(0 == memcmp(pairs[i].in.data, pairs[i].out.data, pairs[i].out.bytes));
        free(pairs[i].in.data);
    }
}

/* In a slot, in cells and by a rendezvous. */
static void truncated_message(void)
{
    const size_t lengths[] = {20, 500000, 10000};
    for (int i = 0; i < 3; ++i) {
        pair_t pairs[2];
        open_pair(&pairs[0], 1, 1, lengths[i]);
        pairs[0].envelope.single_copy_bytes = 2 == i ? 1000 : SIZE_MAX;
        pairs[0].in.bytes /= 2;
        bine_shm_status_t status = BINE_SHM_PENDING;
        for (int turn = 0; turn < PATIENCE_TURNS && BINE_SHM_PENDING == status; ++turn) {
            send(&pairs[0]);
            status = receive(&pairs[0]);
        }
        EXPECT(BINE_SHM_TRUNCATED == status && send(&pairs[0]));
        free(pairs[0].in.data);
        open_eager_pair(&pairs[1], 7);
        deliver(&pairs[1]);
    }
}

/* The stray message comes after its receiver has freed the communicator. */
static void earlier_life(void)
{
    static const uint8_t second_lives[MEMBERS] = {1, 1, 1, 1};
    pair_t pairs[2];
    open_eager_pair(&pairs[0], 1);
    open_eager_pair(&pairs[1], 2);
    pairs[1].envelope.generations = second_lives;
    bine_shm_forget(node.members[1], 0, 0);
    EXPECT(send(&pairs[0]));
    free(pairs[0].in.data);
    deliver(&pairs[1]);
    EXPECT(1 == node.members[1]->peers[0].unexpected.queue_count);
    bine_shm_forget(node.members[1], 0, 0);
    EXPECT(0 == node.members[1]->peers[0].unexpected.queue_count);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"cells_held_by_absent_readers", cells_held_by_absent_readers},
                  {"mailbox_full_of_other_channels", mailbox_full_of_other_channels},
                  {"stale_offer", stale_offer},
                  {"absent_reader", absent_reader},
                  {"truncated_message", truncated_message},
                  {"earlier_life", earlier_life}};
    for (size_t i = 0; 2 == argc && i < sizeof(scenes) / sizeof(scenes[0]); ++i) {
        if (0 == strcmp(argv[1], scenes[i].name)) {
            node = node_create(SPILL_BYTES);
            scenes[i].play();
            node_free(&node);
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: scenes NAME\n", stderr);
    return EXIT_FAILURE;
}
