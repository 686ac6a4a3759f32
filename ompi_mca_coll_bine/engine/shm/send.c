/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The sending end of a message. A sender waits for cells only while the reader has unread fragments
 * of the same channel, which the reader is bound to take. Otherwise it goes on in the slots
 * themselves, so cells that are held for an absent reader cost speed and never cause a deadlock.
 *
 * An eager message waits for room only while its reader is seen to take fragments. After that it is
 * spilled, and if the spill area is full too, a short one rings the reader's bell.
 */

#include "engine/shm/message.h"

#include "core/plan/arithmetic.h"
#include "engine/shm/bell.h"
#include "engine/shm/copy.h"
#include "engine/shm/quick.h"
#include "engine/shm/rendezvous.h"
#include "engine/shm/spill.h"

#include <string.h>

#define LONGEST_FRAGMENT_BYTES (64 * BINE_KIB)

#define BACK_OFF_PAUSES 32

/* A reader that is silent for this long counts as absent. One that shares a core gets longer. */
#define PATIENCE_NANOSECONDS 100000
#define SHARED_CORE_PATIENCE_NANOSECONDS 10000000

/* A rendezvous is mostly faster, so a sender waits this long before it first withdraws one. */
#define FIRST_RENDEZVOUS_PATIENCE_NANOSECONDS 1000000000

/* Open MPI's PMLs let a receiver hold any number of messages this short, and so does bine. */
#define LONGEST_RINGING_BYTES (8 * BINE_KIB)

/* One reader may hold at most half of the cells, so that a late one does not starve the others. */
#define MOST_HELD_CELLS (BINE_SHM_CELLS / 2)

static inline char *cell_at(const bine_shm_t *shm, int cell)
{
    return shm->own_cells + (size_t) cell * BINE_SHM_CELL_BYTES;
}

static void reclaim(bine_shm_t *shm, bine_peer_t *peer)
{
    for (uint64_t taken = bine_queue_taken(&peer->out); peer->reclaimed < taken;) {
        int first = peer->first_cells[peer->reclaimed++ & peer->out.mask];
        if (BINE_NO_CELL != first) {
            peer->held_cells -= shm->cells.runs[first].cells;
            bine_cells_release(&shm->cells, first);
        }
    }
}

/* False if the mailbox stays full. */
static bool make_room(bine_shm_t *shm, bine_peer_t *peer)
{
    /* Each poll takes a cache line from the reader, so one that is far behind is polled less. */
    for (int i = 0; peer->is_behind && !shm->is_oversubscribed && i < BACK_OFF_PAUSES; ++i) {
        bine_pause();
    }
    reclaim(shm, peer);
    peer->is_spilling = peer->is_spilling && bine_has_spilled(&peer->out);
    peer->is_behind = peer->out.next - peer->reclaimed > peer->out.mask - peer->out.mask / 4;
    return !bine_peer_is_full(peer);
}

static bool has_unread(const bine_peer_t *peer, uint64_t channel)
{
    for (uint64_t number = peer->reclaimed; number < peer->out.next; ++number) {
        if (bine_queue_slot(&peer->out, number)->header.channel == channel) {
            return true;
        }
    }
    return false;
}

/* Several fragments let the reader start early. Members that share a core overlap nothing. */
static size_t fragment_bytes(const bine_shm_t *shm, const bine_shm_message_t *message)
{
    size_t bytes = message->bytes;
    if (bytes >= LONGEST_FRAGMENT_BYTES || shm->is_oversubscribed) {
        bytes = LONGEST_FRAGMENT_BYTES;
    } else if (bytes > 2 * BINE_SHM_CELL_BYTES) {
        bytes = (size_t) bine_cells_for(bytes / 4) * BINE_SHM_CELL_BYTES;
    } else if (bytes > BINE_SHM_CELL_BYTES / 2 && !message->envelope->streams) {
        bytes = (bytes / 2 + BINE_SHM_LINE - 1) & -BINE_SHM_LINE;
    }
    return bine_min_size(bytes, message->bytes - message->done);
}

static void fill(const bine_shm_message_t *message, char *fragment, size_t bytes, bool streams)
{
    if (0 == bytes) {
        return;
    }
    if (NULL != message->data) {
        (streams ? bine_stream : bine_copy)(fragment, message->data + message->done, bytes);
    } else if (!streams) {
        message->producer(message, message->done, bytes, fragment);
    } else {
        char relay[2 * BINE_SHM_CELL_BYTES];
        for (size_t done = 0; done < bytes; done += sizeof(relay)) {
            size_t piece = bine_min_size(sizeof(relay), bytes - done);
            message->producer(message, message->done + done, piece, relay);
            bine_stream(fragment + done, relay, piece);
        }
    }
}

static int fill_cells(bine_shm_t *shm, bine_peer_t *peer, const bine_shm_message_t *message)
{
    size_t bytes = fragment_bytes(shm, message);
    int count = bine_cells_for(bytes);
    if (!bine_cells_are_ready(&shm->cells, count) || peer->held_cells + count > MOST_HELD_CELLS) {
        for (int member = 0; member < shm->size; ++member) {
            if (0 != shm->peers[member].held_cells) {
                reclaim(shm, &shm->peers[member]);
            }
        }
    }
    int first = peer->held_cells + count > MOST_HELD_CELLS ? BINE_NO_CELL
                                                           : bine_cells_take(&shm->cells, count);
    if (BINE_NO_CELL != first) {
        bine_cell_run_t *run = &shm->cells.runs[first];
        size_t unit_bytes = message->envelope->unit_bytes;
        bytes = bine_min_size(bytes, (size_t) run->cells * BINE_SHM_CELL_BYTES);
        if (bytes < message->bytes - message->done && bytes > unit_bytes) {
            bytes -= bytes % unit_bytes;
        }
        run->publication = message->publication;
        run->offset = message->done;
        run->bytes = bytes;
        fill(message, cell_at(shm, first), bytes, message->envelope->streams);
    }
    return first;
}

/* The header of the message's next fragment, which then counts as done. */
static inline bine_header_t next_header(bine_shm_message_t *message, bine_fragment_kind_t kind,
                                        int index, size_t bytes)
{
    message->done += bytes;
    return bine_header_of(message->envelope, message->peer, kind, index, (uint32_t) bytes,
                          message->done == message->bytes);
}

static inline void post_inline(bine_peer_t *peer, bine_shm_message_t *message, size_t bytes)
{
    fill(message, peer->out.next_slot->payload, bytes, false);
    bine_peer_post(peer, next_header(message, BINE_IN_SLOT, 0, bytes));
}

static bool wants_rendezvous(const bine_shm_t *shm, const bine_shm_message_t *message)
{
    bool is_worth_it = NULL == message->data
                           ? message->can_redirect && message->bytes > BINE_SHM_CELL_BYTES
                           : message->bytes >= message->envelope->single_copy_bytes;
    return is_worth_it && 0 == message->done && bine_rendezvous_is_possible(shm, message);
}

static bine_header_t write_rendezvous_header(bine_shm_t *shm, bine_shm_message_t *message,
                                             char *payload)
{
    int index = bine_rendezvous_start(shm, message);
    memcpy(payload, &message->rendezvous_header, sizeof(message->rendezvous_header));
    return bine_header_of(message->envelope, message->peer, BINE_IN_SENDER, index, message->ticket,
                          false);
}

/* False if there is no room for it. */
static bool post_long_fragment(bine_shm_t *shm, bine_peer_t *peer, bine_shm_message_t *message)
{
    if (wants_rendezvous(shm, message)) {
        bine_peer_post(peer, write_rendezvous_header(shm, message, peer->out.next_slot->payload));
        return true;
    }
    int first = 0 == message->publication
                    ? BINE_NO_CELL
                    : bine_cells_share(&shm->cells, message->publication, message->done);
    first = BINE_NO_CELL == first ? fill_cells(shm, peer, message) : first;
    if (BINE_NO_CELL != first) {
        peer->held_cells += shm->cells.runs[first].cells;
        bine_peer_post(peer,
                       next_header(message, BINE_IN_CELLS, first, shm->cells.runs[first].bytes));
        return true;
    }
    reclaim(shm, peer);
    if (has_unread(peer, bine_channel_with(message->envelope, message->peer))) {
        return false;
    }
    post_inline(
        peer, message,
        bine_min_size(bine_queue_payload_bytes(&peer->out), message->bytes - message->done));
    return true;
}

/* False if there is no room for it. */
static inline bool post_fragment(bine_shm_t *shm, bine_peer_t *peer, bine_shm_message_t *message)
{
    if (bine_peer_is_full(peer) && !make_room(shm, peer)) {
        return false;
    }
    size_t rest = message->bytes - message->done;
    if (rest > bine_queue_payload_bytes(&peer->out) || bine_is_streamed(message->envelope, rest)) {
        return post_long_fragment(shm, peer, message);
    }
    post_inline(peer, message, rest);
    return true;
}

static uint64_t patience_of(const bine_shm_t *shm)
{
    return shm->is_oversubscribed ? SHARED_CORE_PATIENCE_NANOSECONDS : PATIENCE_NANOSECONDS;
}

static bool is_absent(const bine_shm_t *shm, bine_peer_t *peer)
{
    uint64_t activity =
        peer->reclaimed + atomic_load_explicit(&peer->out.mailbox->heartbeat, memory_order_relaxed);
    if (activity != peer->activity || 0 == peer->silent_since) {
        peer->activity = activity;
        peer->silent_since = bine_shm_nanoseconds();
        return false;
    }
    return bine_shm_nanoseconds() - peer->silent_since > patience_of(shm);
}

static inline bool is_eager(const bine_shm_message_t *message)
{
    return message->bytes <= message->envelope->eager_bytes;
}

/* False if the message has to wait. */
static bool spill_fragment(bine_shm_t *shm, bine_peer_t *peer, bine_shm_message_t *message)
{
    bool is_rendezvous = wants_rendezvous(shm, message);
    if (!is_rendezvous && !is_eager(message)) {
        return false;
    }
    message->is_held_up = !is_absent(shm, peer);
    if (message->is_held_up) {
        return false;
    }
    size_t rest = message->bytes - message->done;
    char *room = bine_spill_room(shm, is_rendezvous ? sizeof(bine_rendezvous_header_t) : rest);
    if (NULL == room) {
        if (is_rendezvous || message->bytes <= LONGEST_RINGING_BYTES) {
            bine_bell_ring(peer);
        }
    } else if (is_rendezvous) {
        bine_spill_post(shm, peer, write_rendezvous_header(shm, message, room));
    } else {
        fill(message, room, rest, false);
        bine_spill_post(shm, peer, next_header(message, BINE_IN_SLOT, 0, rest));
    }
    return NULL != room;
}

/*
 * Withdraws an eager message's rendezvous if it is ignored: programs may count on it not waiting.
 */
static bine_shm_status_t watch_rendezvous(bine_shm_t *shm, bine_peer_t *peer,
                                          bine_shm_message_t *message)
{
    bine_shm_status_t status = bine_rendezvous_watch(shm, message);
    if (BINE_SHM_PENDING != status || !is_eager(message) || message->can_redirect
        || bine_shm_nanoseconds() - message->rendezvous_started_at
               < (peer->has_ignored_rendezvous ? patience_of(shm)
                                               : FIRST_RENDEZVOUS_PATIENCE_NANOSECONDS)) {
        return status;
    }
    peer->has_ignored_rendezvous = true;
    return bine_rendezvous_withdraw(shm, message);
}

/* A send that cannot go on stays pending, unless its receiver has left with an error. */
static bine_shm_status_t stall(bine_shm_t *shm, bine_shm_message_t *message)
{
    if (0 == bine_notice_since(shm, message->peer, message->envelope)) {
        return BINE_SHM_PENDING;
    }
    return NULL == message->rendezvous ? BINE_SHM_DONE : bine_rendezvous_withdraw(shm, message);
}

bine_shm_status_t bine_shm_send(bine_shm_t *shm, bine_shm_message_t *message)
{
    bine_peer_t *peer = &shm->peers[message->peer];
    message->is_held_up = false;
    do {
        if (NULL != message->rendezvous) {
            bine_shm_status_t answer = watch_rendezvous(shm, peer, message);
            if (BINE_SHM_DONE != answer) {
                return BINE_SHM_PENDING == answer ? stall(shm, message) : answer;
            }
        } else if (!post_fragment(shm, peer, message) && !spill_fragment(shm, peer, message)) {
            return stall(shm, message);
        }
    } while (message->done < message->bytes);
    return BINE_SHM_DONE;
}
