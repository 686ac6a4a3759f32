/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Where a sender leaves fragments when a mailbox is full and its reader has stopped taking any. So
 * the sender goes on, and the reader later finds them without the sender's help.
 *
 * A reader's fragments form a list in the sender's spill area, newest first. `spilled`, in their
 * mailbox, leads to it. They all follow whatever the mailbox has, since the sender uses no slot
 * while there is such a list.
 *
 *   writer:  write a fragment that links to `spilled` -> spilled = that fragment (release)
 *   reader:  empty the mailbox -> take the list, and set spilled = 0 (acquire) -> copy the list
 *            -> lower unread_spills (release)
 *   writer:  once unread_spills is 0 (acquire), start again at the beginning of the area
 */

#ifndef BINE_ENGINE_SHM_SPILL_H
#define BINE_ENGINE_SHM_SPILL_H

#include "engine/shm/node.h"

static inline bool bine_has_spilled(const bine_queue_t *queue)
{
    return 0 != atomic_load_explicit(&queue->mailbox->spilled, memory_order_relaxed);
}

/* For the writer: where to write a payload, or NULL if the area is full. */
char *bine_spill_room(bine_shm_t *shm, size_t bytes);

/* Hands the fragment whose payload was written there to a peer. */
void bine_spill_post(bine_shm_t *shm, bine_peer_t *peer, bine_header_t header);

/*
 * For the reader: copies all that a peer has posted or spilled to the unexpected fragments. False
 * if out of memory; nothing is lost then, and the next call goes on.
 */
bool bine_drain(bine_peer_t *peer);

#endif
