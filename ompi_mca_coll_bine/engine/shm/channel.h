/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Messages match as MPI's do: in order, for each pair of members, communicator and tag. The last
 * two make a channel's number:
 *
 *   | context id: 25 bits | generation: 8 bits | tag: 31 bits |
 *
 * A freed communicator's id goes to a later one, and after an error some of its messages may still
 * come. So each pair counts the communicators that it has had with an id: the id's generation.
 */

#ifndef BINE_ENGINE_SHM_CHANNEL_H
#define BINE_ENGINE_SHM_CHANNEL_H

#include "engine/shm/node.h"

#define BINE_GENERATION_SHIFT 31
#define BINE_CONTEXT_SHIFT 39

/* The channel without the generation, which differs by peer. Tags of collectives are negative. */
static inline uint64_t bine_channel_of(uint32_t context_id, int tag)
{
    return (uint64_t) context_id << BINE_CONTEXT_SHIFT | (uint32_t) -tag;
}

static inline uint64_t bine_channel_with(const bine_envelope_t *envelope, int member)
{
    return envelope->channel | (uint64_t) envelope->generations[member] << BINE_GENERATION_SHIFT;
}

#endif
