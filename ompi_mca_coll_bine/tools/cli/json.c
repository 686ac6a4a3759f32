/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/json.h"

#include <string.h>

static void print_quoted(const char *text, size_t length, FILE *stream)
{
    fputc('"', stream);
    for (size_t i = 0; i < length; ++i) {
        unsigned char letter = (unsigned char) text[i];
        fprintf(stream, letter < ' ' || '"' == letter || '\\' == letter ? "\\u%04x" : "%c", letter);
    }
    fputc('"', stream);
}

void bine_json_string(const char *text, FILE *stream)
{
    print_quoted(text, strlen(text), stream);
}

void bine_json_words(const char *words, FILE *stream)
{
    fputc('[', stream);
    for (const char *word = words; '\0' != *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        fputs(word == words ? "" : ", ", stream);
        print_quoted(word, length, stream);
        word += length;
    }
    fputc(']', stream);
}
