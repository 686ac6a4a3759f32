/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/tuner.h"

#include "core/compose/thresholds.h"
#include "core/site/fingerprint.h"

#include <math.h>
#include <stdlib.h>

/* Calls below 2^11 bytes form one size class. Each further class spans a factor of two. */
#define SHORT_CLASS_BITS 11
#define TYPICAL_SHORT_BYTES 256

/* Between searches, a call is timed only after so many others, and after so much time in them. */
#define CALLS_PER_SAMPLE 32
#define NANOSECONDS_PER_SAMPLE 250000

/* A series is searched only if it has had this many calls, and this share of the run's time. */
#define FEWEST_CALLS 4
#define HOT_SHARE 0.01

/* The shares of the time that searches and idle agreements may cost in the long run. */
#define SEARCH_SHARE 0.015
#define AGREEMENT_SHARE 0.003

#define FEWEST_CALLS_BETWEEN_SEARCHES 1024
#define LONGEST_INTERVAL 4096

/* A search is given up after so many agreements without a call of its series. */
#define PATIENCE 3

/* Pauses between calls count only while they are at most this many times as long as the calls. */
#define LONGEST_PAUSES 4

#define KEY_BITS 16

/* The words of an agreement. The maxima of a word and its complement show if all ranks agree. */
enum {
    DIGEST,
    DIGEST_COMPLEMENT,
    NOMINATION,
    ELAPSED,
    COST_COMPLEMENT,
    FIRST_TIME
};

typedef struct timing_t {
    uint64_t start; /* measured from heat_origin */
    uint64_t end;
    uint64_t bytes;
} timing_t;

struct bine_tuner_t {
    bine_call_t shape;
    bool is_restless;
    bine_series_t *series[BINE_COLLECTIVE_COUNT];
    uint64_t switches;
    uint64_t proposed_at;
    uint64_t agreed_at;
    uint64_t interval; /* the synchronising calls from that agreement to the next */

    bine_series_t *searched; /* or NULL */
    bine_search_t search;
    uint64_t heat_start;  /* the calls of that series before the heat */
    uint64_t heat_origin; /* the end of the agreement: a common zero for the ranks' clocks */
    int idle_agreements;
    timing_t timings[BINE_LONGEST_HEAT];
};

/* A series is named by its size class, two properties of its op, and its collective. */

static uint32_t key_of(const bine_call_t *call, bool keeps_order)
{
    /* With edges, each rank has a size of its own. */
    uint64_t multiple =
        bine_collective_has_edges(call->collective) ? 0 : bine_call_bytes(call) >> SHORT_CLASS_BITS;
    uint32_t size_class = 0 == multiple ? 0 : 64 - (uint32_t) __builtin_clzll(multiple);
    return size_class << 7 | (uint32_t) keeps_order << 6 | (uint32_t) call->commutative << 5
           | call->collective;
}

static bine_finding_t describe(const bine_tuner_t *tuner, const bine_series_t *series)
{
    uint32_t size_class = series->key >> 7;
    size_t end = (size_t) 1 << (SHORT_CLASS_BITS + size_class);
    bine_finding_t finding = {.call = tuner->shape,
                              .least_bytes = 0 == size_class ? 0 : end / 2,
                              .most_bytes = end - 1,
                              .keeps_order = 0 != (series->key >> 6 & 1),
                              .winner = series->holder,
                              .gain = series->gain};
    bine_call_t *call = &finding.call;
    call->collective = (bine_collective_t) (series->key & 31);
    call->commutative = 0 != (series->key >> 5 & 1);
    call->unit_bytes = BINE_BARRIER != call->collective;
    size_t blocks = bine_collective_has_blocks(call->collective) ? (size_t) call->size : 1;
    call->count = bine_max_size((0 == size_class ? TYPICAL_SHORT_BYTES : end / 4 * 3) / blocks, 1);
    return finding;
}

bine_tuner_t *bine_tuner_create(const bine_call_t *shape, uint64_t now, bool is_restless)
{
    bine_tuner_t *tuner = calloc(1, sizeof(*tuner));
    if (NULL == tuner) {
        return NULL;
    }
    tuner->shape = (bine_call_t){.rank = shape->rank,
                                 .size = shape->size,
                                 .model = shape->model,
                                 .topology = shape->topology,
                                 .grid = shape->grid};
    tuner->is_restless = is_restless;
    tuner->proposed_at = tuner->agreed_at = now;
    tuner->interval = BINE_FIRST_INTERVAL;
    return tuner;
}

void bine_tuner_free(bine_tuner_t *tuner)
{
    for (int i = 0; NULL != tuner && i < BINE_COLLECTIVE_COUNT; ++i) {
        while (NULL != tuner->series[i]) {
            bine_series_t *series = tuner->series[i];
            tuner->series[i] = series->next;
            free(series);
        }
    }
    free(tuner);
}

static bine_series_t *find_key(const bine_tuner_t *tuner, uint32_t key)
{
    bine_series_t *series = tuner->series[key & 31];
    while (NULL != series && series->key != key) {
        series = series->next;
    }
    return series;
}

/* All series, one after the other: the first after NULL, and NULL after the last. */
static bine_series_t *next_series(const bine_tuner_t *tuner, const bine_series_t *previous)
{
    bine_series_t *series = NULL == previous ? NULL : previous->next;
    for (uint32_t i = NULL == previous ? 0 : (previous->key & 31) + 1;
         NULL == series && i < BINE_COLLECTIVE_COUNT; ++i) {
        series = tuner->series[i];
    }
    return series;
}

static void switch_at_random(const bine_tuner_t *tuner, bine_series_t *series)
{
    bine_finding_t kind = describe(tuner, series);
    bine_candidate_t list[BINE_MOST_CANDIDATES] = {{0}};
    uint64_t dice =
        bine_fingerprint_add(bine_fingerprint_add(1, series->key), tuner->switches) >> 8;
    int count = kind.keeps_order ? 1 : bine_algorithm_candidates(&kind.call, list);
    count = bine_segment_candidates(&kind.call, list[dice % (uint64_t) count], list);
    series->holder = list[(dice >> 16) % (uint64_t) count];
}

bine_series_t *bine_tuner_find(const bine_tuner_t *tuner, const bine_call_t *call, bool keeps_order)
{
    return find_key(tuner, key_of(call, keeps_order));
}

bine_series_t *bine_tuner_find_or_add(bine_tuner_t *tuner, const bine_call_t *call,
                                      bool keeps_order)
{
    uint32_t key = key_of(call, keeps_order);
    bine_series_t *series = find_key(tuner, key);
    if (NULL == series && NULL != (series = malloc(sizeof(*series)))) {
        /* A series' first call compiles a program, so it is not timed. */
        *series = (bine_series_t){.count.next_due = 2,
                                  .gain = 1,
                                  .key = key,
                                  .searched_at = tuner->agreed_at,
                                  .next = tuner->series[call->collective]};
        tuner->series[call->collective] = series;
        if (tuner->is_restless) {
            switch_at_random(tuner, series);
        }
    }
    return series;
}

/* The index of a series' latest call in the current heat, or -1. */
static int index_in_heat(const bine_tuner_t *tuner, const bine_series_t *series)
{
    uint64_t index = series->count.calls - 1 - tuner->heat_start;
    return series == tuner->searched && index < (uint64_t) bine_search_heat_length(&tuner->search)
               ? (int) index
               : -1;
}

bine_candidate_t bine_tuner_next(const bine_tuner_t *tuner, bine_series_t *series)
{
    series->count.calls++;
    int index = index_in_heat(tuner, series);
    return index < 0 ? series->holder : *bine_search_runner(&tuner->search, index);
}

void bine_tuner_record(bine_tuner_t *tuner, bine_series_t *series, size_t bytes, uint64_t start,
                       uint64_t end)
{
    series->spent += (double) (end - start) * (double) (series->count.calls - series->last_timed);
    series->last_timed = series->count.calls;
    int index = index_in_heat(tuner, series);
    if (index >= 0) {
        tuner->timings[index] =
            (timing_t){start - tuner->heat_origin, end - tuner->heat_origin, bytes};
    } else {
        uint64_t gap = bine_max_size(CALLS_PER_SAMPLE, NANOSECONDS_PER_SAMPLE / (end - start + 1));
        series->count.next_due = series->count.calls + bine_min_size(series->count.calls, gap);
    }
}

static bool is_hot(const bine_series_t *series, uint64_t now)
{
    return series->count.calls >= FEWEST_CALLS && series->count.calls != series->agreed_calls
           && series->spent >= fmax(series->rest, HOT_SHARE * (double) (now - series->searched_at));
}

int bine_tuner_propose(bine_tuner_t *tuner, uint64_t requests, uint64_t now, uint64_t *words)
{
    for (int i = 0; i < FIRST_TIME; ++i) {
        words[i] = NULL == tuner ? UINT64_MAX : 0;
    }
    if (NULL == tuner) {
        return FIRST_TIME;
    }
    words[DIGEST] = requests;
    for (const bine_series_t *series = NULL; NULL != (series = next_series(tuner, series));) {
        words[DIGEST] +=
            bine_fingerprint_add(bine_fingerprint_add(1, series->key), series->count.calls);
        if (is_hot(series, now)) {
            uint64_t nomination =
                (uint64_t) fmin(series->spent / 16, 0x1p47) << KEY_BITS | series->key;
            words[NOMINATION] = nomination > words[NOMINATION] ? nomination : words[NOMINATION];
        }
    }
    words[DIGEST_COMPLEMENT] = ~words[DIGEST];
    words[ELAPSED] = now - tuner->agreed_at;
    words[COST_COMPLEMENT] = ~(tuner->agreed_at - tuner->proposed_at);
    tuner->proposed_at = now;

    uint64_t *word = words + FIRST_TIME;
    for (int i = 0; NULL != tuner->searched && i < bine_search_heat_length(&tuner->search); ++i) {
        *word++ = tuner->timings[i].start;
        *word++ = tuner->timings[i].end;
        *word++ = tuner->timings[i].bytes;
    }
    return (int) (word - words);
}

static void begin_heat(bine_tuner_t *tuner)
{
    tuner->heat_start = tuner->searched->count.calls;
    tuner->heat_origin = tuner->agreed_at;
    tuner->searched->count.next_due = 0;
    tuner->idle_agreements = 0;
}

/*
 * A call is timed from the last rank's start to the last rank's end, so waiting for late ranks does
 * not count. But an algorithm can itself make ranks late for the next call. So the pause before a
 * call counts too, less the shortest pause, unless pauses are so long that they would only be
 * noise.
 */
static bool judge_heat(bine_tuner_t *tuner, const timing_t *latest)
{
    int length = bine_search_heat_length(&tuner->search);
    double times[BINE_LONGEST_HEAT];
    double pauses[BINE_LONGEST_HEAT];
    double shortest_pause = INFINITY;
    double surplus = 0;
    for (int i = 0; i < length; ++i) {
        times[i] = fmax((double) (latest[i].end - latest[i].start), 1);
        pauses[i] = 0 == i ? 0 : (double) (latest[i].start - latest[i - 1].end);
        shortest_pause = 0 == i ? INFINITY : fmin(shortest_pause, pauses[i]);
        surplus += pauses[i] - LONGEST_PAUSES * times[i];
    }
    const bine_call_t *typical = &tuner->search.call;
    double round = (double) bine_network_prices(typical).round;
    for (int i = 0; i < length; ++i) {
        times[i] += surplus > 0 ? 0 : fmax(pauses[i] - shortest_pause, 0);
        /* Calls of one class may differ in length. */
        times[i] *=
            (round + (double) bine_call_bytes(typical)) / (round + (double) latest[i].bytes);
    }
    return bine_search_judge(&tuner->search, times);
}

static void end_search(bine_tuner_t *tuner, double agreement_cost)
{
    bine_series_t *series = tuner->searched;
    const bine_search_t *search = &tuner->search;
    double lost = search->total_time - search->total_calls * search->best_time + 8 * agreement_cost;
    /* The wait is measured in time, not calls, so a network that slows down is searched sooner. */
    series->rest = fmax(lost / SEARCH_SHARE, FEWEST_CALLS_BETWEEN_SEARCHES * search->best_time);
    series->spent = 0;
    series->searched_at = tuner->agreed_at;
    tuner->searched = NULL;
}

static void go_on_searching(bine_tuner_t *tuner, const uint64_t *words, bine_finding_t *finding)
{
    bine_series_t *series = tuner->searched;
    const bine_search_t *search = &tuner->search;
    bool goes_on = true;
    if (series->count.calls >= tuner->heat_start + (uint64_t) bine_search_heat_length(search)) {
        goes_on = judge_heat(tuner, (const timing_t *) (words + FIRST_TIME));
        tuner->switches += !bine_candidates_equal(&series->holder, &search->best);
        series->holder = search->best;
        series->gain = search->gain;
        if (0 == search->heats || !goes_on) {
            *finding = describe(tuner, series);
        }
        begin_heat(tuner);
    } else if (series->count.calls == series->agreed_calls) {
        goes_on = ++tuner->idle_agreements < PATIENCE;
    }
    if (!goes_on) {
        end_search(tuner, (double) ~words[COST_COMPLEMENT]);
    }
}

static void begin_search(bine_tuner_t *tuner, bine_series_t *series)
{
    bine_finding_t kind = describe(tuner, series);
    if (bine_search_begin(&tuner->search, &kind.call, series->holder, series->gain,
                          kind.keeps_order)) {
        tuner->searched = series;
        begin_heat(tuner);
    } else {
        series->rest = INFINITY;
    }
}

/*
 * The synchronising calls until the next agreement. In a search, enough to finish the heat.
 * Otherwise, enough to keep the cost of agreements to AGREEMENT_SHARE.
 */
static double next_interval(const bine_tuner_t *tuner, const uint64_t *words)
{
    const bine_series_t *series = tuner->searched;
    double last = (double) tuner->interval;
    if (NULL == series) {
        double wanted = last * (double) ~words[COST_COMPLEMENT] / AGREEMENT_SHARE
                        / ((double) words[ELAPSED] + 1);
        return fmin(fmax(wanted, BINE_FIRST_INTERVAL), 4 * last);
    }
    /* One extra call, since ranks that start an agreement slow those still in the call before. */
    uint64_t end = tuner->heat_start + (uint64_t) bine_search_heat_length(&tuner->search) + 1;
    uint64_t missing = end - series->count.calls;
    double recent = (double) (series->count.calls - series->agreed_calls);
    return 0 == recent ? 2 * last : ceil((double) missing * last / recent);
}

uint64_t bine_tuner_conclude(bine_tuner_t *tuner, const uint64_t *words, uint64_t now,
                             bine_finding_t *finding)
{
    /* A rank without a tuner proposes UINT64_MAX, which no real elapsed time can be. */
    if (NULL == tuner || UINT64_MAX == words[ELAPSED]) {
        return UINT64_MAX;
    }
    tuner->agreed_at = now;
    if (words[DIGEST] != ~words[DIGEST_COMPLEMENT]) {
        return tuner->interval = bine_min_size(2 * tuner->interval, LONGEST_INTERVAL);
    }
    if (tuner->is_restless) {
        tuner->switches++;
        for (bine_series_t *series = NULL; NULL != (series = next_series(tuner, series));) {
            switch_at_random(tuner, series);
        }
        return tuner->interval = 1;
    }
    if (NULL != tuner->searched) {
        go_on_searching(tuner, words, finding);
    } else if (0 != words[NOMINATION]) {
        begin_search(tuner, find_key(tuner, words[NOMINATION] & ((1U << KEY_BITS) - 1)));
    }
    tuner->interval = (uint64_t) fmin(fmax(next_interval(tuner, words), 1), LONGEST_INTERVAL);
    for (bine_series_t *series = NULL; NULL != (series = next_series(tuner, series));) {
        series->agreed_calls = series->count.calls;
    }
    return tuner->interval;
}

uint64_t bine_tuner_switches(const bine_tuner_t *tuner)
{
    return NULL == tuner ? 0 : tuner->switches;
}
