/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The inline fast path, for a message of one fragment that nothing is queued before. Whatever these
 * functions decline goes by engine/shm/message.h instead.
 */

#ifndef BINE_ENGINE_SHM_QUICK_H
#define BINE_ENGINE_SHM_QUICK_H

#include "engine/shm/channel.h"

/* Judges by the last poll of the mailbox, which may be out of date. */
static inline bool bine_peer_is_full(const bine_peer_t *peer)
{
    return peer->out.next - peer->reclaimed > peer->out.mask || peer->is_spilling;
}

static inline bine_header_t bine_header_of(const bine_envelope_t *envelope, int member,
                                           bine_fragment_kind_t kind, int index, uint32_t bytes,
                                           bool is_last)
{
    return (bine_header_t){bine_channel_with(envelope, member),
                           (uint32_t) envelope->sequence,
                           envelope->signature,
                           bytes,
                           (uint16_t) index,
                           (uint8_t) kind,
                           is_last};
}

/* By how many operations of its channel a fragment is ahead of the envelope's. */
static inline int32_t bine_lead_of(const bine_header_t *header, const bine_envelope_t *envelope)
{
    return (int32_t) (header->sequence - (uint32_t) envelope->sequence);
}

/* Posts the next slot, whose payload or cells are filled. */
static inline void bine_peer_post(bine_peer_t *peer, bine_header_t header)
{
    peer->out.next_slot->header = header;
    peer->first_cells[peer->out.next & peer->out.mask] =
        (int16_t) (BINE_IN_CELLS == header.kind ? header.index : BINE_NO_CELL);
    bine_queue_post(&peer->out);
    /* The next message is likely to be like this one. */
    bine_prefetch_for_writing(peer->out.next_slot,
                              offsetof(bine_slot_t, payload)
                                  + (BINE_IN_SLOT == header.kind ? header.bytes : 0));
}

static inline const char *bine_peer_data(const bine_peer_t *peer, const bine_slot_t *slot)
{
    return BINE_IN_CELLS == slot->header.kind
               ? peer->cells + slot->header.index * BINE_SHM_CELL_BYTES
               : slot->payload;
}

/* Whether to write past the cache. Below 512 bytes, the trip through main memory does not pay. */
static inline bool bine_is_streamed(const bine_envelope_t *envelope, size_t bytes)
{
    return envelope->streams && bytes >= 512;
}

/* Where to write the message, or NULL. Then bine_quick_post() ends the send. */
static inline char *bine_quick_room(const bine_peer_t *peer, const bine_envelope_t *envelope,
                                    size_t bytes)
{
    return bytes > bine_queue_payload_bytes(&peer->out) || bine_is_streamed(envelope, bytes)
                   || bine_peer_is_full(peer)
               ? NULL
               : peer->out.next_slot->payload;
}

static inline void bine_quick_post(bine_peer_t *peer, int member, const bine_envelope_t *envelope,
                                   size_t bytes)
{
    bine_peer_post(peer, bine_header_of(envelope, member, BINE_IN_SLOT, 0, (uint32_t) bytes, true));
}

/* Whether a channel's next fragment can only come through the mailbox. */
static inline bool bine_quick_is_next(const bine_peer_t *peer, uint64_t channel)
{
    return 0 == peer->uncopied_spill && NULL == bine_unexpected_first(&peer->unexpected, channel);
}

/* Whether the first slot holds the whole message. Then bine_queue_take() ends the receive. */
static inline bool bine_quick_matches(const bine_slot_t *slot, uint64_t channel,
                                      const bine_envelope_t *envelope, size_t bytes)
{
    const bine_header_t *header = &slot->header;
    return header->channel == channel && header->sequence == (uint32_t) envelope->sequence
           && header->signature == envelope->signature && header->bytes == bytes && header->is_last
           && header->kind <= BINE_IN_CELLS;
}

#endif
