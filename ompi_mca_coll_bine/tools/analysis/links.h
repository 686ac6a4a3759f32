/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The loads on the links of a torus. Every rank has a link in each direction of each dimension, so
 * a dimension of size 2 has two links from a rank to the same neighbour.
 *
 * A message takes the dimensions in order, each the shorter way round. If both ways are as short,
 * each carries half of it.
 */

#ifndef BINE_ANALYSIS_LINKS_H
#define BINE_ANALYSIS_LINKS_H

#include "core/plan/grid.h"

#include <stdint.h>

typedef struct bine_links_t {
    const bine_grid_t *torus;
    int size;
    /* By dimension, direction and rank: a link's load less the previous link's, in half bytes. */
    int64_t *rises;
} bine_links_t;

/* False if out of memory. Free the links either way. */
bool bine_links_start(bine_links_t *links, const bine_grid_t *torus);
void bine_links_free(bine_links_t *links);

void bine_links_route(bine_links_t *links, int from, int to, uint64_t bytes);

/* The bytes on all links together, and on the busiest. */
void bine_links_sum(const bine_links_t *links, double *total, double *busiest);

#endif
