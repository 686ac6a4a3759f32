/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/waiting.h"

#include "engine/settings.h"

#include <math.h>
#include <stdlib.h>

/* In these, every rank gets data from every other, as a rule. */
#define AMONG_ALL                                                                                  \
    (BINE_SYNCHRONISING | BINE_SYNCHRONISING_IF_FULL | BINE_BIT(BINE_ALLTOALLV)                    \
     | BINE_BIT(BINE_ALLTOALLW))

static bool is_among_all(const bine_profile_row_t *row)
{
    return bine_collective_in((bine_collective_t) row->key.collective, AMONG_ALL);
}

/* The time beyond that of the fastest calls. */
static double most_waiting(const bine_profile_row_t *row)
{
    double ranks = fmin(row->key.ranks, (double) row->callers);
    double call = fmin(bine_histogram_fastest(&row->times, 1 / ranks), row->quickest_call);
    return fmax(row->seconds - call * (double) row->calls, 0);
}

/* The time beyond each rank's own usual call. */
static double least_waiting(const bine_profile_row_t *row)
{
    return fmin(fmax(row->seconds - row->usual_seconds, 0), most_waiting(row));
}

/* How much longer the ranks were in collectives than the one that was there least. */
static double excess_over_ranks(const bine_profile_t *profile)
{
    double least = INFINITY;
    double seconds = 0;
    double callers = 0;
    for (size_t i = 0; i < profile->rank_count; ++i) {
        if (0 != profile->ranks[i].calls) {
            least = fmin(least, profile->ranks[i].seconds);
            seconds += profile->ranks[i].seconds;
            callers += 1;
        }
    }
    return callers > 0 ? seconds - callers * least : 0;
}

/*
 * In a bcast and the like, the root is always quicker than the others, whether it is late or the
 * data are slow. Only a late root also spends less time in collectives as a whole. So such a steady
 * difference counts as waiting only as far as the ranks' totals differ.
 */
static void find_waiting_of_rows(bine_profile_t *profile)
{
    double unexplained = excess_over_ranks(profile);
    double steady = 0;
    bine_profile_row_t *end = profile->rows + profile->row_count;
    for (bine_profile_row_t *row = profile->rows; row < end; ++row) {
        row->waiting_seconds = is_among_all(row) ? most_waiting(row) : least_waiting(row);
        steady += most_waiting(row) - row->waiting_seconds;
        unexplained -=
            fmin(row->waiting_seconds, row->seconds - (double) row->callers * row->least_seconds);
    }
    double share = steady > 0 ? fmin(fmax(unexplained, 0) / steady, 1) : 0;
    for (bine_profile_row_t *row = profile->rows; row < end; ++row) {
        row->waiting_seconds += share * (most_waiting(row) - row->waiting_seconds);
    }
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *) a > *(const double *) b)
           - (*(const double *) a < *(const double *) b);
}

/* The upper quartile of the ranks' waiting, which is that of a rank that comes in time. */
static double waiting_of_punctual_rank(const bine_profile_t *profile)
{
    double *values = malloc((profile->rank_count + 1) * sizeof(*values));
    if (NULL == values || 0 == profile->rank_count) {
        free(values);
        return 0;
    }
    for (size_t i = 0; i < profile->rank_count; ++i) {
        values[i] = profile->ranks[i].waiting_seconds;
    }
    qsort(values, profile->rank_count, sizeof(*values), compare_doubles);
    double quartile = values[(3 * profile->rank_count - 1) / 4];
    free(values);
    return quartile;
}

void bine_profile_find_waiting(bine_profile_t *profile)
{
    find_waiting_of_rows(profile);
    double moving = 0;
    double calls = 0;
    for (size_t i = 0; i < profile->row_count; ++i) {
        moving += profile->rows[i].seconds - profile->rows[i].waiting_seconds;
        calls += (double) profile->rows[i].calls;
    }
    bine_profile_rank_t *end = profile->ranks + profile->rank_count;
    for (bine_profile_rank_t *rank = profile->ranks; rank < end && calls > 0; ++rank) {
        rank->waiting_seconds = fmax(rank->seconds - moving * (double) rank->calls / calls, 0);
    }
    double punctual = waiting_of_punctual_rank(profile);
    for (bine_profile_rank_t *rank = profile->ranks; rank < end; ++rank) {
        /*
         * A rank with another task, such as a server for I/O, is not late for calls it never makes.
         */
        bool takes_part = 2 * (double) rank->calls * (double) profile->rank_count >= calls;
        rank->late_seconds = takes_part ? fmax(punctual - rank->waiting_seconds, 0) : 0;
    }
}

const bine_profile_rank_t *bine_profile_late_rank(const bine_profile_t *profile,
                                                  const bine_profile_row_t *row)
{
    double behind_it = row->seconds - row->quickest_call * (double) row->calls;
    if (BINE_IMBALANCE != bine_profile_cause(row) || 2 * behind_it < row->waiting_seconds) {
        return NULL;
    }
    for (size_t i = 0; i < profile->rank_count; ++i) {
        if (profile->ranks[i].rank == row->quickest_rank) {
            return &profile->ranks[i];
        }
    }
    return NULL;
}

bine_cause_t bine_profile_bound(const bine_profile_row_t *row)
{
    /* Below this length, the cost model prices a round above its bytes. */
    size_t round_bytes = bine_prices_of(&bine_settings.network, &bine_fabric).round;
    return row->bytes < (double) round_bytes * (double) row->calls ? BINE_SHORT_CALLS
                                                                   : BINE_BANDWIDTH;
}

bine_cause_t bine_profile_cause(const bine_profile_row_t *row)
{
    return 2 * row->waiting_seconds > row->seconds ? BINE_IMBALANCE : bine_profile_bound(row);
}

const char *bine_cause_name(bine_cause_t cause)
{
    static const char *const names[] = {"imbalance", "short calls", "bandwidth"};
    return names[cause];
}
