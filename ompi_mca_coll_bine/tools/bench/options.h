/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The command line. */

#ifndef BINE_BENCH_OPTIONS_H
#define BINE_BENCH_OPTIONS_H

#include "core/select/rules.h"
#include "tools/bench/race.h"
#include "tools/bench/sizes.h"

/* The most sizes to tune: each yields at most one rule. */
#define BENCH_MAX_FINDINGS BINE_MAX_RULES

typedef struct bench_words_t {
    char **words;
    size_t count;
} bench_words_t;

typedef struct bench_options_t {
    bench_function_t functions[BENCH_FUNCTION_COUNT]; /* in the order given, each once */
    int function_count;
    unsigned forms; /* a bit for each that --forms names */
    bench_variant_t variant;
    bool names_op;
    bench_words_t algorithms;
    bench_sizes_t sizes;
    bench_sizes_t segment_sizes; /* none: the component's own setting */
    bench_sizes_t radices;       /* likewise */
    bench_budget_t budget;
    bench_words_t counters;
    const char *csv_path;
    const char *tune_path; /* NULL for a benchmark */
    double tune_seconds;
    const char *profile_path; /* to replay, or NULL */
    int passes;
    const char *case_option; /* a given option that conflicts with --replay, or NULL */
} bench_options_t;

typedef enum bench_request_t {
    BENCH_RUN,
    BENCH_ANSWERED, /* --help or --version */
    BENCH_BAD_USAGE,
} bench_request_t;

/* Rank 0 prints the answer or the complaint. The options point into argv. */
bench_request_t bench_options_parse(bench_options_t *options, int argc, char **argv);
/* The value of --tune, or NULL. Says nothing and needs no MPI. */
const char *bench_options_tune_path(int argc, char **argv);

void bench_options_free(bench_options_t *options);

#endif
