/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The two comparisons of --tune: a heat drops slow candidates, and a final tests against `auto`. */

#ifndef BINE_BENCH_HEAT_H
#define BINE_BENCH_HEAT_H

#include "core/select/race.h"
#include "tools/bench/candidate.h"
#include "tools/bench/workload.h"

typedef enum bench_track_state_t {
    BENCH_TRACK_OPEN,
    BENCH_TRACK_OUT_OF_TIME,
    BENCH_TRACK_WRONG_RESULT,
} bench_track_state_t;

/* The state that the races at one size share. They do nothing once it is no longer open. */
typedef struct bench_track_t {
    bench_workload_t *workload;
    double seconds;  /* for each race, once it has had its fewest rounds */
    double deadline; /* no batch starts after this */
    bench_track_state_t state;
    int calls;           /* in a batch */
    double call_seconds; /* of `auto`, from one batch */
    double now;
} bench_track_t;

typedef struct bench_lead_t {
    double speedup; /* over the first finalist */
    bool beats_noise;
} bench_lead_t;

/* All of these are collective, and have the same outcome on all ranks. */
double bench_shared_now(void);

bench_track_t bench_track_open(bench_workload_t *workload, double seconds, double deadline);

/* Sorts the field, fastest first, and keeps at most `keep` of it. */
void bench_heat(bench_track_t *track, bench_field_t *field, size_t keep);

/* Fills in a lead for each finalist, if the track stays open. */
void bench_final(bench_track_t *track, const bench_field_t *finalists, bench_lead_t *leads);

#endif
