/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/spill.h"

#include "engine/shm/quick.h"

/* A link is the offset of a fragment's payload in the area, so 0 stands for none. */
typedef struct spill_t {
    uint32_t link; /* to the previous fragment; once the reader has the list, to the next */
    bine_header_t header;
    alignas(max_align_t) char payload[];
} spill_t;

static spill_t *spill_at(char *area, uint32_t link)
{
    return (spill_t *) (area + link - sizeof(spill_t));
}

char *bine_spill_room(bine_shm_t *shm, size_t bytes)
{
    const bine_peer_t *self = &shm->peers[shm->me];
    if (0 == atomic_load_explicit(&self->region->unread_spills, memory_order_acquire)) {
        shm->spilled_bytes = 0;
    }
    size_t start = shm->spilled_bytes + sizeof(spill_t);
    return start + bytes <= shm->options.spill_bytes ? self->spill_area + start : NULL;
}

void bine_spill_post(bine_shm_t *shm, bine_peer_t *peer, bine_header_t header)
{
    const bine_peer_t *self = &shm->peers[shm->me];
    uint32_t link = (uint32_t) (shm->spilled_bytes + sizeof(spill_t));
    shm->spilled_bytes =
        (link + bine_payload_bytes(&header) + alignof(spill_t) - 1) & -alignof(spill_t);
    atomic_fetch_add_explicit(&self->region->unread_spills, 1, memory_order_relaxed);

    spill_t *spill = spill_at(self->spill_area, link);
    _Atomic uint32_t *spilled = &peer->out.mailbox->spilled;
    uint32_t previous = atomic_load_explicit(spilled, memory_order_relaxed);
    spill->header = header;
    do {
        spill->link = previous;
    } while (!atomic_compare_exchange_weak_explicit(spilled, &previous, link, memory_order_release,
                                                    memory_order_relaxed));
    peer->is_spilling = true;
}

static bool empty_mailbox(bine_peer_t *peer)
{
    /* The writer may refill it as fast as it empties. */
    for (uint64_t end = peer->in.next + peer->in.mask + 1; peer->in.next < end;) {
        const bine_slot_t *slot = bine_queue_peek(&peer->in, 0);
        if (NULL == slot) {
            break;
        }
        if (!bine_unexpected_add(&peer->unexpected, &slot->header, bine_peer_data(peer, slot))) {
            return false;
        }
        bine_queue_take(&peer->in);
    }
    return true;
}

/* Returns the link to the oldest fragment. */
static uint32_t reverse(char *area, uint32_t newest)
{
    uint32_t next = 0;
    for (uint32_t link = newest; 0 != link;) {
        uint32_t previous = spill_at(area, link)->link;
        spill_at(area, link)->link = next;
        next = link;
        link = previous;
    }
    return next;
}

static bool copy_taken_list(bine_peer_t *peer)
{
    uint32_t count = 0;
    for (; 0 != peer->uncopied_spill; ++count) {
        const spill_t *spill = spill_at(peer->spill_area, peer->uncopied_spill);
        if (!bine_unexpected_add(&peer->unexpected, &spill->header, spill->payload)) {
            break;
        }
        peer->uncopied_spill = spill->link;
        bine_queue_raise_heartbeat(&peer->in);
    }
    if (0 != count) {
        atomic_fetch_sub_explicit(&peer->region->unread_spills, count, memory_order_release);
    }
    return 0 == peer->uncopied_spill;
}

bool bine_drain(bine_peer_t *peer)
{
    _Atomic uint32_t *spilled = &peer->in.mailbox->spilled;
    /*
     * Take only a list that was there before the mailbox was emptied, or it could overtake slots.
     */
    bool has_list = 0 != atomic_load(spilled);
    if (!copy_taken_list(peer) || !empty_mailbox(peer)) {
        return false;
    }
    if (has_list) {
        uint32_t newest = atomic_exchange_explicit(spilled, 0, memory_order_acquire);
        peer->uncopied_spill = reverse(peer->spill_area, newest);
    }
    return copy_taken_list(peer);
}
