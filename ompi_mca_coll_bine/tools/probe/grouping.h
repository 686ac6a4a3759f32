/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds groups from the times of few pairs. Gaps in the times of a sample give the levels. Each
 * host is then timed against one host of each group that it could be in, the likeliest first.
 */

#ifndef BINE_PROBE_GROUPING_H
#define BINE_PROBE_GROUPING_H

#include "core/plan/topology.h"
#include "tools/probe/timing.h"

typedef struct probe_groups_t {
    int levels; /* 0 if there is no structure */
    /* By level, smallest first, and host: the first host of its group. The caller frees them. */
    int *firsts[BINE_NETWORK_LEVELS];
    double limits[BINE_NETWORK_LEVELS]; /* the seconds that part a level's groups */
    probe_signal_t signal;
    size_t pairs; /* that were timed */
} probe_groups_t;

/* For rank 0 of a communicator that has one rank on each host. Aborts if out of memory. */
probe_groups_t probe_find_groups(MPI_Comm hosts);

#endif
