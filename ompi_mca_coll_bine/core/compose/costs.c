/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/costs.h"

#include "core/compose/segments.h"
#include "core/patterns/prefix.h"
#include "core/patterns/recursive_exchange.h"
#include "core/patterns/tree.h"

#include <math.h>

/* Where the groups are unknown, the links between them count as tapered 2:1, which is usual. */
#define LONG_HOP_CONGESTION 2.0

/* Bine's hops are two thirds as long as binomial ones, and leave a group that much less often. */
#define BINE_CONGESTION (1 + (LONG_HOP_CONGESTION - 1) * 2 / 3)

/* Preparing a ring, or a butterfly with scattered blocks, takes time linear in the members. */
#define MOST_LINEAR_MEMBERS 256

#define MOST_CIRCULANT_BLOCKS 1024

static bine_prices_t prices_of(const bine_task_t *task)
{
    return BINE_IN_NODE == task->medium ? bine_node_prices(task->call)
                                        : bine_network_prices(task->call);
}

/* Each level of switches adds a hop up and a hop down. */
static double latency(const bine_task_t *task)
{
    return (double) prices_of(task).round * (1 + 2 * task->distance);
}

static double overhead(const bine_task_t *task)
{
    return (double) prices_of(task).message;
}

/* The overhead of one message in every lane. */
static double lanes_overhead(const bine_task_t *task)
{
    int lanes_per_port = (task->lanes + task->ports - 1) / task->ports;
    return lanes_per_port * overhead(task);
}

/* How many times a byte counts on hops of one kind, where the groups are unknown. */
static double congestion(const bine_task_t *task, double of_hops)
{
    return BINE_ON_UNMAPPED_NETWORK == task->medium && task->members > 2 ? of_hops : 1;
}

/* A member's peers in all rounds: radix - 1 in each, or fewer in the last. */
static int count_peers(int members, int radix)
{
    int peers = 0;
    for (long long reached = 1; reached < members; reached *= radix) {
        peers += bine_min(radix - 1, (int) ((members - 1) / reached));
    }
    return peers;
}

static void consider(bine_choice_t *best, bine_way_t way, int radix, double cost)
{
    if (cost < best->cost) {
        *best = (bine_choice_t){way, radix, cost};
    }
}

/* Where members take turns to be the root, they share its load. */
static double tree_cost(const bine_task_t *task, int radix, double segment)
{
    int others = task->members - 1;
    int fan = count_peers(task->members, radix);
    double load = (fan + (task->roots - 1.0) * (others - fan) / others) / task->roots;
    double copy = congestion(task, BINE_CONGESTION) * (double) task->bytes + lanes_overhead(task);
    double fill = latency(task) + (task->lanes > 1 ? segment : 0);
    return bine_ceil_log(radix, task->members) * fill + fmax(load, 1) * copy;
}

double bine_chain_cost(const bine_call_t *call, int members)
{
    bine_prices_t prices = bine_network_prices(call);
    size_t bytes = bine_call_bytes(call);
    size_t segment = bine_max_size(bytes / 8 / (size_t) members,
                                   bine_min_size(bytes, bine_efficient_bytes(prices)));
    double segments = (double) bytes / (double) bine_max_size(segment, 1);
    return (members - 1) * (double) (prices.round + prices.message)
           + (double) segment * (members - 2) + (double) bytes
           + fmax(segments - 1, 0) * (double) prices.message;
}

bine_choice_t bine_cheapest_tree(const bine_task_t *task)
{
    int members = task->members;
    double bytes = (double) task->bytes;
    double segment =
        fmin(bytes / task->lanes, (double) bine_lane_segment_bytes(task->call, task->bytes));
    bine_choice_t best = {BINE_BY_TREE, 2, members <= 2 ? 0 : INFINITY};
    int widest = BINE_IN_NODE == task->medium ? BINE_FAN_RADIX : BINE_WIDEST_RADIX;
    for (int radix = 2; members > 2 && radix <= widest && radix < 2 * members; radix *= 2) {
        consider(&best, BINE_BY_TREE, radix, tree_cost(task, radix, segment));
    }
    if (task->lanes > 1 && members <= MOST_LINEAR_MEMBERS) {
        consider(&best, BINE_BY_NEIGHBOURS, 0,
                 (members - 1) * (latency(task) + segment) + bytes + lanes_overhead(task));
    }
    if (task->lanes > 1) {
        consider(&best, BINE_BY_TWO_TREES, 0,
                 bine_ceil_log2(members) * (latency(task) + 2 * segment)
                     + congestion(task, BINE_CONGESTION) * bytes + lanes_overhead(task));
    }
    return best;
}

int bine_circulant_blocks(const bine_call_t *call)
{
    double best = sqrt((bine_max(bine_ceil_log2(call->size), 1) - 1) * LONG_HOP_CONGESTION
                       * (double) bine_call_bytes(call) / (double) bine_network_prices(call).round);
    return (int) fmin(fmax(best, 1), MOST_CIRCULANT_BLOCKS);
}

/* The next three functions give the costs of allgathers. */

static double butterfly_cost(const bine_task_t *task)
{
    int members = task->members;
    bool is_scattered = !bine_is_power_of_two(members);
    if (BINE_ON_UNMAPPED_NETWORK != task->medium
        || (is_scattered && members > MOST_LINEAR_MEMBERS)) {
        return INFINITY;
    }
    return bine_ceil_log2(members) * (latency(task) + lanes_overhead(task))
           + congestion(task, BINE_CONGESTION) * (double) task->bytes * (members - 1) / members;
}

static double circulant_cost(const bine_task_t *task, int radix)
{
    int members = task->members;
    double share = (double) task->bytes * (members - 1) / members;
    return bine_ceil_log(radix, members) * latency(task)
           + count_peers(members, radix) * lanes_overhead(task)
           + congestion(task, LONG_HOP_CONGESTION) * share;
}

static double ring_cost(const bine_task_t *task)
{
    int members = task->members;
    double block = (double) task->bytes / members;
    return members > MOST_LINEAR_MEMBERS
               ? INFINITY
               : (members - 1) * (latency(task) + lanes_overhead(task) + block);
}

bine_choice_t bine_cheapest_allgather(const bine_task_t *task)
{
    bine_choice_t best = {BINE_BY_BUTTERFLY, 2, butterfly_cost(task)};
    /* Among many ranks in a node, none should have all the others read from it. */
    bool is_crowded = BINE_IN_NODE == task->medium && task->members > BINE_FAN_RADIX;
    int widest = is_crowded ? BINE_WIDE_RADIX : BINE_WIDEST_RADIX;
    for (int radix = 2; radix <= widest && radix < 2 * task->members; radix *= 2) {
        consider(&best, BINE_BY_CIRCULANT, radix, circulant_cost(task, radix));
    }
    consider(&best, BINE_BY_NEIGHBOURS, 0, ring_cost(task));
    return best;
}

bine_choice_t bine_cheapest_broadcast(const bine_task_t *task)
{
    int members = task->members;
    bine_choice_t best = bine_cheapest_tree(task);
    int blocks = bine_circulant_blocks(task->call);
    consider(&best, BINE_BY_BUTTERFLY, 2, 2 * butterfly_cost(task));
    consider(&best, BINE_BY_NEIGHBOURS, 0, bine_chain_cost(task->call, members));
    consider(&best, BINE_BY_CIRCULANT, 0,
             (blocks - 1 + bine_ceil_log2(members))
                 * (latency(task) + overhead(task)
                    + LONG_HOP_CONGESTION * (double) task->bytes / blocks));
    return best;
}

/* Surplus members hand their vectors to the others first, and get the result last. */
static double whole_cost(const bine_task_t *task, int radix)
{
    int core = bine_recursive_exchange_size(task->members, radix);
    double copy =
        congestion(task, 2 == radix ? BINE_CONGESTION : LONG_HOP_CONGESTION) * (double) task->bytes
        + lanes_overhead(task);
    return bine_ceil_log(radix, core) * latency(task) + count_peers(core, radix) * copy
           + (core < task->members ? 2 * (latency(task) + copy) : 0);
}

bine_choice_t bine_cheapest_allreduce(const bine_task_t *task)
{
    /* Two members send as much either way, and blocks would save only arithmetic. */
    bool is_pair = task->members <= 2 && task->bytes < BINE_CACHED_SEGMENT_BYTES;
    bine_choice_t best = bine_cheapest_allgather(task);
    best.cost = is_pair || task->bytes < (size_t) task->members ? INFINITY : 2 * best.cost;
    int widest = BINE_IN_NODE == task->medium ? BINE_WIDE_RADIX : BINE_WIDEST_RADIX;
    for (int radix = 2; radix <= widest && (2 == radix || radix < 2 * task->members); radix *= 2) {
        if (is_pair || task->members > 2) {
            consider(&best, BINE_BY_WHOLE, radix, whole_cost(task, radix));
        }
    }
    return best;
}

/* The root sends every block once, and each later round sends a radix-th of the round before. */
bine_choice_t bine_cheapest_scatter(const bine_task_t *task)
{
    int members = task->members;
    bine_choice_t best = {BINE_BY_TREE, 2, members <= 2 ? 0 : INFINITY};
    for (int radix = 2; radix <= BINE_WIDEST_RADIX && radix < 2 * members; radix *= 2) {
        int rounds = bine_ceil_log(radix, members);
        double relayed = rounds > 1 ? 1.0 / radix : 0;
        consider(&best, BINE_BY_TREE, radix,
                 rounds * latency(task) + count_peers(members, radix) * overhead(task)
                     + (1 + relayed) * (double) task->bytes);
    }
    return best;
}

/* Each round sends all blocks but a radix-th. With the radix of all ranks, none is relayed. */
int bine_cheapest_alltoall(const bine_call_t *call)
{
    bine_prices_t prices = bine_network_prices(call);
    double bytes = (double) bine_call_bytes(call);
    int ranks = call->size;
    bine_choice_t best = {BINE_BY_CIRCULANT, ranks,
                          (double) prices.round + (ranks - 1.0) * (double) prices.message + bytes};
    for (int radix = 2; radix <= BINE_WIDEST_RADIX && radix < ranks; radix *= 2) {
        consider(&best, BINE_BY_CIRCULANT, radix,
                 bine_ceil_log(radix, ranks) * ((double) prices.round + bytes * (radix - 1) / radix)
                     + count_peers(ranks, radix) * (double) prices.message);
    }
    return best.radix;
}

/* With pooling, a rank sends one message out of its cluster for every `members` without. */
bool bine_pooling_pays(const bine_call_t *call, int level)
{
    bine_prices_t network = bine_network_prices(call);
    bine_prices_t near = BINE_NODE == level ? bine_node_prices(call) : network;
    double ranks = call->size;
    double members = ranks / bine_call_clusters(call, level);
    double step = (double) near.round + (members - 1) * (double) near.message;
    /* Unequal blocks count as short, and take three steps: a survey, to the leaders, and back. */
    double cost = bine_collective_has_edges(call->collective)
                      ? 3 * step
                      : step + (double) bine_call_bytes(call);
    return cost < (ranks - members) * (1 - 1 / members) * (double) network.message;
}

int bine_cheapest_prefix(const bine_call_t *call, int members, int widest_radix)
{
    bine_prices_t prices = bine_network_prices(call);
    double copy = (double) prices.message + BINE_CONGESTION * (double) bine_call_bytes(call);
    bine_choice_t best = {BINE_BY_NEIGHBOURS, BINE_CHAIN, bine_chain_cost(call, members)};
    for (int radix = 2; members > 2 && radix <= widest_radix && radix < 2 * members; radix *= 2) {
        consider(&best, BINE_BY_WHOLE, radix,
                 bine_ceil_log(radix, members) * (double) prices.round
                     + count_peers(members, radix) * copy);
    }
    return best.radix;
}
