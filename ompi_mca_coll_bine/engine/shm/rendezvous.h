/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Single copy, by Linux's cross-memory attach. The sender offers an address and a length, and the
 * receiver answers. A sender with nothing else to do may also write a share, so that two cores
 * copy.
 *
 *   OFFERED ------------------------------------------> DONE, REFUSED or DECLINED
 *      |  `-> INVITED -> WRITING -> WRITTEN or UNWRITTEN ---^
 *      v         `-> READING (the receiver takes the share back)
 *   WITHDRAWN
 *
 * The kernel may refuse at any time, a receiver declines if its buffer has gaps, and a sender
 * withdraws if its receiver is absent. The sender then sends the message through cells.
 *
 * An offer without an address is of data on a device. It ends as REDIRECTED, DECLINED or WITHDRAWN.
 */

#ifndef BINE_ENGINE_SHM_RENDEZVOUS_H
#define BINE_ENGINE_SHM_RENDEZVOUS_H

#include "engine/shm/message.h"

/* Whether this member can copy from a peer's memory. The first call tries it. */
bool bine_can_access(const bine_shm_t *shm, bine_peer_t *peer);

/* For the sender. */

bool bine_rendezvous_is_possible(const bine_shm_t *shm, const bine_shm_message_t *message);

/* Sets the message's offer, ticket and terms, and returns the offer's place in the region. */
int bine_rendezvous_start(bine_shm_t *shm, bine_shm_message_t *message);

/* BINE_SHM_PENDING until the peer has answered. After a refusal, `message->done` is still 0. */
bine_shm_status_t bine_rendezvous_watch(bine_shm_t *shm, bine_shm_message_t *message);

/* The same, but it takes an offer back that has no answer. */
bine_shm_status_t bine_rendezvous_withdraw(bine_shm_t *shm, bine_shm_message_t *message);

/* For the receiver. */

/* Starts on an offer. One that was withdrawn leaves the message pending. */
bine_shm_status_t bine_rendezvous_accept(bine_shm_t *shm, bine_shm_message_t *message,
                                         const bine_header_t *header, const char *payload);

/* False while the copy is under way. After a refusal, `message->done` is still 0. */
bool bine_rendezvous_complete(bine_shm_t *shm, bine_shm_message_t *message, bool is_idle);

#endif
