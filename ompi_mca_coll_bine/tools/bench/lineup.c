/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/lineup.h"

#include "tools/bench/job.h"
#include "tools/bench/sides.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool means_all(const char *name)
{
    return 0 == strcasecmp(name, "all");
}

/* Whether one of the first `count` chosen collectives has the name. */
static bool is_offered(const bench_options_t *options, int count, const char *name)
{
    for (int i = 0; i < count; ++i) {
        bench_candidate_t candidate;
        if (bench_candidate_find(options->collectives[i], name, &candidate)) {
            return true;
        }
    }
    return false;
}

static bool refuse_name(const bench_options_t *options, const char *name)
{
    char valid[3072] = "all, auto, fallback";
    for (int i = 0; i < options->collective_count; ++i) {
        const bine_algorithm_t *algorithm = NULL;
        while (NULL != (algorithm = bine_algorithm_next(options->collectives[i], algorithm))) {
            if (!is_offered(options, i, algorithm->name)) {
                size_t used = strlen(valid);
                snprintf(valid + used, sizeof(valid) - used, ", %s", algorithm->name);
            }
        }
    }
    return bench_complain("no chosen collective has the algorithm '%s'. Valid names: %s", name,
                          valid);
}

bool bench_lineup_check_names(const bench_options_t *options)
{
    for (size_t i = 0; i < options->algorithms.count; ++i) {
        const char *name = options->algorithms.words[i];
        if (!means_all(name) && !is_offered(options, options->collective_count, name)) {
            return refuse_name(options, name);
        }
    }
    return true;
}

static void add_candidate(bench_lineup_t *lineup, bench_candidate_t candidate, size_t segment_bytes)
{
    bool has_segments = BINE_FALLBACK != candidate.number && BINE_BARRIER != lineup->collective;
    candidate.segment_bytes = has_segments ? segment_bytes : 0;
    for (size_t i = 0; i < lineup->candidate_count; ++i) {
        if (lineup->candidates[i].number == candidate.number
            && lineup->candidates[i].segment_bytes == candidate.segment_bytes) {
            return;
        }
    }
    lineup->candidates =
        bench_resize(lineup->candidates, lineup->candidate_count + 1, sizeof(candidate));
    lineup->candidates[lineup->candidate_count++] = candidate;
}

static void add_name(bench_lineup_t *lineup, const char *name, const bench_sizes_t *segment_sizes)
{
    bench_candidate_t candidate;
    if (!bench_candidate_find(lineup->collective, name, &candidate)) {
        return;
    }
    if (0 == segment_sizes->count) {
        add_candidate(lineup, candidate, bench_sides_initial_segment(lineup->collective));
    }
    for (size_t i = 0; i < segment_sizes->count; ++i) {
        add_candidate(lineup, candidate, segment_sizes->bytes[i]);
    }
}

static void add_all_names(bench_lineup_t *lineup, const bench_sizes_t *segment_sizes)
{
    const bine_algorithm_t *algorithm = NULL;
    add_name(lineup, "auto", segment_sizes);
    while (NULL != (algorithm = bine_algorithm_next(lineup->collective, algorithm))) {
        add_name(lineup, algorithm->name, segment_sizes);
    }
}

bench_lineup_t bench_lineup_create(const bench_options_t *options, bine_collective_t collective)
{
    bench_lineup_t lineup = {.collective = collective};
    for (size_t i = 0; i < options->algorithms.count; ++i) {
        const char *name = options->algorithms.words[i];
        if (means_all(name)) {
            add_all_names(&lineup, &options->segment_sizes);
        } else {
            add_name(&lineup, name, &options->segment_sizes);
        }
    }
    for (size_t i = 0; i < options->sizes.count && lineup.candidate_count > 0; ++i) {
        bench_sizes_add(&lineup.sizes, bench_workload_bytes(collective, options->sizes.bytes[i]));
    }
    return lineup;
}

void bench_lineup_destroy(bench_lineup_t *lineup)
{
    free(lineup->candidates);
    free(lineup->sizes.bytes);
}
