/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Gives each operation of a communicator its tag. Operations with one tag form a channel, and run
 * one after the other. Shared memory matches by the same tags as the host.
 *
 *   blocking      one tag for each collective, as in coll/base, and one for the tuner.
 *   diagnosis     a few for the check, the watchdog and the profile.
 *   nonblocking   a ring of tags, used in turn. Fresh tags would overflow into the user's.
 *   internal      a second ring for the iallreduces that MPI_Comm_idup starts from the progress
 *                 loop, since ranks disagree on where those fall among the user's calls.
 *   persistent    a fresh tag from the communicator, as libnbc takes one.
 */

#ifndef BINE_ENGINE_CALLS_CHANNELS_H
#define BINE_ENGINE_CALLS_CHANNELS_H

#include "core/plan/collective.h"
#include "engine/run/route.h"

#define BINE_RING_TAGS 16384
#define BINE_DIAGNOSIS_TAGS 4

typedef struct bine_ring_t {
    int first_tag; /* tags count down */
    uint64_t calls;
    struct bine_async_t *oldest; /* of the ring's pending calls */
    struct bine_async_t *newest;
} bine_ring_t;

typedef struct bine_channels_t {
    int first_blocking_tag;
    int first_diagnosis_tag;
    uint64_t blocking_calls[BINE_COLLECTIVE_COUNT];
    uint64_t agreements;
    bine_ring_t nonblocking;
    bine_ring_t internal;
} bine_channels_t;

/* Must be called when the communicator is made, so that all ranks get the same tags. */
static inline void bine_channels_open(bine_channels_t *channels, bine_host_comm_t *comm)
{
    channels->first_blocking_tag = bine_host_reserve_tags(comm, BINE_COLLECTIVE_COUNT + 1);
    channels->first_diagnosis_tag = bine_host_reserve_tags(comm, BINE_DIAGNOSIS_TAGS);
    channels->nonblocking.first_tag = bine_host_reserve_tags(comm, BINE_RING_TAGS);
    channels->internal.first_tag = bine_host_reserve_tags(comm, BINE_RING_TAGS);
}

static inline void bine_channels_next_blocking(bine_channels_t *channels,
                                               bine_collective_t collective, bine_route_t *route)
{
    /* Applications skip a call on a rank whose edges are all empty, so it gets no number. */
    bine_route_set_tag(
        route, channels->first_blocking_tag - (int) collective,
        bine_collective_has_edges(collective) ? 0 : ++channels->blocking_calls[collective]);
}

static inline void bine_channels_next_agreement(bine_channels_t *channels, bine_route_t *route)
{
    bine_route_set_tag(route, channels->first_blocking_tag - BINE_COLLECTIVE_COUNT,
                       ++channels->agreements);
}

/* Returns the number of the call. */
static inline uint64_t bine_ring_next(bine_ring_t *ring, bine_route_t *route)
{
    uint64_t call = ring->calls++;
    bine_route_set_tag(route, ring->first_tag - (int) (call % BINE_RING_TAGS),
                       call / BINE_RING_TAGS + 1);
    return call;
}

/* Gives a persistent request its own tag. Each start raises the sequence number. */
static inline void bine_channels_next_persistent(bine_route_t *route)
{
    bine_route_set_tag(route, bine_host_reserve_tags(route->comm, 1), 0);
}

#endif
