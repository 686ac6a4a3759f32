/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/csv.h"

#include "core/plan/array.h"
#include "core/site/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ",;\t"
#define BLANKS " \t"

typedef struct scanner_t {
    const char *in;
    char *out; /* fields never grow, so a buffer as long as the file holds them all */
    int line;
    char separators[sizeof(SEPARATORS)]; /* all three, until the header shows which is in use */
} scanner_t;

static bool is_blank(const char *text)
{
    return '\0' == text[strspn(text, BLANKS)];
}

static bool is_heading(const char *field, const char *name)
{
    field += strspn(field, BLANKS);
    return 0 == strncasecmp(field, name, strlen(name)) && is_blank(field + strlen(name));
}

static bool ends_field(const scanner_t *scanner)
{
    return NULL != strchr(scanner->separators, *scanner->in)
           || NULL != strchr("\r\n", *scanner->in);
}

/* Takes one character, where LF, CRLF and CR each count as an LF. */
static char take(scanner_t *scanner)
{
    char taken = *scanner->in++;
    if ('\r' != taken && '\n' != taken) {
        return taken;
    }
    scanner->in += '\r' == taken && '\n' == *scanner->in;
    ++scanner->line;
    return '\n';
}

static bool scan_quoted(scanner_t *scanner, bine_complaint_t *complaint)
{
    for (++scanner->in; '"' != scanner->in[0] || '"' == scanner->in[1];) {
        if ('\0' == *scanner->in) {
            return BINE_COMPLAIN(complaint, "a quote is never closed");
        }
        scanner->in += '"' == *scanner->in;
        *scanner->out++ = take(scanner);
    }
    scanner->in += 1 + strspn(scanner->in + 1, " ");
    return ends_field(scanner) || BINE_COMPLAIN(complaint, "text follows a closing quote");
}

static bool scan_field(scanner_t *scanner, bine_complaint_t *complaint)
{
    const char *start = scanner->in + strspn(scanner->in, " ");
    if ('"' == *start) {
        scanner->in = start;
        if (!scan_quoted(scanner, complaint)) {
            return false;
        }
    }
    while (!ends_field(scanner)) {
        *scanner->out++ = take(scanner);
    }
    *scanner->out++ = '\0';
    return true;
}

static bool add_field(bine_csv_t *csv, const char *field, bine_complaint_t *complaint)
{
    if (!BINE_RESERVE(csv->fields, csv->field_capacity, csv->field_count + 1)) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    csv->fields[csv->field_count++] = field;
    return true;
}

/* Adds a row, unless it is blank. The header sets the width, and shorter rows are padded to it. */
static bool scan_row(scanner_t *scanner, bine_csv_t *csv, bine_complaint_t *complaint)
{
    complaint->line = scanner->line;
    bine_csv_row_t row = {scanner->line, csv->field_count};
    size_t filled = 0;
    do {
        const char *field = scanner->out;
        if (!scan_field(scanner, complaint) || !add_field(csv, field, complaint)) {
            return false;
        }
        filled = is_blank(field) ? filled : csv->field_count - row.first_field;
    } while ('\0' != *scanner->in && '\n' != take(scanner));

    if (0 == filled) {
        csv->field_count = row.first_field;
        return true;
    }
    csv->width = 0 == csv->row_count ? csv->field_count : csv->width;
    if (filled > csv->width) {
        return BINE_COMPLAIN(complaint, "the row has %zu fields, but the header %zu", filled,
                             csv->width);
    }
    while (csv->field_count < row.first_field + csv->width) {
        if (!add_field(csv, "", complaint)) {
            return false;
        }
    }
    if (!BINE_RESERVE(csv->rows, csv->row_capacity, csv->row_count + 1)) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    csv->rows[csv->row_count++] = row;
    return true;
}

/* Whether the current line has the heading `key`. `beside` gets the separators on its two sides. */
static bool has_heading(scanner_t line, const char *key, char beside[2])
{
    bine_complaint_t ignored;
    beside[1] = '\0';
    for (const char *field = line.out; scan_field(&line, &ignored); field = line.out) {
        beside[0] = beside[1];
        /* A tab beside a comma or a semicolon is only padding. */
        const char *next = line.in + strspn(line.in, BLANKS);
        line.in = ',' == *next || ';' == *next ? next : line.in;
        beside[1] = NULL == strchr("\r\n", *line.in) ? *line.in++ : '\0';
        line.in += '\t' == beside[1] ? 0 : strspn(line.in, BLANKS);
        if (is_heading(field, key) || '\0' == beside[1]) {
            return is_heading(field, key);
        }
    }
    return false;
}

static bool scan_file(const char *text, const char *key, bine_csv_t *csv,
                      bine_complaint_t *complaint)
{
    csv->text = malloc(strlen(text) + 1);
    if (NULL == csv->text) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    scanner_t scanner = {.in = text, .out = csv->text, .line = 1, .separators = SEPARATORS};
    char beside[2];
    while (!has_heading(scanner, key, beside)) {
        scanner.in += strcspn(scanner.in, "\r\n");
        if ('\0' == take(&scanner)) {
            return BINE_COMPLAIN(complaint, "no line is a header with the column \"%s\"", key);
        }
    }
    int separator = '\0' != beside[0] ? beside[0] : '\0' != beside[1] ? beside[1] : ',';
    snprintf(scanner.separators, sizeof(scanner.separators), "%c", separator);
    if (!scan_row(&scanner, csv, complaint)) {
        return false;
    }
    if (bine_csv_column(csv, key, 0) == csv->width) {
        return BINE_COMPLAIN(complaint,
                             "the header mixes separators; use one, and quote the others");
    }
    while ('\0' != *scanner.in) {
        if (!scan_row(&scanner, csv, complaint)) {
            return false;
        }
    }
    return true;
}

bool bine_csv_read(const char *path, const char *key, bine_csv_t *csv, bine_complaint_t *complaint)
{
    *csv = (bine_csv_t){0};
    complaint->line = 0;
    bine_lines_t file;
    bool is_read =
        bine_lines_read(path, &file, complaint) && scan_file(file.rest, key, csv, complaint);
    free(file.text);
    return is_read;
}

void bine_csv_free(bine_csv_t *csv)
{
    free(csv->rows);
    free((void *) csv->fields);
    free(csv->text);
    *csv = (bine_csv_t){0};
}

size_t bine_csv_column(const bine_csv_t *csv, const char *name, size_t from)
{
    while (from < csv->width && !is_heading(bine_csv_field(csv, 0, from), name)) {
        ++from;
    }
    return from;
}

static void print_field(const char *field)
{
    if (NULL == strpbrk(field, ",\"\n")) {
        fputs(field, stdout);
        return;
    }
    putchar('"');
    for (; '\0' != *field; ++field) {
        if ('"' == *field) {
            putchar('"');
        }
        putchar(*field);
    }
    putchar('"');
}

void bine_csv_print_row(const bine_csv_t *csv, size_t row, size_t column, const char *value)
{
    size_t width = csv->width + (column == csv->width);
    for (size_t i = 0; i < width; ++i) {
        print_field(i == column ? value : bine_csv_field(csv, row, i));
        putchar(i + 1 < width ? ',' : '\n');
    }
}
