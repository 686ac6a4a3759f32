/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What is timed beside stock Open MPI: a setting of the component's parameters. */

#ifndef BINE_BENCH_CANDIDATE_H
#define BINE_BENCH_CANDIDATE_H

#include "core/algorithms/registry.h"

typedef struct bench_candidate_t {
    int number; /* BINE_AUTO, BINE_FALLBACK or an algorithm's */
    const char *name;
    size_t segment_bytes;
    int radix;
} bench_candidate_t;

/* A set of candidates, in the order in which they were added. The owner frees the members. */
typedef struct bench_field_t {
    bench_candidate_t *members;
    size_t count;
} bench_field_t;

typedef struct bench_label_t {
    char text[96];
} bench_label_t;

extern const bench_candidate_t bench_auto;

/* Finds auto, fallback or an algorithm of the collective by name or number. */
bool bench_candidate_find(bine_collective_t collective, const char *name,
                          bench_candidate_t *candidate);

bool bench_candidate_equals(const bench_candidate_t *a, const bench_candidate_t *b);

/* The name, and the segment size and radix if it was given them: knomial/64k/r8. */
bench_label_t bench_candidate_label(const bench_candidate_t *candidate);

void bench_field_add(bench_field_t *field, bench_candidate_t candidate);

#endif
