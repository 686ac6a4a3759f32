/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A message between two members, as either end sees it. Calls move it on as far as they can and
 * never wait. Within an operation, one message to or from a peer must end before the next begins.
 */

#ifndef BINE_ENGINE_SHM_MESSAGE_H
#define BINE_ENGINE_SHM_MESSAGE_H

#include "engine/shm/node.h"

typedef enum bine_shm_status_t {
    BINE_SHM_PENDING,
    BINE_SHM_DONE,        /* a receive may have got fewer bytes than it had room for */
    BINE_SHM_REDIRECTED,  /* both ends have agreed to move the whole message in another way */
    BINE_SHM_TRUNCATED,   /* the message was longer than the room, and is used up all the same */
    BINE_SHM_MISMATCH,    /* the peer runs another program, or has gone on to a later operation */
    BINE_SHM_PEER_FAILED, /* bine_notice_for() has its error */
    BINE_SHM_NO_MEMORY
} bine_shm_status_t;

typedef struct bine_shm_message_t bine_shm_message_t;

/* Is given the bytes from `message->done` on, where they lie in shared memory, to save a copy. */
typedef void bine_shm_consumer_t(bine_shm_message_t *message, const char *fragment, size_t bytes);

/* Packs the bytes from `skip` on into a fragment, for a message that is non-contiguous. */
typedef void bine_shm_producer_t(const bine_shm_message_t *message, size_t skip, size_t bytes,
                                 char *fragment);

struct bine_shm_message_t {
    const bine_envelope_t *envelope;
    int peer;
    char *data;        /* or NULL, with a producer or a consumer */
    bool can_redirect; /* `data` is NULL, but the host could move the message */
    size_t bytes;
    size_t done;
    uint64_t publication;          /* equal in sends of the same data, or 0 */
    bine_shm_consumer_t *consumer; /* or NULL */
    bine_shm_producer_t *producer;
    int sender_percent; /* the share of a single copy that the sender would do */
    bine_rendezvous_t *rendezvous;
    uint32_t ticket;
    bine_rendezvous_header_t rendezvous_header;
    uint64_t rendezvous_started_at; /* in nanoseconds, or 0; a message tries only once */
    bool is_truncated;
    bool is_held_up; /* a send waits for room that an active reader is about to make */
};

/* Must come before a message's first bine_shm_send() or bine_shm_receive(). */
static inline void bine_shm_message_reset(bine_shm_message_t *message)
{
    message->done = 0;
    message->rendezvous = NULL;
    message->rendezvous_started_at = 0;
    message->is_truncated = message->is_held_up = false;
}

/* A message to a peer that has failed counts as sent. */
bine_shm_status_t bine_shm_send(bine_shm_t *shm, bine_shm_message_t *message);

/* `is_idle` says that this member has nothing better to do than the sender's share of a copy. */
bine_shm_status_t bine_shm_receive(bine_shm_t *shm, bine_shm_message_t *message, bool is_idle);

#endif
