/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/bell.h"

#include "engine/shm/quick.h"
#include "engine/shm/spill.h"

void bine_bell_ring(bine_peer_t *peer)
{
    if (!atomic_exchange(&peer->out.mailbox->is_urgent, true)) {
        atomic_store(&peer->region->bell, true);
    }
}

bool bine_bell_has_rung(const bine_shm_t *shm)
{
    return atomic_load_explicit(&shm->peers[shm->me].region->bell, memory_order_relaxed);
}

void bine_bell_answer(bine_shm_t *shm)
{
    atomic_bool *bell = &shm->peers[shm->me].region->bell;
    if (!bine_bell_has_rung(shm) || !atomic_exchange(bell, false)) {
        return;
    }
    for (bine_peer_t *peer = shm->peers; peer < shm->peers + shm->size; ++peer) {
        atomic_bool *is_urgent = &peer->in.mailbox->is_urgent;
        if (*is_urgent && atomic_exchange(is_urgent, false) && !bine_drain(peer)) {
            *is_urgent = true;
            *bell = true;
        }
    }
}

void bine_notice_send(bine_shm_t *shm, int member, const bine_envelope_t *envelope, int error)
{
    bine_peer_t *peer = &shm->peers[member];
    bine_header_t header = bine_header_of(envelope, member, BINE_NOTICE, 0, (uint32_t) error, true);
    if (!bine_peer_is_full(peer)) {
        bine_peer_post(peer, header);
    } else if (NULL != bine_spill_room(shm, 0)) {
        bine_spill_post(shm, peer, header);
    }
    bine_bell_ring(peer);
}

static int find_notice(const bine_shm_t *shm, int member, const bine_envelope_t *envelope,
                       int32_t most_lead)
{
    for (const bine_fragment_t *fragment = bine_unexpected_first(
             &shm->peers[member].unexpected, bine_channel_with(envelope, member));
         NULL != fragment && bine_lead_of(&fragment->header, envelope) <= most_lead;
         fragment = fragment->next) {
        if (BINE_NOTICE == fragment->header.kind
            && bine_lead_of(&fragment->header, envelope) >= 0) {
            return (int) fragment->header.bytes;
        }
    }
    return 0;
}

int bine_notice_for(const bine_shm_t *shm, int member, const bine_envelope_t *envelope)
{
    return 0 == envelope->sequence ? 0 : find_notice(shm, member, envelope, 0);
}

int bine_notice_since(const bine_shm_t *shm, int member, const bine_envelope_t *envelope)
{
    return 0 == envelope->sequence ? 0 : find_notice(shm, member, envelope, INT32_MAX);
}
