/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/files.h"

#include "core/site/replace.h"
#include "diagnosis/profile/waiting.h"
#include "diagnosis/symbols.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct saving_t {
    const bine_profile_t *profile;
    int job_ranks;
    bool is_final;
} saving_t;

typedef void printer_t(FILE *stream, const saving_t *saving);

/* Prints a comma and the user's text. An apostrophe keeps a spreadsheet from running it. */
static void print_text(FILE *stream, const char *text)
{
    fputs('\0' != text[0] && NULL != strchr("=+-@", text[0]) ? ",\"'" : ",\"", stream);
    for (; '\0' != *text; ++text) {
        fprintf(stream, '"' == *text ? "\"%c" : "%c", *text);
    }
    fputc('"', stream);
}

static void print_explanation(FILE *stream, const bine_profile_t *profile,
                              const bine_profile_row_t *row)
{
    const bine_profile_rank_t *late = bine_profile_late_rank(profile, row);
    fprintf(stream, "%.6g,%.6g,%s,", row->waiting_seconds / (double) row->callers,
            (row->seconds - row->waiting_seconds) / (double) row->callers,
            bine_cause_name(bine_profile_cause(row)));
    if (NULL != late) {
        fprintf(stream, "%d", late->rank);
    }
    print_text(stream, NULL == late ? "" : late->host.text);
    print_text(stream, row->places[0].comm_name.text);
    print_text(stream, bine_symbols_describe(&row->places[0].caller).text);
}

static void print_rows(FILE *stream, const saving_t *saving)
{
    const bine_profile_t *profile = saving->profile;
    fputs("profile_format,version,job_ranks,profiled_ranks,run_seconds,collective,ranks,nodes,"
          "least_bytes,mean_bytes,most_bytes,datatype,op,algorithm,reason,"
          "callers,calls,in_place_calls,changed_calls,communicators,"
          "least_seconds,mean_seconds,most_seconds,share,"
          "waiting_seconds,moving_seconds,cause,late_rank,late_host,communicator,call_site,"
          "complete\n",
          stream);
    for (size_t i = 0; i < profile->row_count; ++i) {
        const bine_profile_row_t *row = &profile->rows[i];
        fprintf(stream, "%d,%s,%d,%zu,%.6g,%s,%d,%d,", BINE_PROFILE_FORMAT, BINE_VERSION,
                saving->job_ranks, profile->rank_count,
                profile->seconds / (double) profile->rank_count, bine_profile_function(row),
                row->key.ranks, row->key.nodes);
        fprintf(stream, "%" PRIu64 ",%.0f,%" PRIu64 ",%s,%s,%s,\"%s\",", row->least_bytes,
                row->bytes / (double) row->calls, row->most_bytes,
                bine_profile_type_name(row->key.type), bine_profile_op_name(row->key.op),
                bine_profile_algorithm(row), row->reason);
        fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",",
                row->callers, row->calls, row->in_place_calls, row->changed_calls,
                row->communicators);
        fprintf(stream, "%.6g,%.6g,%.6g,%.6g,", row->least_seconds,
                row->seconds / (double) row->callers, row->most_seconds,
                row->seconds / profile->seconds);
        print_explanation(stream, profile, row);
        fprintf(stream, ",%d\n", saving->is_final);
    }
}

static void print_ranks(FILE *stream, const saving_t *saving)
{
    fputs("ranks_format,rank,host,calls,run_seconds,waiting_seconds,moving_seconds,late_seconds\n",
          stream);
    for (size_t i = 0; i < saving->profile->rank_count; ++i) {
        const bine_profile_rank_t *rank = &saving->profile->ranks[i];
        fprintf(stream, "%d,%d", BINE_RANKS_FORMAT, rank->rank);
        print_text(stream, rank->host.text);
        fprintf(stream, ",%" PRIu64 ",%.6g,%.6g,%.6g,%.6g\n", rank->calls, rank->run_seconds,
                rank->waiting_seconds, rank->seconds - rank->waiting_seconds, rank->late_seconds);
    }
}

/* A job that is killed meanwhile leaves the file as it was. */
static bool replace(const char *path, printer_t *print, const saving_t *saving,
                    bine_complaint_t *complaint)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (NULL != stream) {
        print(stream, saving);
    }
    bool is_written = NULL != stream && 0 == fclose(stream)
                          ? bine_replace(path, text, complaint)
                          : BINE_COMPLAIN(complaint, "%s", strerror(ENOMEM));
    free(text);
    return is_written;
}

/* For a device or a pipe, and for a file in a directory where no other can be made. */
static bool overwrite(const char *path, const saving_t *saving, bine_complaint_t *complaint)
{
    FILE *file = fopen(path, "w");
    if (NULL != file) {
        print_rows(file, saving);
        bool has_failed = 0 != ferror(file);
        if (0 == fclose(file) && !has_failed) {
            return true;
        }
    }
    return BINE_COMPLAIN(complaint, "%s", strerror(errno));
}

/* For app.csv or app, that is app.ranks.csv. */
static bool save_ranks(const char *path, const saving_t *saving, bine_complaint_t *complaint)
{
    const char *dot = strrchr(path, '.');
    size_t stem =
        NULL != dot && 0 == strcasecmp(dot, ".csv") ? (size_t) (dot - path) : strlen(path);
    bine_output_path_t other;
    snprintf(other.text, sizeof(other.text), "%.*s.ranks.csv", (int) stem, path);
    return replace(other.text, print_ranks, saving, complaint);
}

void bine_profile_save(const bine_profile_t *profile, int job_ranks, bool is_final,
                       const char *path)
{
    static bool has_warned;
    const saving_t saving = {profile, job_ranks, is_final};
    bine_complaint_t complaint;
    /* /dev/stdout leads to a regular file if the job's output does, but must not replace that. */
    bool is_device = 0 == strncmp(path, "/dev/std", strlen("/dev/std"));
    bool is_replaced = !is_device && replace(path, print_rows, &saving, &complaint);
    if (is_replaced && save_ranks(path, &saving, &complaint)) {
        return;
    }
    if (is_final && !is_replaced) {
        if (!overwrite(path, &saving, &complaint)) {
            bine_show_help("profile-not-written", path, complaint.text);
            print_rows(stderr, &saving);
        }
    } else if (!is_device && !has_warned) {
        has_warned = true;
        bine_show_help("profile-not-saved", path, complaint.text);
    }
}
