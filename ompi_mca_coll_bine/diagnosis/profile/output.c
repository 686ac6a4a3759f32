/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/output.h"

#include "diagnosis/profile/files.h"
#include "diagnosis/profile/verdict.h"
#include "diagnosis/profile/waiting.h"
#include "diagnosis/symbols.h"
#include "engine/settings.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "[bine profile] "

static void print_notes(FILE *stream, const bine_profile_row_t *row, uint64_t ranks)
{
    if (BINE_PROFILE_DENSE != row->key.type) {
        fprintf(stream, ", %s", bine_profile_type_name(row->key.type));
    }
    if (row->key.op >= BINE_PROFILE_USER) {
        fprintf(stream, ", %s op", bine_profile_op_name(row->key.op));
    }
    if (0 != row->in_place_calls) {
        fputs(row->in_place_calls >= row->calls ? ", in place" : ", partly in place", stream);
    }
    if (row->communicators > 1) {
        fprintf(stream, ", %" PRIu64 " communicators", row->communicators);
    }
    if (row->callers < ranks) {
        fprintf(stream, ", called by %" PRIu64 " of %" PRIu64, row->callers, ranks);
    }
    if ('\0' != row->reason[0]) {
        fprintf(stream, " (%s)", row->reason);
    }
}

static void print_row(FILE *stream, const bine_profile_row_t *row, const bine_profile_t *profile)
{
    char bytes[48];
    snprintf(bytes, sizeof(bytes), "%" PRIu64 "-%" PRIu64, row->least_bytes, row->most_bytes);
    if (row->least_bytes == row->most_bytes) {
        *strchr(bytes, '-') = '\0';
    }
    double callers = (double) row->callers;
    fprintf(stream, PREFIX "%-25s %6d %17s %10.0f %10.3f %10.3f %10.3f %5.1f%%  %s",
            bine_profile_function(row), row->key.ranks, bytes, (double) row->calls / callers,
            1e3 * row->least_seconds, 1e3 * row->seconds / callers, 1e3 * row->most_seconds,
            100 * row->seconds / profile->seconds, bine_profile_algorithm(row));
    print_notes(stream, row, profile->rank_count);
    fputc('\n', stream);
}

static void print_table(FILE *stream, const bine_profile_t *profile, int job_ranks)
{
    fprintf(stream, PREFIX "%-25s %6s %17s %10s %10s %10s %10s %6s  %s\n", "collective", "ranks",
            "bytes", "calls", "least ms", "mean ms", "most ms", "run", "algorithm");
    double seconds = 0;
    uint64_t calls = 0;
    uint64_t handed_over = 0;
    for (size_t i = 0; i < profile->row_count; ++i) {
        const bine_profile_row_t *row = &profile->rows[i];
        print_row(stream, row, profile);
        seconds += row->seconds;
        calls += row->calls;
        handed_over += BINE_FALLBACK == row->key.algorithm ? row->calls : 0;
    }
    double ranks = (double) profile->rank_count;
    fprintf(stream,
            PREFIX "Collectives took %.3f s of a rank's %.3f s (%.1f%%). Of all ranks' %" PRIu64
                   " calls, bine handed %" PRIu64 " over.\n",
            seconds / ranks, profile->seconds / ranks, 100 * seconds / profile->seconds, calls,
            handed_over);
    if (profile->rank_count != (size_t) job_ranks) {
        fprintf(stream, PREFIX "This covers only %zu of the job's %d ranks.\n", profile->rank_count,
                job_ranks);
    }
    if (0 != profile->lost_calls) {
        fprintf(stream, PREFIX "%" PRIu64 " calls are missing, for lack of memory.\n",
                profile->lost_calls);
    }
}

void bine_profile_publish(bine_profile_t *profile, int job_ranks, bool is_final, const char *path)
{
    if (0 == profile->rank_count) {
        return;
    }
    bine_profile_sort(profile);
    bine_profile_find_waiting(profile);
    for (size_t i = 0; i < profile->row_count; ++i) {
        for (int j = 0; j < BINE_PROFILE_PLACES; ++j) {
            bine_symbols_expect(&profile->rows[i].places[j].caller);
        }
    }
    /* The program's locale may write a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t) 0);
    locale_t programs = uselocale(plain);
    if (is_final && (bine_settings.profile || '\0' == path[0])) {
        print_table(stderr, profile, job_ranks);
        bine_verdict_print(stderr, profile);
    }
    if ('\0' != path[0]) {
        bine_profile_save(profile, job_ranks, is_final, path);
    }
    uselocale(programs);
    if ((locale_t) 0 != plain) {
        freelocale(plain);
    }
}
