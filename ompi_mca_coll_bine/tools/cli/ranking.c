/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/ranking.h"

#include "core/plan/arithmetic.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *bine_format_bytes(double bytes, char text[BINE_FIGURE_CAPACITY])
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    size_t unit = 0;
    for (; bytes >= 1023.995 && unit + 1 < sizeof(units) / sizeof(*units); ++unit) {
        bytes /= 1024;
    }
    snprintf(text, BINE_FIGURE_CAPACITY, "%.*f %s", 0 == unit ? 0 : 2, bytes, units[unit]);
    return text;
}

static const char *format_figure(double figure, bine_format_t format, bool as_csv,
                                 char text[BINE_FIGURE_CAPACITY])
{
    if (isnan(figure)) {
        return as_csv ? "" : "-";
    }
    if (BINE_AS_LEVEL == format) {
        return bine_level_name((int) -figure, text);
    }
    if (BINE_AS_BYTES == format && !as_csv) {
        return bine_format_bytes(figure, text);
    }
    int ratio_digits = as_csv ? 6 : 3;
    snprintf(text, BINE_FIGURE_CAPACITY, "%.*f", BINE_AS_RATIO == format ? ratio_digits : 0,
             figure);
    return text;
}

static int compare_rows(const void *left, const void *right)
{
    const bine_ranked_t *a = left;
    const bine_ranked_t *b = right;
    for (int i = 0; i < BINE_MAX_COLUMNS; ++i) {
        if (islessgreater(a->figures[i], b->figures[i])) {
            return a->figures[i] < b->figures[i] ? -1 : 1;
        }
    }
    return a->algorithm->number - b->algorithm->number;
}

static void print_csv(const bine_ranking_t *ranking)
{
    fputs("algorithm", stdout);
    for (const bine_column_t *column = ranking->columns; NULL != column->name; ++column) {
        printf(",%s", column->name);
    }
    putchar('\n');
    for (const bine_ranked_t *row = ranking->rows; row < ranking->rows + ranking->count; ++row) {
        fputs(row->algorithm->name, stdout);
        for (int i = 0; NULL != ranking->columns[i].name; ++i) {
            char text[BINE_FIGURE_CAPACITY];
            printf(",%s", format_figure(row->figures[i], ranking->columns[i].format, true, text));
        }
        putchar('\n');
    }
}

static void print_table(const bine_ranking_t *ranking)
{
    int name_width = (int) strlen("ALGORITHM");
    for (int row = 0; row < ranking->count; ++row) {
        name_width = bine_max(name_width, (int) strlen(ranking->rows[row].algorithm->name));
    }
    printf("%-*s", name_width, "ALGORITHM");
    for (const bine_column_t *column = ranking->columns; NULL != column->name; ++column) {
        fputs("  ", stdout);
        for (const char *letter = column->name; '\0' != *letter; ++letter) {
            putchar('_' == *letter ? ' ' : toupper((unsigned char) *letter));
        }
    }
    putchar('\n');

    for (const bine_ranked_t *row = ranking->rows; row < ranking->rows + ranking->count; ++row) {
        printf("%-*s", name_width, row->algorithm->name);
        for (int i = 0; NULL != ranking->columns[i].name; ++i) {
            char text[BINE_FIGURE_CAPACITY];
            printf("  %*s", (int) strlen(ranking->columns[i].name),
                   format_figure(row->figures[i], ranking->columns[i].format, false, text));
        }
        putchar('\n');
    }
}

void bine_ranking_print(bine_ranking_t *ranking, bool as_csv)
{
    qsort(ranking->rows, (size_t) ranking->count, sizeof(*ranking->rows), compare_rows);
    (as_csv ? print_csv : print_table)(ranking);
}
