/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/defaults.h"

#include "core/compose/allreduce.h"
#include "core/compose/costs.h"
#include "core/compose/hierarchy.h"
#include "core/compose/segments.h"
#include "core/patterns/prefix.h"

#include <assert.h>

static bine_decision_t choose(const bine_call_t *call, int number, const char *why)
{
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(call->collective, number);
    assert(NULL != algorithm);
    return (bine_decision_t){.algorithm = algorithm, .why = why, .uses_shared_memory = true};
}

static bool has_long_personal_blocks(const bine_call_t *call)
{
    return BINE_ALLTOALL == call->collective && !bine_blocks_are_relayable(call);
}

static bool pooling_pays(const bine_call_t *call)
{
    return bine_has_hierarchy(call) && bine_pooling_pays(call, bine_shared_level(call));
}

static bine_decision_t with_radix(bine_decision_t decision, int radix)
{
    decision.radix = radix;
    return decision;
}

static bine_decision_t for_alltoall(const bine_call_t *call)
{
    bool is_long = has_long_personal_blocks(call);
    if (is_long ? bine_has_hierarchy(call) : pooling_pays(call)) {
        return choose(call, BINE_USE_BINE_HIER, "there are nodes or groups to follow");
    }
    if (is_long) {
        return choose(call, BINE_USE_DIRECT, "long blocks are faster sent directly");
    }
    int radix = bine_cheapest_alltoall(call);
    if (radix >= call->size) {
        return choose(call, BINE_USE_DIRECT, "relaying would save too few messages");
    }
    const char *why = "messages cost more than rounds and bytes";
    return 2 == radix ? choose(call, BINE_USE_BINE, why)
                      : with_radix(choose(call, BINE_USE_ALLTOALL_K_BRUCK, why), radix);
}

static bine_decision_t for_flat_scatter(const bine_call_t *call, const bine_task_t *task)
{
    int radix = bine_cheapest_scatter(task).radix;
    if (!bine_blocks_are_short(call) || radix >= call->size) {
        return choose(call, BINE_USE_SCATTER_LINEAR, "these blocks are faster sent directly");
    }
    const char *why = "the root's messages cost more than a round";
    return 2 == radix ? choose(call, BINE_USE_BINE, why)
                      : with_radix(choose(call, BINE_USE_SCATTER_KNOMIAL, why), radix);
}

static bine_decision_t choose_by_cost(const bine_call_t *call, bine_choice_t choice,
                                      int by_whole_vectors, int by_neighbours)
{
    bool has_radix = BINE_BY_CIRCULANT == choice.way || choice.radix > 2;
    bine_decision_t decision;
    if (BINE_BY_NEIGHBOURS == choice.way) {
        decision =
            choose(call, by_neighbours, "a long vector, and only short hops suit any allocation");
        decision.segment_bytes =
            bine_collective_has_root(call->collective) ? 0 : bine_overlap_bytes(call);
    } else if (BINE_BY_CIRCULANT == choice.way) {
        decision =
            choose(call, BINE_USE_CIRCULANT, "it saves more in rounds than its long hops cost");
    } else if (BINE_BY_BUTTERFLY == choice.way) {
        bool is_bine = bine_collective_has_blocks(call->collective) || bine_runs_are_too_many(call);
        decision = choose(call, is_bine ? BINE_USE_BINE : BINE_USE_BINE_BANDWIDTH,
                          "bytes cost more than rounds");
    } else if (has_radix) {
        decision =
            choose(call, by_whole_vectors, "sends are so short that several fit in one latency");
    } else {
        decision =
            choose(call, BINE_BARRIER == call->collective ? BINE_USE_BINE : BINE_USE_BINE_LATENCY,
                   "rounds cost more than bytes");
    }
    decision.radix = has_radix ? choice.radix : 0;
    return decision;
}

/* One rank per node and no groups. */
static bine_decision_t for_flat_network(const bine_call_t *call)
{
    bine_task_t task = bine_flat_task(call, call->size);
    switch (call->collective) {
    case BINE_ALLREDUCE:
    case BINE_BARRIER:
        return choose_by_cost(call, bine_cheapest_allreduce(&task), BINE_USE_RECURSIVE_EXCHANGE,
                              BINE_USE_REDUCING_RING);
    case BINE_BCAST:
    case BINE_REDUCE:
        return choose_by_cost(call, bine_cheapest_broadcast(&task), BINE_USE_BCAST_KNOMIAL,
                              BINE_USE_BCAST_CHAIN);
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
        return choose_by_cost(call, bine_cheapest_allgather(&task), BINE_USE_CIRCULANT,
                              BINE_USE_ALLGATHER_RING);
    case BINE_REDUCE_SCATTER:
    case BINE_REDUCE_SCATTER_BLOCK:
        return choose_by_cost(call, bine_cheapest_allgather(&task), BINE_USE_CIRCULANT,
                              BINE_USE_REDUCING_RING);
    default:
        return for_flat_scatter(call, &task);
    }
}

/* More ports cost more messages. An allreduce, which has its vector in each, gains first. */
static bool is_short_on_torus(const bine_call_t *call)
{
    return BINE_ALLREDUCE == call->collective
               ? bine_call_bytes(call) <= bine_network_prices(call).message
               : bine_vector_is_short(call);
}

static bine_decision_t for_one_node(const bine_call_t *call)
{
    if (call->lacks_shared_memory) {
        bine_decision_t decision = choose(call, BINE_USE_ONE_NODE, "there is no shared memory");
        decision.is_second_best = true;
        return decision;
    }
    return choose(call, BINE_USE_SHM, "all ranks share one node");
}

/* No rank knows all the lengths, so they choose nothing. */
static bine_decision_t for_edges(const bine_call_t *call)
{
    if (bine_collective_is(call->collective, BINE_HAS_NEIGHBORS | BINE_HAS_ROOT)) {
        return choose(call, BINE_USE_DIRECT, "a rank that has no data must not be needed");
    }
    return pooling_pays(call)
               ? choose(call, BINE_USE_BINE_HIER, "there are nodes or groups to follow")
               : choose(call, BINE_USE_DIRECT, "combining blocks would save too few messages");
}

static bine_decision_t for_prefix(const bine_call_t *call)
{
    if (bine_has_hierarchy(call)) {
        return choose(call, BINE_USE_BINE_HIER, "there are nodes or groups to follow");
    }
    int radix = bine_cheapest_prefix(call, call->size, BINE_WIDEST_RADIX);
    if (BINE_CHAIN == radix) {
        return choose(call, BINE_USE_SCAN_CHAIN, "bytes cost more than rounds");
    }
    const char *why = "rounds cost more than bytes";
    return 2 == radix ? choose(call, BINE_USE_SCAN_DOUBLING, why)
                      : with_radix(choose(call, BINE_USE_SCAN_MULTIPLYING, why), radix);
}

bine_decision_t bine_default(const bine_call_t *call)
{
    if (bine_collective_has_edges(call->collective)) {
        return bine_call_spans_nodes(call) ? for_edges(call) : for_one_node(call);
    }
    if (bine_collective_is_prefix(call->collective)) {
        return bine_call_spans_nodes(call) ? for_prefix(call) : for_one_node(call);
    }
    if (!call->commutative) {
        return choose(call, BINE_USE_ORDERED, "the operation is non-commutative");
    }
    if (NULL != call->grid && call->grid->is_network && !has_long_personal_blocks(call)) {
        return choose(call,
                      is_short_on_torus(call) ? BINE_USE_BINE_CART : BINE_USE_BINE_CART_MULTIPORT,
                      "the network is a torus");
    }
    if (BINE_ALLTOALL == call->collective && bine_call_spans_nodes(call)) {
        return for_alltoall(call);
    }
    if (bine_has_hierarchy(call)) {
        return choose(call, BINE_USE_BINE_HIER, "there are nodes or groups to follow");
    }
    return bine_call_spans_nodes(call) ? for_flat_network(call) : for_one_node(call);
}
