/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a simulation runs, as simulate.py spells it on the runner's command line. */

#ifndef BINE_TESTS_SIM_JOB_H
#define BINE_TESTS_SIM_JOB_H

#include "core/algorithms/registry.h"

typedef struct job_t {
    bine_call_t call; /* without rank and count */
    bine_grid_t grid;
    const bine_algorithm_t *algorithm; /* NULL for SMPI's own collective, and for `auto` */
    bool is_auto;
    char **sizes;
    int size_count;
} job_t;

/*
 * Reads COLLECTIVE ALGORITHM SEGMENT_BYTES LEVELS TORUS BYTES... LEVELS has the ranks in each node,
 * group and larger group, like 2/4+8/12, and TORUS like 2x4, or "none". Returns what is wrong, or
 * NULL.
 */
const char *job_parse(job_t *job, int ranks, int argc, char **argv);

/* A rank's call for one of the sizes, which is rounded up to whole blocks of whole units. */
bine_call_t job_call(const job_t *job, int rank, int size_index);

#endif
