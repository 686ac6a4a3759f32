/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/network.h"

#include "tools/analysis/dice.h"
#include "core/plan/arithmetic.h"
#include "core/algorithms/builders.h"

#include <stdlib.h>

#define MAX_DRAWN_DIMENSIONS 6

/* Cuts items into clusters, and returns their number. `is_fine` leaves room for more levels. */
static int draw_clusters(bine_dice_t *dice, int items, int *cluster_of, bool is_fine)
{
    enum {
        ONE,
        SINGLES,
        EQUAL,
        SMALL,
        FEW,
        MIXED,
        KINDS
    };
    int kind = is_fine ? SINGLES + bine_roll(dice, SMALL) : bine_roll(dice, KINDS + 2);
    int equal_length = 2 << bine_roll(dice, 3);
    equal_length = is_fine ? 2 : equal_length;
    equal_length -= equal_length > 2 && 0 == bine_roll(dice, 3);

    int count = 0;
    for (int item = 0; item < items; ++count) {
        int length;
        switch (kind) {
        case ONE:
            length = items;
            break;
        case SINGLES:
            length = 1;
            break;
        case EQUAL:
            length = equal_length;
            break;
        case FEW:
            length = 1 + bine_roll(dice, (items + 1) / 2);
            break;
        case MIXED:
            length = 1 + bine_roll(dice, 1 << bine_roll(dice, bine_ceil_log2(items) + 1));
            break;
        default:
            length = 1 + bine_roll(dice, 4);
        }
        for (int end = bine_min(item + length, items); item < end; ++item) {
            cluster_of[item] = count;
        }
    }
    return count;
}

/* Deals the items out to the clusters in turn. Each cluster keeps its size. */
static void deal_round_robin(int items, int clusters, int *cluster_of, int *left)
{
    for (int cluster = 0; cluster < clusters; ++cluster) {
        left[cluster] = 0;
    }
    for (int item = 0; item < items; ++item) {
        ++left[cluster_of[item]];
    }
    for (int item = 0, cluster = 0; item < items; cluster = (cluster + 1) % clusters) {
        if (left[cluster]-- > 0) {
            cluster_of[item++] = cluster;
        }
    }
}

static void shuffle(bine_dice_t *dice, int items, int *values)
{
    for (int i = items - 1; i > 0; --i) {
        int other = bine_roll(dice, i + 1);
        int value = values[i];
        values[i] = values[other];
        values[other] = value;
    }
}

/* One level of a hierarchy: consecutive, round-robin or shuffled. Returns the cluster count. */
static int draw_level(bine_dice_t *dice, int items, int *cluster_of, int *scratch, bool is_fine)
{
    int clusters = draw_clusters(dice, items, cluster_of, is_fine);
    int order = bine_roll(dice, 4);
    if (0 == order) {
        deal_round_robin(items, clusters, cluster_of, scratch);
    } else if (1 == order) {
        shuffle(dice, items, cluster_of);
    }
    return clusters;
}

static bine_topology_t *draw_topology(int size, int root, int seed, bool is_one_node)
{
    bine_location_t *locations = calloc((size_t) size, sizeof(*locations));
    int *cluster_of = calloc(2 * (size_t) size, sizeof(int));
    if (NULL == locations || NULL == cluster_of) {
        free(locations);
        free(cluster_of);
        return NULL;
    }
    bine_dice_t dice = {.size = size, .seed = seed};
    /* Half of the topologies have only nodes and groups. */
    bool is_deep = 0 == bine_roll(&dice, 2);
    int first = is_deep ? bine_roll(&dice, BINE_NODE + 1) : BINE_NODE;
    int last = is_one_node ? BINE_SOCKET : BINE_GROUP + (is_deep ? bine_roll(&dice, 3) : 0);
    first = is_one_node ? bine_roll(&dice, BINE_NODE) : first;
    for (int level = first, members = size; level <= last; ++level) {
        members =
            draw_level(&dice, members, cluster_of, cluster_of + size, is_deep && level < last);
        for (int rank = 0; rank < size; ++rank) {
            uint64_t *keys = locations[rank].keys;
            keys[level] = (uint64_t) cluster_of[first == level ? (uint64_t) rank : keys[level - 1]];
        }
    }

    /* Sometimes leave the root alone in its clusters, where it has nobody to share work with. */
    int lonely_to = last - bine_roll(&dice, 3 * (last + 1 - first));
    for (int level = first; level <= lonely_to; ++level) {
        locations[root].keys[level] = (uint64_t) size;
    }

    bine_topology_t *topology = bine_topology_create(size, locations);
    free(locations);
    free(cluster_of);
    return topology;
}

/* Deals the prime factors of the size out to the dimensions. */
static bine_grid_t draw_grid(int size, int seed)
{
    bine_dice_t dice = {.size = size, .seed = seed};
    int dimensions = 1 + bine_roll(&dice, MAX_DRAWN_DIMENSIONS);
    bool in_turn = 0 == bine_roll(&dice, 2);
    int sizes[MAX_DRAWN_DIMENSIONS] = {1, 1, 1, 1, 1, 1};
    for (int factor = 2, dealt = 0; size > 1; ++factor) {
        for (; 0 == size % factor; size /= factor) {
            sizes[in_turn ? dealt++ % dimensions : bine_roll(&dice, dimensions)] *= factor;
        }
    }
    shuffle(&dice, dimensions, sizes);

    enum {
        TORUS,
        MESH,
        MIXED,
        KINDS
    };
    int kind = bine_roll(&dice, KINDS);
    bine_grid_t grid = {.is_network = 0 == bine_roll(&dice, 2)};
    for (int i = 0; i < dimensions; ++i) {
        bine_grid_add_dimension(&grid, sizes[i],
                                MIXED == kind ? 0 == bine_roll(&dice, 2) : TORUS == kind);
    }
    return grid;
}

static bool uses_topology(const bine_algorithm_t *algorithm)
{
    return 0 != (algorithm->tags & BINE_TAG_HIERARCHICAL) || bine_one_node == algorithm->build;
}

static bool uses_grid(const bine_algorithm_t *algorithm)
{
    return 0 != (algorithm->constraints & BINE_NEEDS_GRID);
}

bool bine_network_matters(const bine_algorithm_t *algorithm)
{
    return uses_topology(algorithm) || uses_grid(algorithm);
}

bool bine_network_assign(bine_call_t *call, const bine_algorithm_t *algorithm,
                         const bine_network_t *given, int seed, bine_network_t *drawn)
{
    bine_network_free(drawn);
    call->topology = uses_topology(algorithm) ? given->topology : NULL;
    call->grid = uses_grid(algorithm) && given->has_grid ? &given->grid : NULL;
    if (BINE_NO_SEED == seed) {
        return true;
    }

    if (uses_grid(algorithm) && NULL == call->grid) {
        drawn->grid = draw_grid(call->size, seed);
        drawn->has_grid = true;
        call->grid = &drawn->grid;
    }
    if (uses_topology(algorithm) && NULL == call->topology) {
        drawn->topology = draw_topology(call->size, call->root, seed,
                                        0 != (algorithm->constraints & BINE_NEEDS_ONE_NODE));
        call->topology = drawn->topology;
        return NULL != drawn->topology;
    }
    return true;
}

void bine_network_free(bine_network_t *network)
{
    free(network->topology);
    *network = (bine_network_t){0};
}

/* Parts of a node are in parentheses, and groups in brackets. */
static void print_bounds(const bine_topology_t *topology, int index, bool opens, FILE *stream)
{
    for (int turn = 0; turn < BINE_LEVELS; ++turn) {
        int i = opens ? BINE_LEVELS - 1 - turn : turn;
        const bine_level_t *level = &topology->levels[i];
        if (BINE_NODE != i && bine_level_is_shown(topology, i)
            && index + !opens
                   == bine_cluster_start(level, bine_level_cluster_at(level, index) + !opens)) {
            fputc((i < BINE_NODE ? ")(" : "][")[opens], stream);
        }
    }
}

static void print_topology(const bine_topology_t *topology, FILE *stream)
{
    const bine_level_t *nodes = &topology->levels[BINE_NODE];
    const bine_level_t *groups = &topology->levels[BINE_GROUP];
    fputs("groups", stream);
    for (int i = 0; i < topology->size; ++i) {
        bool parts_nodes = i == bine_cluster_start(nodes, bine_level_cluster_at(nodes, i))
                           && i != bine_cluster_start(groups, bine_level_cluster_at(groups, i));
        fputs(parts_nodes ? " | " : " ", stream);
        print_bounds(topology, i, true, stream);
        fprintf(stream, "%d", bine_topology_rank(topology, i));
        print_bounds(topology, i, false, stream);
    }
    fputc('\n', stream);
}

static void print_grid(const bine_grid_t *grid, FILE *stream)
{
    fputs(0 == grid->dimension_count ? "grid 1" : "grid", stream);
    for (int i = 0; i < grid->dimension_count; ++i) {
        fprintf(stream, "%s %d%s", 0 == i ? "" : " x", grid->sizes[i],
                grid->periodic[i] ? "" : " (open)");
    }
    fputc('\n', stream);
}

void bine_network_print(const bine_call_t *call, const char *indent, FILE *stream)
{
    if (NULL != call->topology) {
        fputs(indent, stream);
        print_topology(call->topology, stream);
    }
    if (NULL != call->grid) {
        fputs(indent, stream);
        print_grid(call->grid, stream);
    }
}
