/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The checks of `bine doctor` that need a job. Each prints one line, which the tool reads. */

#ifndef BINE_COMMON_DOCTOR_H
#define BINE_COMMON_DOCTOR_H

#include "common/discovery/census.h"

#include <stdio.h>

#define BINE_DOCTOR_SAYS(verdict, format, ...)                                                     \
    fprintf(stderr, "[bine] doctor: " verdict " " format "\n", __VA_ARGS__)

typedef struct bine_line_t {
    char text[4096];
} bine_line_t;

/* Writes why the host keeps a function from bine, and the remedy. False if it does not. */
typedef bool bine_obstacle_finder_t(bine_collective_t collective, bine_form_t form,
                                    bine_line_t *obstacle);

/*
 * Every rank calls it. `world` is NULL if bine is switched off. The host can serve the first
 * `forms` forms. `find_in_host` may be NULL. Rank 0 calls `check_host` for the host's own checks.
 */
void bine_doctor_examine(const bine_census_t *world, int forms,
                         bine_obstacle_finder_t *find_in_host,
                         void (*check_host)(const bine_discovery_t *found));

#endif
