/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/profile.h"

#include "core/algorithms/registry.h"
#include "core/plan/arithmetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define UNITS_PER_SECOND 125e6

void bine_histogram_add(bine_histogram_t *histogram, double seconds)
{
    /* The three highest bits of the time choose the bin. */
    uint64_t units = bine_max_size((size_t) (seconds * UNITS_PER_SECOND), 4);
    int shift = 61 - __builtin_clzll(units);
    size_t bin = bine_min_size(4 * (size_t) shift + (units >> shift) - 4, BINE_TIME_BINS - 1);
    histogram->calls[bin] += 1;
    histogram->seconds[bin] += seconds;
}

double bine_histogram_fastest(const bine_histogram_t *histogram, double share)
{
    double wanted = 0;
    for (int bin = 0; bin < BINE_TIME_BINS; ++bin) {
        wanted += share * histogram->calls[bin];
    }
    double calls = 0;
    double seconds = 0;
    for (int bin = 0; bin < BINE_TIME_BINS; ++bin) {
        double taken = fmin(histogram->calls[bin], wanted - calls);
        if (taken > 0) {
            calls += taken;
            seconds += taken * histogram->seconds[bin] / histogram->calls[bin];
        }
    }
    return calls > 0 ? seconds / calls : 0;
}

void bine_profile_add_place(bine_profile_row_t *row, const bine_place_t *place)
{
    bine_place_t *at = row->places;
    bine_place_t *last = row->places + BINE_PROFILE_PLACES - 1;
    while (at <= last
           && !(bine_callers_equal(&at->caller, &place->caller)
                && 0 == strcmp(at->comm_name.text, place->comm_name.text))) {
        ++at;
    }
    if (at <= last) {
        at->seconds += place->seconds;
    } else if (place->seconds > last->seconds) {
        *(at = last) = *place;
    } else {
        /* Wearing the last one down lets a place with many short calls get in at last. */
        last->seconds -= place->seconds;
        return;
    }
    for (; at > row->places && at->seconds > at[-1].seconds; --at) {
        bine_place_t lesser = at[-1];
        at[-1] = *at;
        *at = lesser;
    }
}

/* Makes room for one more item in an array whose room is a power of two. NULL if out of memory. */
static void *grown(void *items, size_t count, size_t item_bytes)
{
    return 0 != (count & (count - 1)) ? items
                                      : realloc(items, bine_max_size(2 * count, 1) * item_bytes);
}

static void add_to_row(bine_profile_row_t *row, const bine_profile_row_t *other)
{
    row->callers += other->callers;
    row->calls += other->calls;
    row->in_place_calls += other->in_place_calls;
    row->changed_calls += other->changed_calls;
    row->communicators = bine_max_size(row->communicators, other->communicators);
    row->least_bytes = bine_min_size(row->least_bytes, other->least_bytes);
    row->most_bytes = bine_max_size(row->most_bytes, other->most_bytes);
    row->bytes += other->bytes;
    row->seconds += other->seconds;
    row->least_seconds = fmin(row->least_seconds, other->least_seconds);
    row->most_seconds = fmax(row->most_seconds, other->most_seconds);
    row->usual_seconds += other->usual_seconds;
    if (other->quickest_call < row->quickest_call) {
        row->quickest_call = other->quickest_call;
        row->quickest_rank = other->quickest_rank;
    }
    for (int bin = 0; bin < BINE_TIME_BINS; ++bin) {
        row->times.calls[bin] += other->times.calls[bin];
        row->times.seconds[bin] += other->times.seconds[bin];
    }
    for (int i = 0; i < BINE_PROFILE_PLACES && other->places[i].seconds > 0; ++i) {
        bine_profile_add_place(row, &other->places[i]);
    }
}

void bine_profile_add_row(bine_profile_t *profile, const bine_profile_row_t *row)
{
    for (size_t i = 0; i < profile->row_count; ++i) {
        if (0 == memcmp(&profile->rows[i].key, &row->key, sizeof(row->key))) {
            add_to_row(&profile->rows[i], row);
            return;
        }
    }
    bine_profile_row_t *rows = grown(profile->rows, profile->row_count, sizeof(*row));
    if (NULL == rows) {
        profile->lost_calls += row->calls;
        return;
    }
    profile->rows = rows;
    rows[profile->row_count++] = *row;
}

void bine_profile_add_rank(bine_profile_t *profile, const bine_profile_rank_t *rank)
{
    bine_profile_rank_t *ranks = grown(profile->ranks, profile->rank_count, sizeof(*rank));
    if (NULL != ranks) {
        profile->ranks = ranks;
        ranks[profile->rank_count++] = *rank;
        profile->seconds += rank->run_seconds;
    }
}

void bine_profile_merge(bine_profile_t *profile, const bine_profile_t *other)
{
    for (size_t i = 0; i < other->row_count; ++i) {
        bine_profile_add_row(profile, &other->rows[i]);
    }
    for (size_t i = 0; i < other->rank_count; ++i) {
        bine_profile_add_rank(profile, &other->ranks[i]);
    }
    profile->lost_calls += other->lost_calls;
}

static int compare_time(const void *a, const void *b)
{
    const bine_profile_row_t *left = a;
    const bine_profile_row_t *right = b;
    return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

static int compare_number(const void *a, const void *b)
{
    return ((const bine_profile_rank_t *) a)->rank - ((const bine_profile_rank_t *) b)->rank;
}

void bine_profile_sort(bine_profile_t *profile)
{
    if (0 != profile->row_count) {
        qsort(profile->rows, profile->row_count, sizeof(*profile->rows), compare_time);
    }
    if (0 != profile->rank_count) {
        qsort(profile->ranks, profile->rank_count, sizeof(*profile->ranks), compare_number);
    }
}

void bine_profile_free(bine_profile_t *profile)
{
    free(profile->rows);
    free(profile->ranks);
    *profile = (bine_profile_t){0};
}

const char *bine_profile_function(const bine_profile_row_t *row)
{
    return bine_form_name((bine_collective_t) row->key.collective, (bine_form_t) row->key.form);
}

const char *bine_profile_algorithm(const bine_profile_row_t *row)
{
    const bine_algorithm_t *algorithm =
        bine_algorithm_by_number((bine_collective_t) row->key.collective, row->key.algorithm);
    return NULL != algorithm                     ? algorithm->name
           : BINE_FALLBACK == row->key.algorithm ? "fallback"
                                                 : BINE_PROFILE_NO_ALGORITHM;
}
