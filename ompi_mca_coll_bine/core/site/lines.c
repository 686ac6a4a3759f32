/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/lines.h"

#include "core/plan/arithmetic.h"
#include "core/plan/array.h"
#include "core/site/spelling.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CHUNK 65536

static char *skip_mark(char *text)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    return text + (0 == strncmp(text, BYTE_ORDER_MARK, mark) ? mark : 0);
}

static bool read_stream(FILE *stream, bine_lines_t *lines, bine_complaint_t *complaint)
{
    size_t capacity = 0;
    for (size_t length = 0; length <= BINE_MAX_FILE_MIB * BINE_MIB;) {
        if (!BINE_RESERVE(lines->text, capacity, length + CHUNK + 1)) {
            return BINE_COMPLAIN(complaint, "out of memory");
        }
        size_t bytes = fread(lines->text + length, 1, CHUNK, stream);
        if (NULL != memchr(lines->text + length, '\0', bytes)) {
            return BINE_COMPLAIN(complaint, "the file is binary or UTF-16: save it as UTF-8 text");
        }
        length += bytes;
        lines->text[length] = '\0';
        if (bytes < CHUNK) {
            return !ferror(stream) || BINE_COMPLAIN(complaint, "%s", strerror(errno));
        }
    }
    return BINE_COMPLAIN(complaint, "the file is past the limit of %d MiB", BINE_MAX_FILE_MIB);
}

bool bine_lines_read(const char *path, bine_lines_t *lines, bine_complaint_t *complaint)
{
    *lines = (bine_lines_t){0};
    FILE *stream = fopen(path, "r");
    if (NULL == stream) {
        return BINE_COMPLAIN(complaint, "%s", strerror(errno));
    }
    bool is_read = read_stream(stream, lines, complaint);
    fclose(stream);
    lines->rest = is_read ? skip_mark(lines->text) : NULL;
    return is_read;
}

/* Takes one line of the file, which may end in LF, CRLF or CR. */
static char *take_line(bine_lines_t *lines)
{
    char *line = lines->rest;
    char *end = line + strcspn(line, "\r\n");
    lines->rest = end + ('\0' != *end) + (0 == strncmp(end, "\r\n", 2));
    ++lines->lines_read;
    line[strcspn(line, "#\r\n")] = '\0';
    bine_spelling_plain_spaces(line);
    return line;
}

char *bine_lines_next(bine_lines_t *lines, int *number)
{
    while ('\0' != *lines->rest) {
        *number = lines->lines_read + 1;
        char *line = lines->rest;
        char *end = line;
        bool continues;
        do {
            const char *part = take_line(lines);
            size_t length = strlen(part);
            while (length > 0 && NULL != strchr(" \t", part[length - 1])) {
                --length;
            }
            continues = length > 0 && '\\' == part[length - 1];
            memmove(end, part, length - continues);
            end += length - continues;
        } while (continues && '\0' != *lines->rest);
        *end = '\0';

        /* A spreadsheet saves an empty row as its separators. */
        if ('\0' != line[strspn(line, " \t,;\"")]) {
            return bine_text_trim(line, " \t");
        }
    }
    return NULL;
}

char *bine_text_trim(char *text, const char *characters)
{
    text += strspn(text, characters);
    size_t length = strlen(text);
    while (length > 0 && NULL != strchr(characters, text[length - 1])) {
        --length;
    }
    text[length] = '\0';
    return text;
}
