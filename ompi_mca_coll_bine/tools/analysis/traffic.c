/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/traffic.h"

#include "tools/analysis/edges.h"
#include "tools/analysis/links.h"
#include "core/plan/array.h"
#include "core/program/compiler.h"

#include <stdlib.h>

/* Reductions are cut between elements, which are taken to have the size of a float or an int. */
#define ELEMENT_BYTES 4

/* The bytes that enter and leave a rank, or a group. */
typedef struct port_t {
    uint64_t in;
    uint64_t out;
} port_t;

/* What goes between the clusters of one level. */
typedef struct crossing_t {
    int level;
    int *cluster_of; /* by rank */
    port_t *uplinks;
    uint64_t bytes;
    uint64_t messages;
} crossing_t;

typedef struct counter_t {
    bine_call_t call;
    size_t *offsets;
    bine_graph_t ring;
    uint8_t *survey;
    size_t survey_capacity;
    port_t *ranks;
    crossing_t levels[BINE_LEVELS]; /* those that divide, outermost first */
    int level_count;
    bool *has_message; /* by round; made once the first plan gives their number */
    int planned_rounds;
    int rounds;
    bine_links_t links;
    bine_plan_t plan;
    bine_step_t step;
} counter_t;

bine_call_t bine_traffic_call(bine_collective_t collective, int size, int root, size_t bytes)
{
    static const bine_neighbors_t two_each_way = {.targets = 2, .sources = 2};
    bine_call_t call = {.collective = collective,
                        .rank = root,
                        .size = size,
                        .root = root,
                        .count = 1,
                        .commutative = true,
                        .neighbors = &two_each_way};
    if (BINE_BARRIER != collective) {
        call.unit_bytes = bine_collective_reduces(collective) ? ELEMENT_BYTES : 1;
        size_t bytes_per_count = bine_call_bytes(&call);
        call.count = (bytes + bytes_per_count - 1) / bytes_per_count;
    }
    return call;
}

static bool start_crossing(crossing_t *crossing, const bine_topology_t *topology, int level)
{
    *crossing = (crossing_t){level, calloc((size_t) topology->size, sizeof(int)),
                             calloc((size_t) topology->levels[level].count, sizeof(port_t)), 0, 0};
    for (int rank = 0; NULL != crossing->cluster_of && rank < topology->size; ++rank) {
        crossing->cluster_of[rank] = bine_topology_cluster_of(topology, level, rank);
    }
    return NULL != crossing->cluster_of && NULL != crossing->uplinks;
}

static bool start_counter(counter_t *counter, const bine_call_t *call)
{
    size_t size = (size_t) call->size;
    *counter = (counter_t){.call = *call,
                           .plan.keeps_table = true,
                           .offsets = calloc(2 * size + 3, sizeof(size_t)),
                           .ranks = calloc(size, sizeof(port_t))};
    if (NULL == counter->offsets || NULL == counter->ranks) {
        return false;
    }

    if (bine_collective_has_offsets(call->collective)) {
        for (size_t block = 0; block <= 2 * size + 2; ++block) {
            counter->offsets[block] = block * call->count;
        }
        counter->call.count = 0;
        counter->call.offsets = counter->offsets;
    }
    for (int level = BINE_LEVELS - 1; NULL != call->topology && level >= 0; --level) {
        if (bine_topology_divides(call->topology, level)
            && !start_crossing(&counter->levels[counter->level_count++], call->topology, level)) {
            return false;
        }
    }
    return NULL == call->grid || bine_links_start(&counter->links, call->grid);
}

static void free_counter(counter_t *counter)
{
    free(counter->offsets);
    free(counter->survey);
    free(counter->ranks);
    for (int i = 0; i < counter->level_count; ++i) {
        free(counter->levels[i].cluster_of);
        free(counter->levels[i].uplinks);
    }
    free(counter->has_message);
    bine_links_free(&counter->links);
    bine_plan_free(&counter->plan);
    bine_step_free(&counter->step);
}

static void count_transfer(counter_t *counter, int from, const bine_transfer_t *transfer)
{
    int to = transfer->peer;
    size_t length = bine_step_length(&counter->step, transfer);
    uint64_t bytes = length * counter->call.unit_bytes;
    counter->ranks[from].out += bytes;
    counter->ranks[to].in += bytes;

    for (int i = counter->level_count - 1; i >= 0; --i) {
        crossing_t *crossing = &counter->levels[i];
        if (crossing->cluster_of[from] == crossing->cluster_of[to]) {
            break;
        }
        crossing->bytes += bytes;
        crossing->messages += bine_count_segments(&counter->plan, transfer->packed, length);
        crossing->uplinks[crossing->cluster_of[from]].out += bytes;
        crossing->uplinks[crossing->cluster_of[to]].in += bytes;
    }
    if (NULL != counter->call.grid) {
        bine_links_route(&counter->links, from, to, bytes);
    }
}

static bool count_rank(counter_t *counter, bine_builder_t *builder, int rank)
{
    counter->call.rank = rank;
    bine_graph_ring(&counter->call, &counter->ring);
    if (!BINE_RESERVE(counter->survey, counter->survey_capacity,
                      bine_survey_bytes(&counter->call) + 1)) {
        return false;
    }
    bine_survey_hold(NULL, &counter->call, counter->survey);
    if (!bine_plan_build(&counter->plan, &counter->call, builder)) {
        return false;
    }
    if (0 == rank) {
        counter->has_message = calloc((size_t) counter->plan.rounds + 1, sizeof(bool));
        counter->planned_rounds = counter->plan.rounds;
    }
    if (NULL == counter->has_message) {
        return false;
    }
    bine_step_t *step = &counter->step;
    for (int round = 0; round < counter->planned_rounds; ++round) {
        if (!bine_plan_step(&counter->plan, round, step)) {
            return false;
        }
        for (size_t i = 0; i < step->transfer_count; ++i) {
            const bine_transfer_t *transfer = &step->transfers[i];
            if (BINE_SEND == transfer->kind && rank != transfer->peer) {
                counter->rounds += !counter->has_message[round];
                counter->has_message[round] = true;
                count_transfer(counter, rank, transfer);
            }
        }
    }
    return true;
}

static double busiest(const port_t *ports, int count)
{
    uint64_t most = 0;
    for (int i = 0; i < count; ++i) {
        most = ports[i].in > most ? ports[i].in : most;
        most = ports[i].out > most ? ports[i].out : most;
    }
    return (double) most;
}

static bool count(const bine_call_t *call, bine_builder_t *builder, bool only_bytes,
                  bine_traffic_t *traffic)
{
    counter_t counter;
    bool counted = start_counter(&counter, call);
    counter.step.only_counts = only_bytes;
    for (int rank = 0; counted && rank < call->size; ++rank) {
        counted = count_rank(&counter, builder, rank);
    }
    if (counted) {
        *traffic = (bine_traffic_t){.rounds = counter.rounds,
                                    .busiest_rank = busiest(counter.ranks, call->size)};
        for (int i = 0; i < counter.level_count; ++i) {
            const crossing_t *crossing = &counter.levels[i];
            double most = busiest(crossing->uplinks, bine_call_clusters(call, crossing->level));
            /* A level that divides nothing has the figures of the next. */
            for (int level = 0; level <= crossing->level; ++level) {
                traffic->between[level].bytes = (double) crossing->bytes;
                traffic->between[level].messages = (double) crossing->messages;
                traffic->between[level].busiest_uplink = most;
            }
        }
        if (NULL != call->grid) {
            bine_links_sum(&counter.links, &traffic->on_links, &traffic->busiest_link);
        }
    }
    free_counter(&counter);
    return counted;
}

bool bine_traffic_count(const bine_call_t *call, bine_builder_t *builder, bine_traffic_t *traffic)
{
    return count(call, builder, true, traffic);
}

bool bine_traffic_count_messages(const bine_call_t *call, bine_builder_t *builder,
                                 bine_traffic_t *traffic)
{
    return count(call, builder, false, traffic);
}
