/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The sizes at which one form of an algorithm gives way to another, from the model's prices.
 * Between trees, butterflies and rings, costs.h decides instead.
 */

#ifndef BINE_CORE_COMPOSE_THRESHOLDS_H
#define BINE_CORE_COMPOSE_THRESHOLDS_H

#include "core/compose/model.h"
#include "core/plan/arithmetic.h"

/* A message this long spends four fifths of its time on its bytes, so it is worth its overhead. */
static inline size_t bine_efficient_bytes(bine_prices_t prices)
{
    return 4 * prices.message;
}

/* Whether sending the vector takes less than one latency. The fewest messages then win. */
static inline bool bine_vector_is_short(const bine_call_t *call)
{
    return bine_call_bytes(call) < bine_network_prices(call).round;
}

/* Whether the vector is too short to be worth cutting up among the ranks of a node. */
static inline bool bine_is_short_in_node(const bine_call_t *call)
{
    return bine_call_bytes(call) <= bine_efficient_bytes(bine_node_prices(call));
}

/* Whether an alltoall's blocks may be relayed, which sends each of them several times. */
static inline bool bine_blocks_are_relayable(const bine_call_t *call)
{
    return call->count * call->unit_bytes <= bine_network_prices(call).message / 8;
}

/* These depend on the processor and on formats, and not on the network. */

/* With edges, pairs up to this long are combined. A survey holds such a length in one byte. */
#define BINE_COMBINED_BYTES 255
/* A run costs about as much to pack as this many bytes cost to send. */
#define BINE_WORTHWHILE_RUN_BYTES 256
/* A segment this long is still in the cache when it is reduced or passed on. */
#define BINE_CACHED_SEGMENT_BYTES (256 * BINE_KIB)
/* Transports are not all safe past 2^31 bytes. */
#define BINE_LONGEST_SEGMENT_BYTES (1024 * BINE_MIB)

#endif
