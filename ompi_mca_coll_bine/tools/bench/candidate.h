/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What is timed beside stock Open MPI: a setting of the component's parameters. */

#ifndef BINE_BENCH_CANDIDATE_H
#define BINE_BENCH_CANDIDATE_H

#include "algorithms/registry.h"

typedef struct bench_candidate_t {
    int number; /* BINE_AUTO, BINE_FALLBACK or an algorithm's */
    const char *name;
    size_t segment_bytes;
} bench_candidate_t;

/* Finds auto, fallback or an algorithm of the collective by name. */
bool bench_candidate_find(bine_collective_t collective, const char *name,
                          bench_candidate_t *candidate);

/* Why the candidate cannot serve the call, or NULL if it can. */
const char *bench_candidate_obstacle(const bench_candidate_t *candidate, const bine_call_t *call);

#endif
