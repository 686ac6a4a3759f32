/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A table of algorithms and their figures, best first. */

#ifndef BINE_TOOLS_CLI_RANKING_H
#define BINE_TOOLS_CLI_RANKING_H

#include "core/algorithms/registry.h"

#define BINE_MAX_COLUMNS 6

typedef enum bine_format_t {
    BINE_AS_BYTES,
    BINE_AS_RATIO,
    BINE_AS_COUNT,
    BINE_AS_LEVEL /* negated, so that the outermost comes first */
} bine_format_t;

typedef struct bine_column_t {
    const char *name; /* as in CSV; NULL after the last column */
    bine_format_t format;
} bine_column_t;

typedef struct bine_ranked_t {
    const bine_algorithm_t *algorithm;
    double figures[BINE_MAX_COLUMNS]; /* NAN where there is none */
} bine_ranked_t;

typedef struct bine_ranking_t {
    const bine_column_t *columns;
    int count;
    bine_ranked_t rows[BINE_NUMBER_LIMIT * BINE_LEVELS];
} bine_ranking_t;

/* Sorts by the first column, lowest first, then by the second, and so on. */
void bine_ranking_print(bine_ranking_t *ranking, bool as_csv);

/* Such as "512 B" or "6.00 GiB". */
#define BINE_FIGURE_CAPACITY 32
const char *bine_format_bytes(double bytes, char text[BINE_FIGURE_CAPACITY]);

#endif
