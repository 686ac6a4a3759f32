/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Turns the rows of a profile into benchmark cases. Here are some of a profile's columns:
 *
 *   profile_format,...,collective,ranks,nodes,least_bytes,mean_bytes,most_bytes,datatype,...
 *   1,...,allreduce,3,1,128,140,152,dense,...
 */

#include "tools/bench/mix.h"

#include "diagnosis/profile/format.h"
#include "tools/bench/allocation.h"
#include "tools/bench/datatype.h"
#include "tools/bench/job.h"
#include "tools/bench/workload.h"
#include "tools/cli/csv.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The limit bounds the set-up: every pass creates each communicator for both bine and stock. */
#define MOST_COMMUNICATORS 256
#define MOST_CALLS 1e18

/* Reads the fields of a row. Only the first error is kept; values read after it mean nothing. */
typedef struct reader_t {
    const bine_csv_t *csv;
    size_t row;
    bine_complaint_t *complaint;
    bool has_failed;
    char text[64];
} reader_t;

/* The fields of a profile's row that are needed only to build its case. */
typedef struct profiled_t {
    double least_bytes;
    double most_bytes;
    bine_profile_type_t type;
    bine_profile_op_t op;
    bool moves_data;
    bool in_place;
    bool changes_counts;
    double communicators;
} profiled_t;

#define FAIL(reader, ...)                                                                          \
    ((reader)->has_failed =                                                                        \
         (reader)->has_failed || !BINE_COMPLAIN((reader)->complaint, __VA_ARGS__))

/* Returns the field in a column, without outer blanks. The next read overwrites the result. */
static char *read_text(reader_t *reader, const char *name)
{
    size_t column = bine_csv_column(reader->csv, name, 0);
    const char *field = "";
    if (column == reader->csv->width) {
        FAIL(reader, "the header has no column %s", name);
    } else if (bine_csv_column(reader->csv, name, column + 1) != reader->csv->width) {
        FAIL(reader, "the header has two columns %s", name);
    } else {
        field = bine_csv_field(reader->csv, reader->row, column);
    }
    field += strspn(field, " \t");
    size_t length = strlen(field);
    while (length > 0 && isblank((unsigned char) field[length - 1])) {
        --length;
    }
    if (length >= sizeof(reader->text)) {
        FAIL(reader, "%s is longer than %zu bytes", name, sizeof(reader->text) - 1);
    }
    snprintf(reader->text, sizeof(reader->text), "%.*s", (int) length, field);
    return reader->text;
}

/* Accepts only plain digits, because 1.000 and 1,000 may each mean one or a thousand. */
static double read_whole(reader_t *reader, const char *name, double least, double most)
{
    const char *text = read_text(reader, name);
    double value = strtod(text, NULL);
    if ('\0' == *text || '\0' != text[strspn(text, "0123456789")] || value < least
        || value > most) {
        FAIL(reader, "%s is '%s', not a whole number in plain digits from %.0f to %.0f", name, text,
             least, most);
        return least;
    }
    return value;
}

static double read_seconds(reader_t *reader, const char *name)
{
    char *text = read_text(reader, name);
    char *comma = strchr(text, ',');
    if (NULL != comma) {
        *comma = '.';
    }
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || '\0' != *end || !isfinite(value) || value < 0) {
        FAIL(reader, "%s is '%s', not a time such as 1.5e-06", name, read_text(reader, name));
    }
    return value;
}

static int read_name(reader_t *reader, const char *column, const char *(*name_of)(int), int count)
{
    const char *text = read_text(reader, column);
    for (int i = 0; i < count; ++i) {
        if (0 == strcasecmp(text, name_of(i))) {
            return i;
        }
    }
    FAIL(reader, "%s is '%s', not a name such as %s", column, text, name_of(1));
    return 0;
}

static void choose_type_and_op(bench_mix_row_t *row, const profiled_t *profiled)
{
    size_t block_bytes =
        row->mean_bytes / (size_t) bench_workload_blocks(row->function.collective, row->ranks);
    bench_variant_t *variant = &row->variant;
    if (BINE_PROFILE_DENSE == profiled->type) {
        variant->datatype = block_bytes < sizeof(double) ? BENCH_UINT32 : BENCH_DOUBLE;
    } else if (BINE_PROFILE_PAIR == profiled->type) {
        variant->datatype = BENCH_DOUBLE_INT;
    } else {
        bool fits = block_bytes >= bench_layouts[BENCH_VECTOR].size;
        variant->datatype =
            BINE_PROFILE_COARSE == profiled->type && fits ? BENCH_VECTOR : BENCH_STRIDED;
    }
    variant->op = BINE_PROFILE_NONCOMMUTATIVE == profiled->op ? BENCH_NONCOMMUTATIVE
                  : BINE_PROFILE_USER == profiled->op         ? BENCH_USER
                                                              : bench_usual_op(variant->datatype);
}

/* Deals ranks to teams in blocks or in turn, whichever comes closer to the profile's node count. */
static bench_teams_t choose_teams(const bench_mix_row_t *row)
{
    if (row->ranks == bench_ranks()) {
        return (bench_teams_t){0};
    }
    bench_teams_t blocks = {.ranks = row->ranks};
    bench_teams_t turns = {.ranks = row->ranks, .is_interleaved = true};
    return abs(bench_allocation_team_nodes(turns, 0) - row->nodes)
                   < abs(bench_allocation_team_nodes(blocks, 0) - row->nodes)
               ? turns
               : blocks;
}

/* Fills in the row's benchmark case. Returns why it cannot be run, or NULL if it can. */
static const char *make_case(bench_mix_row_t *row, const profiled_t *profiled)
{
    if (!bine_form_parse(row->name, &row->function.collective, &row->function.form)) {
        return "this release does not know the collective";
    }
    snprintf(row->name, sizeof(row->name), "%s", bench_function_name(row->function));
    if (row->ranks > bench_ranks()) {
        return "the communicator has more ranks than this job";
    }
    if (!profiled->moves_data) {
        return "the calls moved no data";
    }
    /* Counts that change vary around the profile's mean, and stay within its range of lengths. */
    double mean = (double) row->mean_bytes;
    double reach = profiled->changes_counts && BINE_PERSISTENT != row->function.form
                       ? fmin(mean - profiled->least_bytes, profiled->most_bytes - mean)
                       : 0;
    if (mean + reach > (double) BENCH_MAX_BYTES) {
        return "the calls are longer than 4g";
    }
    row->variant =
        (bench_variant_t){.in_place = profiled->in_place,
                          .rewrites = true,
                          .count_spread = reach > 0 ? fmin(2 * reach / (mean + reach), 0.5) : 0,
                          .communicators = (int) fmin(profiled->communicators, MOST_COMMUNICATORS),
                          .teams = choose_teams(row)};
    choose_type_and_op(row, profiled);
    row->variant = bench_variant_for(row->variant, row->function.collective);
    /* Rounds to the nearest size that the benchmark can run. */
    size_t grain = bench_workload_bytes(row->function.collective, &row->variant, 0);
    size_t wanted = (size_t) fmin(mean + reach + (double) grain / 2, (double) BENCH_MAX_BYTES);
    row->bytes = bench_workload_bytes(row->function.collective, &row->variant, wanted);
    return bench_workload_obstacle(row->function, &row->variant, row->bytes);
}

static void read_row(reader_t *reader, bench_mix_row_t *row, double *run_seconds)
{
    memset(row, 0, sizeof(*row));
    if (BINE_PROFILE_FORMAT != read_whole(reader, "profile_format", 0, INT_MAX)) {
        FAIL(reader, "profile_format %s is unknown; this bine-bench reads format %d", reader->text,
             BINE_PROFILE_FORMAT);
    }
    const char *name = read_text(reader, "collective");
    if ('\0' == *name || strlen(name) >= sizeof(row->name) || NULL != strpbrk(name, "\",\n")) {
        FAIL(reader, "collective is '%s', not a name such as allreduce", name);
    }
    snprintf(row->name, sizeof(row->name), "%.*s", (int) sizeof(row->name) - 1, name);
    double all_ranks = read_whole(reader, "profiled_ranks", 1, INT_MAX);
    double calls = read_whole(reader, "calls", 1, MOST_CALLS);
    *run_seconds = read_seconds(reader, "run_seconds");
    row->ranks = (int) read_whole(reader, "ranks", 1, INT_MAX);
    row->nodes = (int) read_whole(reader, "nodes", 0, INT_MAX);
    row->calls = calls / all_ranks;
    row->seconds = read_seconds(reader, "mean_seconds") / all_ranks;
    row->seconds *= read_whole(reader, "callers", 1, all_ranks);

    profiled_t profiled;
    profiled.least_bytes = read_whole(reader, "least_bytes", 0, MOST_CALLS);
    profiled.most_bytes = read_whole(reader, "most_bytes", profiled.least_bytes, MOST_CALLS);
    row->bytes = row->mean_bytes =
        (size_t) read_whole(reader, "mean_bytes", profiled.least_bytes, profiled.most_bytes);
    profiled.type = read_name(reader, "datatype", bine_profile_type_name, BINE_PROFILE_TYPE_COUNT);
    profiled.op = read_name(reader, "op", bine_profile_op_name, BINE_PROFILE_OP_COUNT);
    row->ran_on_stock = 0 == strcasecmp(read_text(reader, "algorithm"), "fallback");
    profiled.moves_data =
        0 != strcasecmp(read_text(reader, "algorithm"), BINE_PROFILE_NO_ALGORITHM);
    profiled.in_place = 2 * read_whole(reader, "in_place_calls", 0, MOST_CALLS) >= calls;
    profiled.changes_counts = 2 * read_whole(reader, "changed_calls", 0, MOST_CALLS) >= calls;
    profiled.communicators = read_whole(reader, "communicators", 0, MOST_CALLS);

    const char *obstacle = reader->has_failed ? NULL : make_case(row, &profiled);
    snprintf(row->obstacle, sizeof(row->obstacle), "%s", NULL == obstacle ? "" : obstacle);
}

static int compare_time(const void *a, const void *b)
{
    const bench_mix_row_t *left = a;
    const bench_mix_row_t *right = b;
    return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

static bool read_rows(bench_mix_t *mix, const bine_csv_t *csv, bine_complaint_t *complaint)
{
    if (csv->row_count < 2 || csv->row_count > BENCH_MAX_MIX_ROWS + 1) {
        return BINE_COMPLAIN(complaint, "a profile to replay must have 1 to %d rows, not %zu",
                             BENCH_MAX_MIX_ROWS, csv->row_count - 1);
    }
    mix->count = csv->row_count - 1;
    mix->rows = bench_resize(NULL, mix->count, sizeof(*mix->rows));
    reader_t reader = {.csv = csv, .complaint = complaint};
    for (reader.row = 1; reader.row < csv->row_count; ++reader.row) {
        double run_seconds = 0;
        read_row(&reader, &mix->rows[reader.row - 1], &run_seconds);
        if (reader.row > 1 && run_seconds != mix->run_seconds) {
            FAIL(&reader, "run_seconds differs from the rows above; replay one run at a time");
        }
        if (reader.has_failed) {
            complaint->line = csv->rows[reader.row].line;
            return false;
        }
        mix->run_seconds = run_seconds;
    }
    qsort(mix->rows, mix->count, sizeof(*mix->rows), compare_time);
    return true;
}

static bool read_file(bench_mix_t *mix, const char *path)
{
    bine_csv_t csv = {0};
    bine_complaint_t complaint = {0};
    bool is_read =
        bine_csv_read(path, "profile_format", &csv, &complaint) && read_rows(mix, &csv, &complaint);
    bine_csv_free(&csv);
    if (!is_read) {
        bine_complaint_locate(&complaint, path);
        bench_complain("%s", complaint.text);
    }
    return is_read;
}

bool bench_mix_read(bench_mix_t *mix, const char *path)
{
    *mix = (bench_mix_t){0};
    if (bench_any(0 == bench_rank() && !read_file(mix, path))) {
        free(mix->rows);
        return false;
    }
    bench_share(&mix->count, sizeof(mix->count));
    bench_share(&mix->run_seconds, sizeof(mix->run_seconds));
    mix->rows = bench_resize(mix->rows, mix->count, sizeof(*mix->rows));
    bench_share(mix->rows, mix->count * sizeof(*mix->rows));
    return true;
}
