/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/model.h"

#include "core/plan/arithmetic.h"

/* By how much a bound changes a price. The prices of real networks differ by about this much. */
#define BOUND_FACTOR 16

/* Within one node, the farthest cores count as the network, at the node's prices times this. */
#define FAR_FACTOR 4

const bine_transport_t bine_shared_memory = {320, 40, 12800, 4000};
const bine_transport_t bine_fabric = {1280, 160, 12800, 32 * BINE_KIB};
const bine_transport_t bine_tcp = {20000, 2500, 1250, 32 * BINE_KIB};

static size_t given_or(size_t given, size_t otherwise)
{
    return 0 != given ? given : otherwise;
}

/* No price is 0, so that any length can be divided by one. */
static size_t bytes_in(size_t nanoseconds, size_t megabytes_per_second)
{
    double bytes = (double) nanoseconds * (double) megabytes_per_second / 1000;
    return bytes < 1 ? 1 : bytes > (double) (64 * BINE_MIB) ? 64 * BINE_MIB : (size_t) bytes;
}

bine_prices_t bine_prices_of(const bine_transport_t *given, const bine_transport_t *defaults)
{
    size_t rate = given_or(given->megabytes_per_second, defaults->megabytes_per_second);
    return (bine_prices_t){bytes_in(given_or(given->latency_ns, defaults->latency_ns), rate),
                           bytes_in(given_or(given->overhead_ns, defaults->overhead_ns), rate),
                           given_or(given->eager_bytes, defaults->eager_bytes)};
}

bine_prices_t bine_node_prices(const bine_call_t *call)
{
    return NULL != call->model ? call->model->node
                               : bine_prices_of(&bine_shared_memory, &bine_shared_memory);
}

static bine_prices_t modelled_prices(const bine_call_t *call)
{
    if (bine_call_spans_nodes(call)) {
        return NULL != call->model ? call->model->network
                                   : bine_prices_of(&bine_fabric, &bine_fabric);
    }
    bine_prices_t node = bine_node_prices(call);
    return (bine_prices_t){FAR_FACTOR * node.round, FAR_FACTOR * node.message, node.eager_bytes};
}

bine_prices_t bine_network_prices(const bine_call_t *call)
{
    bine_prices_t prices = modelled_prices(call);
    if (BINE_MESSAGE_BOUND == call->bound) {
        prices.message *= BOUND_FACTOR;
        prices.round = bine_max_size(prices.round, prices.message);
    } else if (BINE_AS_MODELLED != call->bound) {
        prices.message = bine_max_size(prices.message / BOUND_FACTOR, 1);
    }
    if (BINE_BANDWIDTH_BOUND == call->bound) {
        prices.round = bine_max_size(prices.round / BOUND_FACTOR, 1);
    }
    return prices;
}

const char *bine_bound_name(bine_bound_t bound)
{
    static const char *const names[BINE_BOUND_COUNT] = {[BINE_LATENCY_BOUND] = "latency",
                                                        [BINE_MESSAGE_BOUND] = "messages",
                                                        [BINE_BANDWIDTH_BOUND] = "bandwidth"};
    return names[bound];
}
