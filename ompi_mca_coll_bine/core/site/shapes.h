/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Parses grids such as 8x8x4 and layouts of ranks such as 3+5, from parameters and options. */

#ifndef BINE_CORE_SITE_SHAPES_H
#define BINE_CORE_SITE_SHAPES_H

#include "core/plan/grid.h"
#include "core/site/complaint.h"

/* Reads dimensions such as 8x8x4, as a network that is periodic in all of them. */
bool bine_parse_torus(const char *text, bine_grid_t *grid, bine_complaint_t *complaint);

/*
 * Reads sizes such as 3+5+6+2, or 4x8 for four of 8. Their sum must fit an int. The caller frees
 * *sizes.
 */
bool bine_parse_cluster_sizes(const char *text, int **sizes, int *count,
                              bine_complaint_t *complaint);

/*
 * Finds the cluster of a rank in a layout, which repeats if it is too short:
 *
 *   3+1             blocks of these sizes: 0 0 0 1 2 2 2 3 ...
 *   round-robin:3   0 1 2 0 1 2 ...
 *   0,1,1,0         each rank's cluster: 0 1 1 0 0 1 1 0 ...
 */
bool bine_parse_cluster_of(const char *text, int rank, int *cluster, bine_complaint_t *complaint);

/* Finds a rank's cluster in each of up to `most` layouts, such as 2/4, the smallest first. */
bool bine_parse_clusters_of(const char *text, int rank, int most, int *clusters, int *count,
                            bine_complaint_t *complaint);

/* Reads up to `most` factors, such as 2x4x16, whose product fits an int. */
bool bine_parse_factors(const char *text, int most, int *factors, int *count,
                        bine_complaint_t *complaint);

#endif
