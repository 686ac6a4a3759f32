/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The receiving end of a message. All channels share a mailbox, so other channels' fragments may
 * come first. They stay there, which holds a fast sender back, unless they are in the way.
 */

#include "engine/shm/message.h"

#include "engine/shm/copy.h"
#include "engine/shm/quick.h"
#include "engine/shm/rendezvous.h"
#include "engine/shm/spill.h"

/* The oldest fragment of a channel. */
typedef struct fragment_t {
    const bine_header_t *header; /* NULL if there is none */
    const char *data;
    bool is_in_mailbox;
} fragment_t;

/* Whether the channel's next fragment may be behind others, or kept out by a full mailbox. */
static bool must_drain(const bine_peer_t *peer, uint64_t channel)
{
    for (uint64_t ahead = 0; ahead <= peer->in.mask; ++ahead) {
        const bine_slot_t *slot = bine_queue_peek(&peer->in, ahead);
        if (NULL == slot) {
            return bine_has_spilled(&peer->in);
        }
        if (slot->header.channel == channel) {
            return 0 != ahead;
        }
    }
    return true;
}

static inline fragment_t find_unexpected(const bine_peer_t *peer, uint64_t channel)
{
    const bine_fragment_t *copy = bine_unexpected_first(&peer->unexpected, channel);
    return NULL == copy ? (fragment_t){0} : (fragment_t){&copy->header, copy->payload, false};
}

/* False if out of memory. */
static inline bool find(bine_peer_t *peer, uint64_t channel, fragment_t *found)
{
    *found = find_unexpected(peer, channel);
    if (NULL != found->header) {
        return true;
    }
    const bine_slot_t *slot = bine_queue_peek(&peer->in, 0);
    if (0 == peer->uncopied_spill && NULL != slot && slot->header.channel == channel) {
        *found = (fragment_t){&slot->header, bine_peer_data(peer, slot), true};
    } else if (0 != peer->uncopied_spill || must_drain(peer, channel)) {
        if (!bine_drain(peer)) {
            return false;
        }
        *found = find_unexpected(peer, channel);
    }
    return true;
}

static inline void take(bine_peer_t *peer, const fragment_t *fragment)
{
    if (fragment->is_in_mailbox) {
        bine_queue_take(&peer->in);
    } else {
        bine_unexpected_remove_first(&peer->unexpected, fragment->header->channel);
        bine_queue_raise_heartbeat(&peer->in);
    }
}

static inline bine_shm_status_t deliver(bine_shm_t *shm, bine_shm_message_t *message,
                                        const fragment_t *fragment)
{
    const bine_header_t *header = fragment->header;
    if (header->signature != message->envelope->signature) {
        return BINE_SHM_MISMATCH;
    }
    if (BINE_IN_SENDER == header->kind) {
        return bine_rendezvous_accept(shm, message, header, fragment->data);
    }
    size_t bytes = header->bytes;
    message->is_truncated |= bytes > message->bytes - message->done;
    if (message->is_truncated) {
        return header->is_last ? BINE_SHM_TRUNCATED : BINE_SHM_PENDING;
    }
    if (NULL != message->consumer) {
        message->consumer(message, fragment->data, bytes);
    } else if (0 != bytes) {
        bine_copy(message->data + message->done, fragment->data, bytes);
    }
    message->done += bytes;
    return header->is_last ? BINE_SHM_DONE : BINE_SHM_PENDING;
}

bine_shm_status_t bine_shm_receive(bine_shm_t *shm, bine_shm_message_t *message, bool is_idle)
{
    bine_peer_t *peer = &shm->peers[message->peer];
    const bine_envelope_t *envelope = message->envelope;
    if (NULL != message->rendezvous) {
        return bine_rendezvous_complete(shm, message, is_idle) && 0 != message->done
                   ? BINE_SHM_DONE
                   : BINE_SHM_PENDING;
    }
    bine_shm_status_t status = BINE_SHM_PENDING;
    while (BINE_SHM_PENDING == status && NULL == message->rendezvous) {
        fragment_t fragment;
        if (!find(peer, bine_channel_with(envelope, message->peer), &fragment)) {
            return BINE_SHM_NO_MEMORY;
        }
        if (NULL == fragment.header) {
            return BINE_SHM_PENDING;
        }
        /* An earlier operation leaves fragments behind only if it has failed. */
        int32_t lead = bine_lead_of(fragment.header, envelope);
        if (lead > 0) {
            return BINE_SHM_MISMATCH;
        }
        if (0 == lead && BINE_NOTICE == fragment.header->kind) {
            /* The notice is kept, for the operation's other messages with this peer. */
            return !fragment.is_in_mailbox || bine_drain(peer) ? BINE_SHM_PEER_FAILED
                                                               : BINE_SHM_NO_MEMORY;
        }
        if (0 == lead) {
            status = deliver(shm, message, &fragment);
        }
        take(peer, &fragment);
    }
    return status;
}
