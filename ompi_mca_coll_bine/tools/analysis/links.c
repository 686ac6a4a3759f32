/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/links.h"

#include "core/plan/arithmetic.h"

#include <stdlib.h>

enum {
    UP,
    DOWN,
    DIRECTIONS
};

/* The links of one direction along one line of the torus. Link i joins coordinates i and i + 1. */
typedef struct ring_t {
    int64_t *rises;
    size_t stride;
    int length;
} ring_t;

bool bine_links_start(bine_links_t *links, const bine_grid_t *torus)
{
    int size = bine_grid_stride(torus, -1);
    size_t count = (size_t) torus->dimension_count * DIRECTIONS * (size_t) size;
    *links = (bine_links_t){torus, size, calloc(bine_max_size(count, 1), sizeof(int64_t))};
    return NULL != links->rises;
}

void bine_links_free(bine_links_t *links)
{
    free(links->rises);
    *links = (bine_links_t){0};
}

/* `origin` is the line's rank with coordinate 0. */
static ring_t ring_of(const bine_links_t *links, int dimension, int direction, int origin)
{
    size_t table = (size_t) dimension * DIRECTIONS + (size_t) direction;
    return (ring_t){links->rises + table * (size_t) links->size + origin,
                    (size_t) bine_grid_stride(links->torus, dimension),
                    links->torus->sizes[dimension]};
}

/* Loads the links from `first` up to, but without, `end`, wrapping round. */
static void load_arc(ring_t ring, int first, int end, int64_t half_bytes)
{
    ring.rises[(size_t) first * ring.stride] += half_bytes;
    ring.rises[(size_t) end * ring.stride] -= half_bytes;
    if (end < first) {
        ring.rises[0] += half_bytes;
    }
}

void bine_links_route(bine_links_t *links, int from, int to, uint64_t bytes)
{
    for (int dimension = 0; from != to; ++dimension) {
        int length = links->torus->sizes[dimension];
        int stride = bine_grid_stride(links->torus, dimension);
        int start = from / stride % length;
        int goal = to / stride % length;
        if (start == goal) {
            continue;
        }
        int origin = from - start * stride;
        int hops_up = bine_mod(goal - start, length);
        int64_t halves_up = (2 * hops_up < length) + (2 * hops_up <= length);
        load_arc(ring_of(links, dimension, UP, origin), start, goal, halves_up * (int64_t) bytes);
        load_arc(ring_of(links, dimension, DOWN, origin), goal, start,
                 (2 - halves_up) * (int64_t) bytes);
        from = origin + goal * stride;
    }
}

static void sum_ring(ring_t ring, double *total, double *busiest)
{
    int64_t half_bytes = 0;
    for (int link = 0; link < ring.length; ++link) {
        half_bytes += ring.rises[(size_t) link * ring.stride];
        double bytes = (double) half_bytes / 2;
        *total += bytes;
        *busiest = bytes > *busiest ? bytes : *busiest;
    }
}

void bine_links_sum(const bine_links_t *links, double *total, double *busiest)
{
    *total = 0;
    *busiest = 0;
    for (int dimension = 0; dimension < links->torus->dimension_count; ++dimension) {
        int stride = bine_grid_stride(links->torus, dimension);
        for (int origin = 0; origin < links->size; ++origin) {
            if (0 == origin / stride % links->torus->sizes[dimension]) {
                sum_ring(ring_of(links, dimension, UP, origin), total, busiest);
                sum_ring(ring_of(links, dimension, DOWN, origin), total, busiest);
            }
        }
    }
}
