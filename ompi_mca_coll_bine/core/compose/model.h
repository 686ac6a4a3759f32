/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What messages cost. Thresholds, radices and segment sizes all follow from this.
 *
 * A time is counted in the bytes that a link carries meanwhile. On a link of 12.8 GB/s, a latency
 * of 1.28 us is 16 KiB: below that length a round costs more than the bytes in it.
 */

#ifndef BINE_CORE_COMPOSE_MODEL_H
#define BINE_CORE_COMPOSE_MODEL_H

#include "core/plan/call.h"

/* A transport as its users describe it. A value of 0 is one that they have left to the default. */
typedef struct bine_transport_t {
    size_t latency_ns;
    size_t overhead_ns; /* what one more message adds to a round */
    size_t megabytes_per_second;
    size_t eager_bytes; /* the longest message that needs no handshake */
} bine_transport_t;

typedef struct bine_prices_t {
    size_t round;
    size_t message;
    size_t eager_bytes;
} bine_prices_t;

typedef struct bine_model_t {
    bine_prices_t node;
    bine_prices_t network;
} bine_model_t;

/* Typical values: for shared memory, for a 100 Gbit/s fabric, and for TCP on 10 Gbit/s Ethernet. */
extern const bine_transport_t bine_shared_memory;
extern const bine_transport_t bine_fabric;
extern const bine_transport_t bine_tcp;

bine_prices_t bine_prices_of(const bine_transport_t *given, const bine_transport_t *defaults);

bine_prices_t bine_node_prices(const bine_call_t *call);

/* The prices between the call's farthest ranks, rescaled by the call's `bound`. */
bine_prices_t bine_network_prices(const bine_call_t *call);

/* A bound's name in a rule, or NULL for BINE_AS_MODELLED. */
const char *bine_bound_name(bine_bound_t bound);

#endif
