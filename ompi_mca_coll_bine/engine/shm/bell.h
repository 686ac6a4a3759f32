/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A member polls only the mailboxes from which it expects a message. A writer that needs room in
 * another rings the member's bell, which the member answers from any MPI call by draining it.
 *
 * The bell also announces notices. With one, a member says that it has left an operation with an
 * error, so that no other waits for it there. A notice is a fragment of the operation's channel,
 * and so comes after all that was sent before the error.
 */

#ifndef BINE_ENGINE_SHM_BELL_H
#define BINE_ENGINE_SHM_BELL_H

#include "engine/shm/node.h"

void bine_bell_ring(bine_peer_t *peer);
bool bine_bell_has_rung(const bine_shm_t *shm);
void bine_bell_answer(bine_shm_t *shm);

/* The operation must have a sequence number. */
void bine_notice_send(bine_shm_t *shm, int member, const bine_envelope_t *envelope, int error);

/* The error of a member's notice for this very operation, or 0. */
int bine_notice_for(const bine_shm_t *shm, int member, const bine_envelope_t *envelope);

/* The error of a member's notice for this operation or a later one of its channel, or 0. */
int bine_notice_since(const bine_shm_t *shm, int member, const bine_envelope_t *envelope);

#endif
