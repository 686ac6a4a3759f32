/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * How the messages of an operation travel: through shared memory to a rank in the same node, and
 * through the host to any other. A program does not know which, and gives the same bits by both.
 */

#ifndef BINE_ENGINE_RUN_ROUTE_H
#define BINE_ENGINE_RUN_ROUTE_H

#include "core/plan/team.h"
#include "engine/lock.h"
#include "engine/shm/context_ids.h"

/* The engine returns these besides the host's error codes. */
#define BINE_PENDING INT_MAX           /* it is not over yet */
#define BINE_MISMATCH (INT_MAX - 1)    /* ranks with different lengths run different programs */
#define BINE_HANDED_OVER (INT_MAX - 2) /* the host must serve the call itself */

/* Maps ranks to members of the node's shared memory, for `count` ranks from `first` on. */
typedef struct bine_members_t {
    int first;
    unsigned count;
    int of_rank[];
} bine_members_t;

/* BINE_NOBODY for a rank on another node. */
static inline int bine_member_of(const bine_members_t *members, int rank)
{
    unsigned index = (unsigned) (rank - members->first);
    return index < members->count ? members->of_rank[index] : BINE_NOBODY;
}

/* What a communicator needs to use its node's shared memory. */
typedef struct bine_shm_access_t {
    bine_shm_t *shm; /* or NULL */
    const bine_members_t *members;
    int member_count;
    uint32_t context_id; /* these two identify the communicator; see engine/shm/channel.h */
    const uint8_t *generations;
} bine_shm_access_t;

typedef struct bine_route_t {
    bine_host_comm_t *comm;
    uint32_t context_id;
    int tag;
    bine_shm_t *shm; /* or NULL */
    const bine_members_t *members;
    bine_envelope_t envelope;
} bine_route_t;

/* Threads share the mailboxes and cells of their process. */
extern BINE_HIDDEN bine_lock_t bine_shm_lock;

/* Between these two calls, the host's progress loop answers the bell of `shm`. */
void bine_bell_watch(bine_shm_t *shm);
void bine_bell_unwatch(bine_shm_t *shm);

static inline void bine_route_set_tag(bine_route_t *route, int tag, uint64_t sequence)
{
    route->tag = tag;
    route->envelope.channel = bine_channel_of(route->context_id, tag);
    route->envelope.sequence = sequence;
}

/* BINE_NOBODY for a rank that is reached through the host. */
static inline int bine_route_member(const bine_route_t *route, int rank)
{
    return NULL == route->shm ? BINE_NOBODY : bine_member_of(route->members, rank);
}

/* Tells the communicator's other ranks in this node not to wait for this one. */
void bine_route_send_notices(const bine_route_t *route, int error);

/* The error with which another rank in this node has left the operation, or BINE_SUCCESS. */
int bine_route_find_notice(const bine_route_t *route);

#endif
