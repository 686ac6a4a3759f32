/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A map from every 64-bit position to a value, stored as intervals. */

#ifndef BINE_CORE_PROGRAM_INTERVALS_H
#define BINE_CORE_PROGRAM_INTERVALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Intervals are named by their index, which never changes. */
typedef struct bine_interval_t {
    uint64_t start;
    uint64_t value;
    int next; /* the interval that starts where this one ends */
    int children[2];
} bine_interval_t;

typedef struct bine_intervals_t {
    bine_interval_t *at;
    size_t count;
    size_t capacity;
    int root;
    bool out_of_memory; /* from then on the map is safe to use, but its values mean nothing */
} bine_intervals_t;

/* A map starts zeroed. This gives every position one value; false if out of memory. */
bool bine_intervals_reset(bine_intervals_t *map, uint64_t value);
void bine_intervals_free(bine_intervals_t *map);

/* The interval that contains a position. */
int bine_intervals_find(const bine_intervals_t *map, uint64_t position);

/* Makes intervals start at both positions, and returns the one at `start`. */
int bine_intervals_cut(bine_intervals_t *map, uint64_t start, uint64_t end);

void bine_intervals_set(bine_intervals_t *map, uint64_t start, uint64_t end, uint64_t value);

/* The value at `start`. Lowers `end` to where the value changes, if it does. */
uint64_t bine_intervals_get(const bine_intervals_t *map, uint64_t start, uint64_t *end);

#endif
