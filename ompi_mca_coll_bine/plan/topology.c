/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "plan/topology.h"

#include <stdlib.h>

typedef struct place_t {
    int group; /* each named by its lowest rank */
    int node;
    int rank;
} place_t;

static int compare_places(const void *left, const void *right)
{
    const place_t *a = left;
    const place_t *b = right;
    if (a->group != b->group) {
        return a->group - b->group;
    }
    return a->node != b->node ? a->node - b->node : a->rank - b->rank;
}

static void sort_places(int size, const int *node_of, const int *group_of, int *lowest,
                        place_t *places)
{
    int *lowest_in_node = lowest;
    int *lowest_in_group = lowest + size;
    for (int rank = size - 1; rank >= 0; --rank) {
        lowest_in_node[node_of[rank]] = rank;
        lowest_in_group[group_of[rank]] = rank;
    }
    for (int rank = 0; rank < size; ++rank) {
        places[rank] =
            (place_t){lowest_in_group[group_of[rank]], lowest_in_node[node_of[rank]], rank};
    }
    qsort(places, (size_t) size, sizeof(*places), compare_places);
}

bine_topology_t *bine_topology_create(int size, const int *node_of, const int *group_of)
{
    size_t count = (size_t) size;
    bine_topology_t *topology = malloc(sizeof(*topology) + (4 * count + 2) * sizeof(int));
    place_t *places = malloc(count * sizeof(*places));
    if (NULL == topology || NULL == places) {
        free(topology);
        free(places);
        return NULL;
    }
    int *tables = (int *) (topology + 1);
    sort_places(size, node_of, group_of, tables, places);

    *topology = (bine_topology_t){.size = size,
                                  .ranks = tables,
                                  .index_of = tables + count,
                                  .node_first = tables + 2 * count,
                                  .group_first = tables + 3 * count + 1};
    for (int i = 0; i < size; ++i) {
        topology->ranks[i] = places[i].rank;
        topology->index_of[places[i].rank] = i;
        if (0 == i || places[i].node != places[i - 1].node) {
            topology->node_first[topology->node_count++] = i;
        }
        if (0 == i || places[i].group != places[i - 1].group) {
            topology->group_first[topology->group_count++] = i;
        }
    }
    topology->node_first[topology->node_count] = size;
    topology->group_first[topology->group_count] = size;
    free(places);
    return topology;
}

int bine_cluster_at(const int *first, int count, int index)
{
    int low = 0;
    for (int high = count - 1; low < high;) {
        int middle = (low + high + 1) / 2;
        if (first[middle] <= index) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}
