/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/spelling.h"

#include <ctype.h>
#include <iconv.h>
#include <limits.h>
#include <stddef.h>
#include <string.h>

#define REMOVED '\0'
#define ACCENTED '?'
#define COMBINING '\b'  /* an accent on the letter before */
#define FULL_WIDTH '\a' /* the range maps to ASCII, in order from "!" */

typedef struct replacement_t {
    unsigned first;
    unsigned last;
    char plain;
} replacement_t;

static const replacement_t spaces[] = {
    {0x00a0, 0x00a0, ' '},
    {0x2000, 0x200a, ' '},
    {0x202f, 0x202f, ' '},
    {0x205f, 0x205f, ' '},
    {0x3000, 0x3000, ' '},
    {0x00ad, 0x00ad, REMOVED},
    {0x200b, 0x200f, REMOVED},
    {0x202a, 0x202e, REMOVED},
    {0x2060, 0x2060, REMOVED},
    {0xfeff, 0xfeff, REMOVED},
    {0},
};

static const replacement_t lookalikes[] = {
    {0x00c0, 0x024f, ACCENTED}, {0x1e00, 0x1eff, ACCENTED},   {0x0300, 0x036f, COMBINING},
    {0x2010, 0x2015, '-'},      {0x2212, 0x2212, '-'},        {0x2018, 0x2019, '\''},
    {0x201c, 0x201e, '"'},      {0xff01, 0xff5e, FULL_WIDTH}, {0},
};

/* Decodes one character and returns its length. An invalid byte has length 1 and code 0. */
static size_t decode(iconv_t from_utf8, char *text, unsigned *code)
{
    wchar_t wide = 0;
    char *in = text;
    char *out = (char *) &wide;
    iconv(from_utf8, &in, &(size_t){strnlen(text, MB_LEN_MAX)}, &out, &(size_t){sizeof(wide)});
    *code = (unsigned) wide;
    return in == text ? 1 : (size_t) (in - text);
}

static void replace(char *text, const replacement_t *table)
{
    char *end = text;
    while (isascii(*end) && '\0' != *end) {
        ++end;
    }
    if ('\0' == *end) {
        return;
    }
    iconv_t from_utf8 = iconv_open("WCHAR_T", "UTF-8");
    for (char *next = end; '\0' != *next;) {
        unsigned code;
        size_t length = decode(from_utf8, next, &code);
        const replacement_t *row = table;
        while (0 != row->first && (code < row->first || code > row->last)) {
            ++row;
        }
        if (0 == row->first) {
            end = (char *) memmove(end, next, length) + length;
        } else if (COMBINING == row->plain && end > text) {
            end[-1] = ACCENTED;
        } else if (FULL_WIDTH == row->plain) {
            *end++ = (char) ('!' + code - row->first);
        } else if (REMOVED != row->plain) {
            *end++ = row->plain;
        }
        next += length;
    }
    *end = '\0';
    iconv_close(from_utf8);
}

void bine_spelling_plain_spaces(char *text)
{
    replace(text, spaces);
}

void bine_spelling_outline(char *name)
{
    replace(name, lookalikes);
    char *end = name;
    for (const char *next = name; '\0' != *next; ++next) {
        if (' ' != next[0] || ' ' != next[1]) {
            *end++ = *next;
        }
    }
    *end = '\0';
}
