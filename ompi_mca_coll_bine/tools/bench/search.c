/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * At each size there is a heat of the algorithms, a heat of the best few with each segment size,
 * and a final against `auto`. The final takes fresh samples, because the best of many was partly
 * lucky. The time that is left goes into the gaps between the sizes.
 */

#include "tools/bench/search.h"

#include "tools/bench/allocation.h"
#include "tools/bench/heat.h"
#include "tools/bench/job.h"
#include "tools/bench/lineup.h"
#include "tools/bench/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RACES_PER_SIZE 3
/* The share of the time for the sizes that were asked for. Long calls may overrun it. */
#define FIRST_PASS_SHARE 0.3
/* In one node, times move with where each job's cores lie, so a rule must gain more. */
#define LEAST_SPEEDUP_IN_ONE_NODE 1.08

#define MOST_SEGMENTS 256
/*
 * The gap between two sizes is split until they differ by a factor of 2, or by this root of 2 if
 * they have different winners.
 */
#define BOUNDARY_ROOT 8

typedef struct search_t {
    const bench_options_t *options;
    bench_findings_t *findings;
    double race_seconds;
    double deadline;
    bool has_failed;
} search_t;

/*
 * The fallback never races: a rule would also give it the datatypes and counts that it fails on.
 * Arrival-aware algorithms never race either, as their bits change from run to run.
 */
static bool is_worth_racing(const bench_candidate_t *candidate, const bench_workload_t *workload)
{
    const bine_call_t *call = &workload->call;
    const bine_algorithm_t *algorithm =
        bine_algorithm_by_number(call->collective, candidate->number);
    return NULL != algorithm && 0 == (algorithm->tags & BINE_TAG_ARRIVAL)
           && candidate->radix < 2 * call->size
           && NULL == bench_allocation_obstacle(candidate, workload);
}

static bool is_in_one_node(const bench_workload_t *workload)
{
    return 1 == bench_allocation_team_nodes(workload->variant.teams, 0);
}

static bool takes_segments(const bench_candidate_t *candidate, const bench_workload_t *workload)
{
    bine_collective_t collective = workload->call.collective;
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(collective, candidate->number);
    if (NULL == algorithm) {
        /* In one node or with edges, a segment size is not tried for `auto`. */
        return !is_in_one_node(workload) && !bine_collective_has_edges(collective);
    }
    return 0 == (algorithm->constraints & BINE_NEEDS_SHARED_MEMORY);
}

static void add_segment_sizes(bench_field_t *field, const bench_sizes_t *sizes,
                              const bench_workload_t *workload)
{
    size_t bytes = workload->bytes;
    for (size_t i = 0, count = field->count; i < count && bytes > sizes->bytes[0]; ++i) {
        bench_candidate_t candidate = field->members[i];
        /* Up to the first size that leaves the vector whole. */
        for (size_t size = 0; size < sizes->count && candidate.segment_bytes < bytes; ++size) {
            candidate.segment_bytes = sizes->bytes[size];
            if (takes_segments(&candidate, workload)
                && candidate.segment_bytes >= bytes / MOST_SEGMENTS) {
                bench_field_add(field, candidate);
            }
        }
    }
}

/* The winner at a neighbouring size stays unless clearly beaten, which makes for fewer rules. */
static void hold_final(bench_track_t *track, bench_field_t *finalists, bench_candidate_t challenger,
                       bench_finding_t *finding)
{
    bench_field_add(finalists, challenger);
    if (1 == finalists->count) {
        return;
    }
    bench_lead_t *leads = bench_resize(NULL, finalists->count, sizeof(*leads));
    bench_final(track, finalists, leads);
    double least = is_in_one_node(track->workload) ? LEAST_SPEEDUP_IN_ONE_NODE : 1;
    for (size_t i = 1; i < finalists->count && BENCH_TRACK_OPEN == track->state; ++i) {
        if (leads[i].beats_noise && leads[i].speedup > least
            && leads[i].speedup > finding->speedup * (1 + BINE_LEAST_GAIN)) {
            finding->winner = finalists->members[i];
            finding->speedup = leads[i].speedup;
        }
    }
    free(leads);
}

static bench_field_t eligible(const bench_field_t *field, const bench_workload_t *workload)
{
    bench_field_t entered = {0};
    bench_field_add(&entered, bench_auto);
    for (size_t i = 0; i < field->count; ++i) {
        const bench_candidate_t *candidate = &field->members[i];
        if (BINE_AUTO == candidate->number || is_worth_racing(candidate, workload)) {
            bench_field_add(&entered, *candidate);
        }
    }
    return entered;
}

static bench_track_state_t race(const search_t *search, bench_workload_t *workload,
                                const bench_field_t *entrants, const bench_field_t *neighbours,
                                bench_finding_t *finding)
{
    bench_field_t field = eligible(entrants, workload);
    bench_field_t finalists = eligible(neighbours, workload);
    bench_track_t track = bench_track_open(workload, search->race_seconds, search->deadline);

    finding->auto_seconds = track.call_seconds;

    bench_heat(&track, &field, BENCH_SHORTLIST);
    finding->shortlist_count = field.count;
    memcpy(finding->shortlist, field.members, field.count * sizeof(*field.members));

    add_segment_sizes(&field, &search->options->segment_sizes, workload);
    if (field.count > finding->shortlist_count) {
        bench_heat(&track, &field, 1);
    }
    hold_final(&track, &finalists, field.members[0], finding);
    free(field.members);
    free(finalists.members);
    return track.state;
}

/* Inserts a finding at `index`. Returns false if the search is over. */
static bool measure(search_t *search, size_t index, size_t bytes, const bench_field_t *entrants)
{
    bench_findings_t *findings = search->findings;
    bench_workload_t workload;
    if (!bench_workload_create(&workload, findings->function, &findings->variant, bytes)) {
        search->has_failed = true;
        return false;
    }
    if (0 == bench_rank()) {
        bench_progress_show(findings->count, 0, findings->function, bytes);
    }
    bench_field_t neighbours = {0};
    for (size_t i = 0 == index ? 0 : index - 1; i <= index && i < findings->count; ++i) {
        bench_field_add(&neighbours, findings->at[i].winner);
    }
    bench_finding_t finding = {.bytes = bytes, .winner = bench_auto, .speedup = 1};
    bench_track_state_t state = race(search, &workload, entrants, &neighbours, &finding);
    bench_progress_clear();
    free(neighbours.members);
    bench_workload_destroy(&workload);

    search->has_failed = BENCH_TRACK_WRONG_RESULT == state;
    if (BENCH_TRACK_OPEN != state) {
        return false;
    }
    memmove(&findings->at[index + 1], &findings->at[index],
            (findings->count++ - index) * sizeof(finding));
    findings->at[index] = finding;
    return true;
}

static size_t middle_before(const bench_findings_t *findings, size_t index)
{
    double product = (double) findings->at[index - 1].bytes * (double) findings->at[index].bytes;
    return bench_workload_bytes(findings->function.collective, &findings->variant,
                                (size_t) sqrt(product));
}

/* The index of the finding after the gap that most needs another size, or 0. */
static size_t widest_gap(const bench_findings_t *findings)
{
    size_t widest = 0;
    double widest_width = 1.01;
    for (size_t index = 1; index < findings->count; ++index) {
        const bench_finding_t *left = &findings->at[index - 1];
        const bench_finding_t *right = &findings->at[index];
        double width =
            log2((double) right->bytes / (double) left->bytes)
            * (bench_candidate_equals(&left->winner, &right->winner) ? 1 : BOUNDARY_ROOT);
        if (width > widest_width && middle_before(findings, index) > left->bytes) {
            widest = index;
            widest_width = width;
        }
    }
    return widest;
}

static void refine(search_t *search)
{
    bench_findings_t *findings = search->findings;
    bool going = true;
    while (going && findings->count < BENCH_MAX_FINDINGS) {
        size_t index = widest_gap(findings);
        if (0 == index) {
            return;
        }
        bench_field_t entrants = {0};
        for (size_t side = index - 1; side <= index; ++side) {
            for (size_t i = 0; i < findings->at[side].shortlist_count; ++i) {
                bench_field_add(&entrants, findings->at[side].shortlist[i]);
            }
        }
        going = measure(search, index, middle_before(findings, index), &entrants);
        free(entrants.members);
    }
}

bool bench_search(const bench_options_t *options, bench_function_t function, double seconds,
                  bench_findings_t *findings)
{
    size_t own_choice = 0;
    bench_options_t unsegmented = *options;
    unsegmented.segment_sizes = (bench_sizes_t){&own_choice, 1};
    bench_lineup_t lineup = bench_lineup_create(&unsegmented, function.collective);

    *findings =
        (bench_findings_t){.function = function,
                           .variant = bench_variant_for(options->variant, function.collective),
                           .is_complete = true};
    while (lineup.sizes.count > 0
           && NULL
                  != bench_workload_obstacle(function, &findings->variant,
                                             lineup.sizes.bytes[lineup.sizes.count - 1])) {
        --lineup.sizes.count;
    }
    search_t search = {.options = options,
                       .findings = findings,
                       .race_seconds = FIRST_PASS_SHARE * seconds / RACES_PER_SIZE
                                       / fmax((double) lineup.sizes.count, 1),
                       .deadline = bench_shared_now() + seconds};
    for (size_t i = 0; i < lineup.sizes.count && findings->is_complete; ++i) {
        findings->is_complete = measure(&search, i, lineup.sizes.bytes[i], &lineup.field);
    }
    /* A rule without bytes has no boundaries. */
    if (findings->is_complete && !bine_collective_has_edges(function.collective)) {
        refine(&search);
    }
    bench_lineup_destroy(&lineup);
    return !search.has_failed;
}
