/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/probe/grouping.h"

#include "core/plan/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NONE (-1)

/* Several hosts may be sampled, since one that is alone in its group has no near peer. */
#define MOST_SAMPLED_HOSTS 3

/* Noise only ever slows a trip, so a slow pair is timed again before it is believed. */
#define MOST_TIMINGS 3

/* The least ratio between sorted times that marks a level. Two more switches add 20% or more. */
static const double least_gaps[PROBE_SIGNALS] = {[PROBE_LONG] = 2.5, [PROBE_SHORT] = 1.2};

typedef struct pair_t {
    int lower;
    int higher;
    int next; /* the next pair with the same higher host */
    int timings;
    probe_times_t times;
} pair_t;

typedef struct survey_t {
    MPI_Comm comm;
    int hosts;
    pair_t *pairs;
    size_t capacity;
    int *latest; /* by higher host */
    probe_groups_t found;
} survey_t;

static void need_memory(bool has_enough)
{
    if (!has_enough) {
        fputs("bine-probe: out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        abort();
    }
}

static void *allocate(size_t count, size_t item_bytes)
{
    void *memory = calloc(count + 1, item_bytes);
    need_memory(NULL != memory);
    return memory;
}

static void time_again(const survey_t *survey, pair_t *pair)
{
    probe_times_t times = probe_time_pair(survey->comm, pair->lower, pair->higher);
    for (int signal = 0; signal < PROBE_SIGNALS; ++signal) {
        pair->times.seconds[signal] = fmin(pair->times.seconds[signal], times.seconds[signal]);
    }
    pair->timings++;
}

/* Finds a pair, and times it if it is new. The pointer is valid until the next new pair. */
static pair_t *pair_of(survey_t *survey, int one, int other)
{
    int lower = one < other ? one : other;
    int higher = one + other - lower;
    for (int i = survey->latest[higher]; NONE != i; i = survey->pairs[i].next) {
        if (lower == survey->pairs[i].lower) {
            return &survey->pairs[i];
        }
    }
    need_memory(BINE_RESERVE(survey->pairs, survey->capacity, survey->found.pairs + 1));
    pair_t *pair = &survey->pairs[survey->found.pairs];
    *pair = (pair_t){lower, higher, survey->latest[higher], 0, {{INFINITY, INFINITY}}};
    survey->latest[higher] = (int) survey->found.pairs++;
    time_again(survey, pair);
    return pair;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *) left;
    double b = *(const double *) right;
    return (a > b) - (a < b);
}

static void find_limits(survey_t *survey, probe_signal_t signal)
{
    probe_groups_t *found = &survey->found;
    double *times = allocate(found->pairs, sizeof(*times));
    for (size_t i = 0; i < found->pairs; ++i) {
        times[i] = survey->pairs[i].times.seconds[signal];
    }
    qsort(times, found->pairs, sizeof(*times), compare_times);
    found->signal = signal;
    found->levels = 0;
    for (size_t i = 1; i < found->pairs && found->levels < BINE_NETWORK_LEVELS; ++i) {
        if (times[i] >= least_gaps[signal] * times[i - 1]) {
            found->limits[found->levels++] = sqrt(times[i] * times[i - 1]);
        }
    }
    free(times);
}

static bool is_near(survey_t *survey, pair_t *pair, int level)
{
    const probe_groups_t *found = &survey->found;
    while (pair->times.seconds[found->signal] > found->limits[level]
           && pair->timings < MOST_TIMINGS) {
        time_again(survey, pair);
    }
    return pair->times.seconds[found->signal] <= found->limits[level];
}

static void find_lasting_limits(survey_t *survey, probe_signal_t signal)
{
    find_limits(survey, signal);
    for (size_t i = 0; 0 != survey->found.levels && i < survey->found.pairs; ++i) {
        is_near(survey, &survey->pairs[i], 0);
    }
    find_limits(survey, signal);
}

static bool may_share(const probe_groups_t *found, int level, int one, int other)
{
    return level + 1 == found->levels
           || found->firsts[level + 1][one] == found->firsts[level + 1][other];
}

static int find_first(survey_t *survey, int level, int host)
{
    const int *firsts = survey->found.firsts[level];
    for (int turn = 0; 0 != host && turn <= host; ++turn) {
        int first = 0 == turn ? firsts[host - 1] : turn - 1;
        if (firsts[first] == first && may_share(&survey->found, level, first, host)
            && is_near(survey, pair_of(survey, first, host), level)) {
            return first;
        }
    }
    return host;
}

/* Tests the groups against all timed pairs, and against new pairs within each group. */
static bool explains_all_pairs(survey_t *survey)
{
    const probe_groups_t *found = &survey->found;
    for (int level = 0; level < found->levels; ++level) {
        const int *firsts = found->firsts[level];
        int *previous = allocate((size_t) survey->hosts, sizeof(int));
        for (int host = 0; host < survey->hosts; ++host) {
            if (firsts[host] != host) {
                pair_of(survey, previous[firsts[host]], host);
            }
            previous[firsts[host]] = host;
        }
        free(previous);
        for (pair_t *pair = survey->pairs; pair < survey->pairs + found->pairs; ++pair) {
            if (is_near(survey, pair, level) != (firsts[pair->lower] == firsts[pair->higher])) {
                return false;
            }
        }
    }
    return true;
}

static void try_signal(survey_t *survey, probe_signal_t signal)
{
    probe_groups_t *found = &survey->found;
    find_lasting_limits(survey, signal);
    for (int level = found->levels - 1; level >= 0; --level) {
        for (int host = 0; host < survey->hosts; ++host) {
            found->firsts[level][host] = find_first(survey, level, host);
        }
    }
    found->levels = explains_all_pairs(survey) ? found->levels : 0;
}

probe_groups_t probe_find_groups(MPI_Comm hosts)
{
    survey_t survey = {.comm = hosts};
    MPI_Comm_size(hosts, &survey.hosts);
    for (int level = 0; level < BINE_NETWORK_LEVELS; ++level) {
        survey.found.firsts[level] = allocate((size_t) survey.hosts, sizeof(int));
    }
    survey.latest = allocate((size_t) survey.hosts, sizeof(int));
    for (int host = 0; host < survey.hosts; ++host) {
        survey.latest[host] = NONE;
    }
    for (int host = 1; host < survey.hosts; ++host) {
        pair_of(&survey, host - 1, host);
    }
    for (int turn = 0; turn < MOST_SAMPLED_HOSTS && 0 == survey.found.levels; ++turn) {
        int sampled = turn * (survey.hosts - 1) / (MOST_SAMPLED_HOSTS - 1);
        for (int host = 0; host < survey.hosts; ++host) {
            if (host != sampled) {
                pair_of(&survey, sampled, host);
            }
        }
        try_signal(&survey, PROBE_LONG);
    }
    if (0 == survey.found.levels) {
        try_signal(&survey, PROBE_SHORT);
    }
    free(survey.pairs);
    free(survey.latest);
    return survey.found;
}
