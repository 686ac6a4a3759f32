/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/topology.h"

#include "core/plan/arithmetic.h"

#include <stdlib.h>
#include <string.h>
#include <stdio.h>

/* Sorts the ranks from the outermost level inwards, and keeps their order within each cluster. */
typedef struct sorter_t {
    int size;
    size_t width; /* of a row */
    const uint64_t *rows;
    int *ranks;
    int *sorted;
    int *parts; /* by index: the new cluster */
    int *slots; /* a hash table of indices plus one */
    size_t slot_mask;
    int counts[BINE_LEVELS + 1];
    int *firsts[BINE_LEVELS + 1];
} sorter_t;

static inline uint64_t key_at(const sorter_t *sorter, size_t column, int index)
{
    return sorter->rows[(size_t) sorter->ranks[index] * sorter->width + column];
}

/*
 * Finds an earlier index from `start` on with the same key as `index`, or else returns `index`.
 * Hash slots that hold an index before `start` count as free.
 */
static int first_with_key(sorter_t *sorter, size_t column, int start, int index)
{
    uint64_t key = key_at(sorter, column, index);
    if (index > start && key == key_at(sorter, column, index - 1)) {
        return index - 1;
    }
    for (size_t hash = key * UINT64_C(0x9E3779B97F4A7C15) >> 32;; ++hash) {
        int *slot = &sorter->slots[hash & sorter->slot_mask];
        *slot = *slot <= start ? index + 1 : *slot;
        if (key == key_at(sorter, column, *slot - 1)) {
            return *slot - 1;
        }
    }
}

static int number_parts(sorter_t *sorter, size_t column, int outer)
{
    int count = 0;
    memset(sorter->slots, 0, (sorter->slot_mask + 1) * sizeof(int));
    for (int cluster = 0; cluster < sorter->counts[outer]; ++cluster) {
        const int *bounds = &sorter->firsts[outer][cluster];
        for (int index = bounds[0]; index < bounds[1]; ++index) {
            int earlier = first_with_key(sorter, column, bounds[0], index);
            sorter->parts[index] = earlier == index ? count++ : sorter->parts[earlier];
        }
    }
    return count;
}

/* Cuts the clusters of the next level by a column of keys. False if out of memory. */
static bool divide(sorter_t *sorter, size_t column, int level)
{
    int count = number_parts(sorter, column, level + 1);
    if (count == sorter->counts[level]) {
        return true;
    }
    int *first = calloc((size_t) count + 2, sizeof(int));
    if (NULL == first) {
        return false;
    }
    for (int index = 0; index < sorter->size; ++index) {
        ++first[sorter->parts[index] + 2];
    }
    for (int part = 0; part < count; ++part) {
        first[part + 2] += first[part + 1];
    }
    for (int index = 0; index < sorter->size; ++index) {
        sorter->sorted[first[sorter->parts[index] + 1]++] = sorter->ranks[index];
    }
    memcpy(sorter->ranks, sorter->sorted, (size_t) sorter->size * sizeof(int));
    sorter->counts[level] = count;
    sorter->firsts[level] = first;
    return true;
}

static int *take(int **room, int count)
{
    *room += count;
    return *room - count;
}

/* Fills in the members of a level that has fewer clusters than `inner`. */
static void find_members(bine_level_t *level, const bine_level_t *inner, int **room)
{
    int *first_member = take(room, level->count + 1);
    first_member[0] = 0;
    for (int cluster = 0; cluster < level->count; ++cluster) {
        int end = level->first[cluster + 1];
        first_member[cluster + 1] = bine_level_cluster_at(inner, end - 1) + 1;
        level->most_members =
            bine_max(level->most_members, first_member[cluster + 1] - first_member[cluster]);
        level->most_ranks = bine_max(level->most_ranks, end - level->first[cluster]);
    }
    level->first_member = first_member;
}

static bine_topology_t *store(const sorter_t *sorter)
{
    int size = sorter->size;
    bool is_consecutive = true;
    for (int index = 0; index < size; ++index) {
        is_consecutive &= index == sorter->ranks[index];
    }
    size_t numbers = is_consecutive ? 0 : 2 * (size_t) size;
    for (int level = 0, inner = size; level <= BINE_LEVELS; inner = sorter->counts[level++]) {
        numbers += sorter->counts[level] < inner ? 2 * ((size_t) sorter->counts[level] + 1) : 0;
    }
    bine_topology_t *topology = malloc(sizeof(*topology) + numbers * sizeof(int));
    if (NULL == topology) {
        return NULL;
    }
    *topology = (bine_topology_t){.size = size};
    int *room = (int *) (topology + 1);
    if (!is_consecutive) {
        topology->ranks = memcpy(take(&room, size), sorter->ranks, (size_t) size * sizeof(int));
        int *index_of = take(&room, size);
        for (int index = 0; index < size; ++index) {
            index_of[sorter->ranks[index]] = index;
        }
        topology->index_of = index_of;
    }
    bine_level_t inner = {.count = size, .most_members = 1, .most_ranks = 1};
    for (int level = 0; level <= BINE_LEVELS; ++level) {
        int count = sorter->counts[level];
        if (count < inner.count) {
            size_t bytes = ((size_t) count + 1) * sizeof(int);
            bine_level_t outer = {.count = count,
                                  .first =
                                      memcpy(take(&room, count + 1), sorter->firsts[level], bytes)};
            find_members(&outer, &inner, &room);
            inner = outer;
        }
        topology->levels[level] = inner;
    }
    return topology;
}

bine_topology_t *bine_topology_create_from_rows(int size, unsigned levels, const uint64_t *rows)
{
    size_t slot_count = (size_t) 2 << bine_ceil_log2(size);
    int *numbers = calloc(3 * (size_t) size + slot_count, sizeof(int));
    if (NULL == numbers) {
        return NULL;
    }
    int whole[] = {0, size};
    sorter_t sorter = {.size = size,
                       .width = (size_t) __builtin_popcount(levels),
                       .rows = rows,
                       .ranks = numbers,
                       .sorted = numbers + size,
                       .parts = numbers + 2 * (size_t) size,
                       .slots = numbers + 3 * (size_t) size,
                       .slot_mask = slot_count - 1,
                       .counts[BINE_LEVELS] = 1,
                       .firsts[BINE_LEVELS] = whole};
    for (int rank = 0; rank < size; ++rank) {
        sorter.ranks[rank] = rank;
    }
    bool has_memory = true;
    size_t column = sorter.width;
    for (int level = BINE_LEVELS - 1; level >= 0; --level) {
        sorter.counts[level] = sorter.counts[level + 1];
        sorter.firsts[level] = sorter.firsts[level + 1];
        has_memory = has_memory && (0 == (levels >> level & 1) || divide(&sorter, --column, level));
    }
    bine_topology_t *topology = has_memory ? store(&sorter) : NULL;
    for (int level = 0; level < BINE_LEVELS; ++level) {
        if (sorter.counts[level] != sorter.counts[level + 1]) {
            free(sorter.firsts[level]);
        }
    }
    free(numbers);
    return topology;
}

int bine_level_cluster_at(const bine_level_t *level, int index)
{
    if (NULL == level->first) {
        return index;
    }
    int low = 0;
    for (int high = level->count - 1; low < high;) {
        int middle = (low + high + 1) / 2;
        if (level->first[middle] <= index) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

const char *bine_level_name(int level, char name[BINE_LEVEL_NAME_BYTES])
{
    static const char *const names[] = {"caches", "domains", "sockets", "nodes", "groups"};
    if (level <= BINE_GROUP) {
        return names[level];
    }
    snprintf(name, BINE_LEVEL_NAME_BYTES, "groups%d", level - BINE_NODE);
    return name;
}

bool bine_level_is_shown(const bine_topology_t *topology, int level)
{
    return BINE_NODE == level || BINE_GROUP == level
           || (NULL != topology && bine_topology_divides(topology, level)
               && (level > BINE_GROUP || topology->levels[level].count < topology->size));
}
