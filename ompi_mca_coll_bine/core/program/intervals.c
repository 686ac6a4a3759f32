/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A treap whose priorities are hashes of the indices, threaded by `next`. */

#include "core/program/intervals.h"

#include "core/plan/array.h"

#include <stdlib.h>

#define NONE (-1)

bool bine_intervals_reset(bine_intervals_t *map, uint64_t value)
{
    if (!BINE_RESERVE(map->at, map->capacity, 2)) {
        return false;
    }
    /* The second interval ends every walk along `next`, and is not in the tree. */
    map->at[0] = (bine_interval_t){0, value, 1, {NONE, NONE}};
    map->at[1] = (bine_interval_t){UINT64_MAX, value, 1, {NONE, NONE}};
    map->count = 2;
    map->root = 0;
    map->out_of_memory = false;
    return true;
}

void bine_intervals_free(bine_intervals_t *map)
{
    free(map->at);
    *map = (bine_intervals_t){0};
}

int bine_intervals_find(const bine_intervals_t *map, uint64_t position)
{
    int found = 0;
    for (int node = map->root; NONE != node;) {
        bool at_or_before = map->at[node].start <= position;
        found = at_or_before ? node : found;
        node = map->at[node].children[at_or_before];
    }
    return found;
}

static uint32_t priority(int node)
{
    uint32_t hash = (uint32_t) node * 0x9E3779B1U;
    return (hash ^ hash >> 15) * 0x85EBCA6BU;
}

/* Puts the node where its priority belongs, and shares out the subtree that was there. */
static void insert(bine_intervals_t *map, int node)
{
    bine_interval_t *at = map->at;
    int *link = &map->root;
    while (NONE != *link && priority(*link) > priority(node)) {
        link = &at[*link].children[at[*link].start < at[node].start];
    }

    int *sides[2] = {&at[node].children[0], &at[node].children[1]};
    for (int rest = *link; NONE != rest;) {
        bool after = at[rest].start > at[node].start;
        *sides[after] = rest;
        sides[after] = &at[rest].children[!after];
        rest = *sides[after];
    }
    *sides[0] = NONE;
    *sides[1] = NONE;
    *link = node;
}

static int split(bine_intervals_t *map, uint64_t position)
{
    int before = bine_intervals_find(map, position);
    if (map->at[before].start == position) {
        return before;
    }
    if (!BINE_RESERVE(map->at, map->capacity, map->count + 1)) {
        map->out_of_memory = true;
        return before;
    }
    int node = (int) map->count++;
    map->at[node] = map->at[before];
    map->at[node].start = position;
    map->at[before].next = node;
    insert(map, node);
    return node;
}

int bine_intervals_cut(bine_intervals_t *map, uint64_t start, uint64_t end)
{
    int first = split(map, start);
    /* Usually the same range has been cut before, and the second search can be skipped. */
    if (map->at[map->at[first].next].start != end) {
        split(map, end);
    }
    return first;
}

void bine_intervals_set(bine_intervals_t *map, uint64_t start, uint64_t end, uint64_t value)
{
    for (int i = bine_intervals_cut(map, start, end); map->at[i].start < end; i = map->at[i].next) {
        map->at[i].value = value;
    }
}

uint64_t bine_intervals_get(const bine_intervals_t *map, uint64_t start, uint64_t *end)
{
    const bine_interval_t *interval = &map->at[bine_intervals_find(map, start)];
    uint64_t value = interval->value;
    while (interval->start < *end && interval->value == value) {
        interval = &map->at[interval->next];
    }
    if (interval->start < *end) {
        *end = interval->start;
    }
    return value;
}
