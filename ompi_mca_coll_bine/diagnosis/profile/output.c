/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/output.h"

#include "engine/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "[bine profile] "

static const char *function_of(const bine_profile_row_t *row)
{
    return bine_form_name((bine_collective_t) row->key.collective, (bine_form_t) row->key.form);
}

static const char *algorithm_of(const bine_profile_row_t *row)
{
    const bine_algorithm_t *algorithm =
        bine_algorithm_by_number((bine_collective_t) row->key.collective, row->key.algorithm);
    return NULL != algorithm                     ? algorithm->name
           : BINE_FALLBACK == row->key.algorithm ? "fallback"
                                                 : BINE_PROFILE_NO_ALGORITHM;
}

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
            function_of(row), row->key.ranks, bytes, (double) row->calls / callers,
            1e3 * row->least_seconds, 1e3 * row->seconds / callers, 1e3 * row->most_seconds,
            100 * row->seconds / profile->seconds, algorithm_of(row));
    print_notes(stream, row, profile->ranks);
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
    double ranks = (double) profile->ranks;
    fprintf(stream,
            PREFIX "Collectives took %.3f s of a rank's %.3f s (%.1f%%). Of all ranks' %" PRIu64
                   " calls, bine handed %" PRIu64 " over.\n",
            seconds / ranks, profile->seconds / ranks, 100 * seconds / profile->seconds, calls,
            handed_over);
    if (profile->ranks != (uint64_t) job_ranks) {
        fprintf(stream, PREFIX "This covers only %" PRIu64 " of the job's %d ranks.\n",
                profile->ranks, job_ranks);
    }
    if (0 != profile->lost_calls) {
        fprintf(stream, PREFIX "%" PRIu64 " calls are missing, for lack of memory.\n",
                profile->lost_calls);
    }
}

static void print_csv(FILE *stream, const bine_profile_t *profile, int job_ranks)
{
    fputs("profile_format,version,job_ranks,profiled_ranks,run_seconds,collective,ranks,nodes,"
          "least_bytes,mean_bytes,most_bytes,datatype,op,algorithm,reason,"
          "callers,calls,in_place_calls,changed_calls,communicators,"
          "least_seconds,mean_seconds,most_seconds,share\n",
          stream);
    for (size_t i = 0; i < profile->row_count; ++i) {
        const bine_profile_row_t *row = &profile->rows[i];
        fprintf(stream, "%d,%s,%d,%" PRIu64 ",%.6g,%s,%d,%d,", BINE_PROFILE_FORMAT, BINE_VERSION,
                job_ranks, profile->ranks, profile->seconds / (double) profile->ranks,
                function_of(row), row->key.ranks, row->key.nodes);
        fprintf(stream, "%" PRIu64 ",%.0f,%" PRIu64 ",%s,%s,%s,\"%s\",", row->least_bytes,
                row->bytes / (double) row->calls, row->most_bytes,
                bine_profile_type_name(row->key.type), bine_profile_op_name(row->key.op),
                algorithm_of(row), row->reason);
        fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",",
                row->callers, row->calls, row->in_place_calls, row->changed_calls,
                row->communicators);
        fprintf(stream, "%.6g,%.6g,%.6g,%.6g\n", row->least_seconds,
                row->seconds / (double) row->callers, row->most_seconds,
                row->seconds / profile->seconds);
    }
}

static void write_file(const bine_profile_t *profile, int job_ranks, const char *path)
{
    FILE *file = fopen(path, "w");
    if (NULL != file) {
        print_csv(file, profile, job_ranks);
        bool has_failed = 0 != ferror(file);
        if (0 == fclose(file) && !has_failed) {
            return;
        }
    }
    bine_show_help("profile-not-written", path, strerror(errno));
    print_csv(stderr, profile, job_ranks);
}

void bine_profile_publish(const bine_profile_t *profile, int job_ranks, const char *path)
{
    /* The program's locale may write a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t) 0);
    locale_t programs = uselocale(plain);
    if (bine_settings.profile) {
        print_table(stderr, profile, job_ranks);
    }
    if ('\0' != path[0]) {
        write_file(profile, job_ranks, path);
    }
    uselocale(programs);
    if ((locale_t) 0 != plain) {
        freelocale(plain);
    }
}
