/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The rendezvous, which moves a message in a single copy by Linux's cross-memory attach. The sender
 * posts an address and a length, and the receiver reads the data and answers. A sender with nothing
 * else to do may write a share of them, so that two cores copy.
 *
 *   POSTED -------------------------------------------> DONE, REFUSED or DECLINED
 *      |  `-> INVITED -> WRITING -> WRITTEN or UNWRITTEN ---^
 *      v         `-> READING (the receiver takes the share back)
 *   WITHDRAWN
 *
 * The kernel may refuse at any time, a receiver declines if its buffer is non-contiguous, and a
 * sender withdraws if its receiver is absent. The sender then sends the message through cells.
 *
 * For data on a device the sender posts no address, which asks to move them through the host. Such
 * a rendezvous ends as REDIRECTED, DECLINED or WITHDRAWN.
 */

#ifndef BINE_ENGINE_SHM_RENDEZVOUS_H
#define BINE_ENGINE_SHM_RENDEZVOUS_H

#include "engine/shm/message.h"

/* Whether this member can copy from a peer's memory. The first call tries it. */
bool bine_can_access(const bine_shm_t *shm, bine_peer_t *peer);

/* For the sender. */

bool bine_rendezvous_is_possible(const bine_shm_t *shm, const bine_shm_message_t *message);

/* Gives the message a rendezvous, a ticket and a header. Returns the index in the region. */
int bine_rendezvous_start(bine_shm_t *shm, bine_shm_message_t *message);

/* BINE_SHM_PENDING until the peer has answered. After a refusal, `message->done` is still 0. */
bine_shm_status_t bine_rendezvous_watch(bine_shm_t *shm, bine_shm_message_t *message);

/* Like bine_rendezvous_watch(), but withdraws a rendezvous that has no answer yet. */
bine_shm_status_t bine_rendezvous_withdraw(bine_shm_t *shm, bine_shm_message_t *message);

/* For the receiver. */

/* Starts to receive by a rendezvous. One that was withdrawn leaves the message pending. */
bine_shm_status_t bine_rendezvous_accept(bine_shm_t *shm, bine_shm_message_t *message,
                                         const bine_header_t *header, const char *payload);

/* False while the copy is under way. After a refusal, `message->done` is still 0. */
bool bine_rendezvous_complete(bine_shm_t *shm, bine_shm_message_t *message, bool is_idle);

#endif
