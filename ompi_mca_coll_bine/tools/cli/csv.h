/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads CSV as editors and spreadsheets save it, and writes it with the quoting of RFC 4180.
 *
 *   job;nodes;groups
 *   "a; first try";32;16+16
 */

#ifndef BINE_TOOLS_CLI_CSV_H
#define BINE_TOOLS_CLI_CSV_H

#include "core/site/complaint.h"

#include <stddef.h>

typedef struct bine_csv_row_t {
    int line;
    size_t first_field;
} bine_csv_row_t;

/* Row 0 is the header. Every row has `width` fields. */
typedef struct bine_csv_t {
    size_t width;
    bine_csv_row_t *rows;
    size_t row_count;
    const char **fields;
    size_t field_count;

    char *text; /* what the fields point into */
    size_t row_capacity;
    size_t field_capacity;
} bine_csv_t;

/*
 * The header is the first line that has the column `key`. The separator beside that heading (comma,
 * semicolon or tab) applies to the whole file. Lines above the header and empty rows are dropped.
 * After a failure, complaint->line is the line at fault, or 0. Free the table either way.
 */
bool bine_csv_read(const char *path, const char *key, bine_csv_t *csv, bine_complaint_t *complaint);
void bine_csv_free(bine_csv_t *csv);

/* The first column from `from` on with this name, in any letter case, or csv->width if none. */
size_t bine_csv_column(const bine_csv_t *csv, const char *name, size_t from);

static inline const char *bine_csv_field(const bine_csv_t *csv, size_t row, size_t column)
{
    return csv->fields[csv->rows[row].first_field + column];
}

/* Prints a row with `value` in `column`, which may be one past the last. */
void bine_csv_print_row(const bine_csv_t *csv, size_t row, size_t column, const char *value);

#endif
