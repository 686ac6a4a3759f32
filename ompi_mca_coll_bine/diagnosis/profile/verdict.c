/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/verdict.h"

#include "diagnosis/profile/waiting.h"
#include "diagnosis/symbols.h"

#include <stdlib.h>
#include <string.h>

#define WAITING "[bine waiting] "
#define VERDICT "[bine verdict] "

#define SHOWN_ROWS 10
#define SHOWN_LATE 3
/* A further place of a row is shown if it has this share of the row's time. */
#define SHOWN_PLACE_SHARE 0.1
/* A rank or a host is named if it is behind this share of what a rank waits. */
#define LATE_SHARE 0.25
/* Below this share of the run, collectives are not worth a user's effort. */
#define NEGLIGIBLE_SHARE 0.02

/* Means over the ranks. */
typedef struct totals_t {
    double run;
    double of_cause[BINE_CAUSE_COUNT];
    double short_calls;
    double moving_by_stock;
} totals_t;

static void print_place(FILE *stream, const bine_profile_row_t *row, const bine_place_t *place)
{
    fprintf(stream, "\"%s\"", place->comm_name.text);
    bine_symbols_print(stream, &place->caller);
    if (row->places[1].seconds >= SHOWN_PLACE_SHARE * row->seconds) {
        fprintf(stream, " (%.0f%%)", 100 * place->seconds / row->seconds);
    }
    fputc('\n', stream);
}

static void print_rows(FILE *stream, const bine_profile_t *profile)
{
    fprintf(stream, WAITING "%-25s %10s %10s %10s  %-18s %s\n", "collective", "bytes", "waiting ms",
            "moving ms", "late rank (host)", "communicator, call site");
    for (size_t i = 0; i < profile->row_count && i < SHOWN_ROWS; ++i) {
        const bine_profile_row_t *row = &profile->rows[i];
        const bine_profile_rank_t *late = bine_profile_late_rank(profile, row);
        char culprit[2 * BINE_NAME_BYTES] = "-";
        if (NULL != late) {
            snprintf(culprit, sizeof(culprit), "%d (%s)", late->rank, late->host.text);
        }
        fprintf(stream, WAITING "%-25s %10.0f %10.3f %10.3f  %-18s ", bine_profile_function(row),
                row->bytes / (double) row->calls,
                1e3 * row->waiting_seconds / (double) row->callers,
                1e3 * (row->seconds - row->waiting_seconds) / (double) row->callers, culprit);
        print_place(stream, row, row->places);
        for (int j = 1;
             j < BINE_PROFILE_PLACES && row->places[j].seconds >= SHOWN_PLACE_SHARE * row->seconds;
             ++j) {
            fprintf(stream, WAITING "%79s", "");
            print_place(stream, row, &row->places[j]);
        }
    }
}

static int compare_lateness(const void *a, const void *b)
{
    const bine_profile_rank_t *left = a;
    const bine_profile_rank_t *right = b;
    return (left->late_seconds < right->late_seconds) - (left->late_seconds > right->late_seconds);
}

static int compare_hosts(const void *a, const void *b)
{
    return strcmp(((const bine_profile_rank_t *) a)->host.text,
                  ((const bine_profile_rank_t *) b)->host.text);
}

/* Replaces the ranks by one for each host, with the mean of its ranks. Returns how many. */
static size_t merge_by_host(bine_profile_rank_t *ranks, size_t count)
{
    qsort(ranks, count, sizeof(*ranks), compare_hosts);
    size_t hosts = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double seconds = 0;
        for (; end < count && 0 == compare_hosts(&ranks[first], &ranks[end]); ++end) {
            seconds += ranks[end].late_seconds;
        }
        ranks[hosts] = ranks[first];
        ranks[hosts++].late_seconds = seconds / (double) (end - first);
    }
    return hosts;
}

/* Sorts the list, and names those that are late by more than `least`. False if there are none. */
static bool print_latest(FILE *stream, bine_profile_rank_t *list, size_t count, double least,
                         bool are_hosts)
{
    qsort(list, count, sizeof(*list), compare_lateness);
    size_t late = 0;
    while (late < count && list[late].late_seconds > least) {
        ++late;
    }
    for (size_t i = 0; i < late && i < SHOWN_LATE; ++i) {
        fputs(0 != i      ? ", "
              : are_hosts ? VERDICT "By the mean of their ranks, the latest hosts: "
                          : VERDICT "The others waited most for ",
              stream);
        if (are_hosts) {
            fprintf(stream, "%s (%.3g s)", list[i].host.text, list[i].late_seconds);
        } else {
            fprintf(stream, "rank %d (host %s, %.3g s)", list[i].rank, list[i].host.text,
                    list[i].late_seconds);
        }
    }
    if (late > SHOWN_LATE) {
        fprintf(stream, " and %zu more", late - SHOWN_LATE);
    }
    fputs(0 == late ? "" : ".\n", stream);
    return 0 != late;
}

static void print_late(FILE *stream, const bine_profile_t *profile, double waiting)
{
    size_t count = profile->rank_count;
    bine_profile_rank_t *list = malloc(count * sizeof(*list));
    if (NULL == list) {
        return;
    }
    memcpy(list, profile->ranks, count * sizeof(*list));
    if (print_latest(stream, list, count, LATE_SHARE * waiting, false)) {
        size_t hosts = merge_by_host(list, count);
        if (hosts > 1 && hosts < count) {
            print_latest(stream, list, hosts, LATE_SHARE * waiting, true);
        }
    } else {
        fputs(VERDICT "No rank is late much more than the others: they take turns.\n", stream);
    }
    free(list);
}

static totals_t add_up(const bine_profile_t *profile)
{
    double ranks = (double) profile->rank_count;
    totals_t totals = {.run = profile->seconds / ranks};
    for (const bine_profile_row_t *row = profile->rows; row < profile->rows + profile->row_count;
         ++row) {
        double moving = (row->seconds - row->waiting_seconds) / ranks;
        totals.of_cause[BINE_IMBALANCE] += row->waiting_seconds / ranks;
        totals.of_cause[bine_profile_bound(row)] += moving;
        totals.short_calls +=
            BINE_SHORT_CALLS == bine_profile_bound(row) ? (double) row->calls / ranks : 0;
        totals.moving_by_stock += BINE_FALLBACK == row->key.algorithm ? moving : 0;
    }
    return totals;
}

static void print_cause(FILE *stream, const totals_t *totals)
{
    const double *of = totals->of_cause;
    double all = of[BINE_IMBALANCE] + of[BINE_SHORT_CALLS] + of[BINE_BANDWIDTH];
    if (all < NEGLIGIBLE_SHARE * totals->run) {
        fputs(VERDICT "Collectives are not what takes this job's time.\n", stream);
    } else if (of[BINE_IMBALANCE] >= of[BINE_SHORT_CALLS]
               && of[BINE_IMBALANCE] >= of[BINE_BANDWIDTH]) {
        fputs(VERDICT "The main cause is imbalance. No algorithm mends that: spread the work more "
                      "evenly, or look at the late hosts.\n",
              stream);
    } else if (of[BINE_SHORT_CALLS] >= of[BINE_BANDWIDTH]) {
        fprintf(stream,
                VERDICT
                "The main cause is too many short calls, %.0f on each rank. Combine them, or "
                "overlap them with work by the nonblocking forms.\n",
                totals->short_calls);
    } else {
        fputs(VERDICT "The main cause is bandwidth. Send less, or try a topology file and "
                      "bine-bench --tune.\n",
              stream);
    }
}

void bine_verdict_print(FILE *stream, const bine_profile_t *profile)
{
    if (0 == profile->row_count) {
        return;
    }
    print_rows(stream, profile);
    totals_t totals = add_up(profile);
    double waiting = totals.of_cause[BINE_IMBALANCE];
    double moving = totals.of_cause[BINE_SHORT_CALLS] + totals.of_cause[BINE_BANDWIDTH];
    fprintf(stream,
            VERDICT
            "Of its %.3g s, a rank waited %.3g s for late ranks (%.1f%%), and moved data for "
            "%.3g s (%.1f%%).\n",
            totals.run, waiting, 100 * waiting / totals.run, moving, 100 * moving / totals.run);
    if (waiting >= NEGLIGIBLE_SHARE * totals.run) {
        print_late(stream, profile, waiting);
    }
    print_cause(stream, &totals);
    if (2 * totals.moving_by_stock > moving) {
        fprintf(stream,
                VERDICT "Stock served most of these calls. bine could save at most their moving, "
                        "%.1f%% of the run; bine-bench --replay measures how much.\n",
                100 * totals.moving_by_stock / totals.run);
    } else {
        fprintf(stream,
                VERDICT
                "bine served most of these calls, and tuning could save at most %.1f%% of the "
                "run. bine-bench --replay measures what it has saved.\n",
                100 * moving / totals.run);
    }
}
