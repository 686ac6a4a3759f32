/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/search.h"

#include "core/select/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEATS 4

/* For each heat: how many may run in it, and how many calls each of them serves. */
static const int most_runners[HEATS + 1] = {BINE_MOST_CANDIDATES, 5, 3, 2, 1};
static const int calls_in_a_row[HEATS] = {3, 5, 8, 12};

/* Times are capped at this multiple of the heat's median, so that an outlier cannot decide. */
#define HICCUP 3

int bine_search_heat_length(const bine_search_t *search)
{
    return search->runner_count * calls_in_a_row[search->heats];
}

const bine_candidate_t *bine_search_runner(const bine_search_t *search, int index)
{
    return &search->runners[index / calls_in_a_row[search->heats]].candidate;
}

static bool is_holder(const bine_search_t *search, const bine_runner_t *runner)
{
    return bine_candidates_equal(&runner->candidate, &search->best);
}

static bool line_up(bine_search_t *search, const bine_candidate_t *candidates, int count)
{
    search->heats = 0;
    search->runners[0] = (bine_runner_t){.candidate = search->best};
    search->runner_count = 1;
    for (int i = 0; i < count && search->runner_count < BINE_MOST_CANDIDATES; ++i) {
        if (!bine_candidates_equal(&candidates[i], &search->best)) {
            search->runners[search->runner_count++] = (bine_runner_t){.candidate = candidates[i]};
        }
    }
    return search->runner_count > 1;
}

/* Starts the race among segment sizes: the default's with `keeps_order`, else the winner's. */
static bool line_up_segments(bine_search_t *search, bool keeps_order)
{
    bine_candidate_t candidates[BINE_MOST_CANDIDATES];
    search->is_at_segments = true;
    bine_candidate_t base = keeps_order ? (bine_candidate_t){0} : search->best;
    return line_up(search, candidates, bine_segment_candidates(&search->call, base, candidates));
}

bool bine_search_begin(bine_search_t *search, const bine_call_t *call, bine_candidate_t holder,
                       double holder_gain, bool keeps_order)
{
    bine_candidate_t candidates[BINE_MOST_CANDIDATES];
    *search = (bine_search_t){.call = *call, .best = holder, .gain = holder_gain};
    return (!keeps_order
            && line_up(search, candidates, bine_algorithm_candidates(call, candidates)))
           || line_up_segments(search, keeps_order);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *) a > *(const double *) b)
           - (*(const double *) a < *(const double *) b);
}

static double longest_sample(const double *times, int count)
{
    double sorted[BINE_LONGEST_HEAT];
    memcpy(sorted, times, (size_t) count * sizeof(double));
    qsort(sorted, (size_t) count, sizeof(double), compare_times);
    return HICCUP * sorted[count / 2];
}

/* Takes the mean, since calls in a loop overlap: one may seem short, and the next then long. */
static void add_samples(bine_runner_t *runner, const double *times, int count, double longest)
{
    for (int i = 1; i < count; ++i) {
        double time = fmin(times[i], longest);
        runner->samples++;
        runner->sum += time;
        runner->sum_of_squares += time * time;
    }
    runner->time = runner->sum / runner->samples;
}

/* The standard error of the ratio of two runners' times. */
static double noise_of(const bine_search_t *search)
{
    double variance = 0;
    int samples = search->runners[0].samples;
    for (const bine_runner_t *runner = search->runners;
         runner < search->runners + search->runner_count; ++runner) {
        variance +=
            (runner->sum_of_squares / (runner->time * runner->time) - samples) / (samples - 1);
    }
    return sqrt(fmax(2 * variance / search->runner_count / samples, 0));
}

/* The holder's time is discounted, so that noise does not replace it. */
static double score_of(const bine_search_t *search, const bine_runner_t *runner, double noise)
{
    return is_holder(search, runner) ? runner->time / (1 + fmax(BINE_LEAST_GAIN, noise))
                                     : runner->time;
}

static void sort_runners(bine_search_t *search, double noise)
{
    bine_runner_t *runners = search->runners;
    for (int i = 1; i < search->runner_count; ++i) {
        for (int j = i;
             j > 0
             && score_of(search, &runners[j], noise) < score_of(search, &runners[j - 1], noise);
             --j) {
            bine_runner_t faster = runners[j];
            runners[j] = runners[j - 1];
            runners[j - 1] = faster;
        }
    }
}

static void thin_out(bine_search_t *search, double noise)
{
    int kept = 1;
    for (int i = 1; i < search->runner_count; ++i) {
        const bine_runner_t *runner = &search->runners[i];
        double lag = score_of(search, runner, 0) / score_of(search, &search->runners[0], 0);
        bool has_lost =
            lag > 1 + 2 * noise || (search->heats > 1 && bine_race_drops(lag, search->heats));
        bool has_room = kept < most_runners[search->heats];
        /* The holder always survives the first heat, so that one slow spell cannot replace it. */
        if (1 == search->heats && is_holder(search, runner)) {
            search->runners[has_room ? kept++ : kept - 1] = *runner;
        } else if (has_room && !has_lost) {
            search->runners[kept++] = *runner;
        }
    }
    search->runner_count = kept;
}

bool bine_search_judge(bine_search_t *search, const double *times)
{
    int length = bine_search_heat_length(search);
    int calls = calls_in_a_row[search->heats++];
    double longest = longest_sample(times, length);
    for (int i = 0; i < search->runner_count; ++i) {
        bine_runner_t *runner = &search->runners[i];
        add_samples(runner, times + (ptrdiff_t) i * calls, calls, longest);
        if (bine_candidate_is_default(&runner->candidate)) {
            search->default_time = runner->time;
        }
        search->best_time = is_holder(search, runner) ? runner->time : search->best_time;
    }
    for (int i = 0; i < length; ++i) {
        search->total_time += times[i];
    }
    search->total_calls += length;
    double noise = noise_of(search);
    sort_runners(search, noise);
    thin_out(search, noise);
    if (search->runner_count > 1) {
        return true;
    }
    /* If the default was not in this race, its time is estimated from the holder's gain. */
    double reference =
        0 != search->default_time ? search->default_time : search->gain * search->best_time;
    search->best = search->runners[0].candidate;
    search->best_time = search->runners[0].time;
    search->gain = reference / search->best_time;
    search->default_time = 0;
    return !search->is_at_segments && line_up_segments(search, false);
}
