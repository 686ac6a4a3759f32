/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The fragments that a receiver has copied out of one peer's mailbox before it wanted them. Each
 * channel has a queue of its own, so a receive never walks past another channel's fragments.
 */

#ifndef BINE_ENGINE_SHM_UNEXPECTED_H
#define BINE_ENGINE_SHM_UNEXPECTED_H

#include "engine/shm/layout.h"

typedef struct bine_fragment_t {
    struct bine_fragment_t *next; /* of the same channel */
    /* These two are valid in the oldest fragment of a channel. */
    struct bine_fragment_t *newest;
    struct bine_fragment_t *next_queue; /* in its bucket */
    bine_header_t header;
    alignas(max_align_t) char payload[];
} bine_fragment_t;

/* A hash table of queues. Starts zeroed. */
typedef struct bine_unexpected_t {
    size_t queue_count;
    size_t bucket_count;
    bine_fragment_t **buckets;
} bine_unexpected_t;

/* The bytes that follow a header, in its slot or its cells. */
static inline size_t bine_payload_bytes(const bine_header_t *header)
{
    return BINE_IN_SENDER == header->kind ? sizeof(bine_rendezvous_header_t)
           : BINE_NOTICE == header->kind  ? 0
                                          : header->bytes;
}

/* Appends a copy to its channel's queue. False if out of memory. */
bool bine_unexpected_add(bine_unexpected_t *table, const bine_header_t *header,
                         const char *payload);

const bine_fragment_t *bine_unexpected_search(const bine_unexpected_t *table, uint64_t channel);

/* The channel's oldest fragment, or NULL. */
static inline const bine_fragment_t *bine_unexpected_first(const bine_unexpected_t *table,
                                                           uint64_t channel)
{
    return 0 == table->queue_count ? NULL : bine_unexpected_search(table, channel);
}

void bine_unexpected_remove_first(bine_unexpected_t *table, uint64_t channel);

/* Frees the queues of all channels that have these bits under the mask. */
void bine_unexpected_discard(bine_unexpected_t *table, uint64_t mask, uint64_t bits);

void bine_unexpected_free(bine_unexpected_t *table);

#endif
