/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/parse.h"

#include "core/algorithms/registry.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *skip_blanks(const char *text)
{
    while (isspace((unsigned char) *text)) {
        ++text;
    }
    return text;
}

bool bine_parse_bytes(const char *text, size_t *bytes)
{
    static const char prefixes[] = "kmgt";
    text = skip_blanks(text);
    if (!isdigit((unsigned char) *text)) {
        return false;
    }
    char *end;
    errno = 0;
    unsigned long long value = strtoull(text, &end, 10);
    text = skip_blanks(end);

    int shift = 0;
    const char *prefix = '\0' == *text ? NULL : strchr(prefixes, tolower((unsigned char) *text));
    if (NULL != prefix) {
        shift = 10 * (int) (prefix - prefixes + 1);
        text += 0 == strncasecmp(text + 1, "ib", 2) ? 2 : 1;
    }
    text += 'b' == tolower((unsigned char) *text);

    if (0 != errno || '\0' != *skip_blanks(text)
        || value > (unsigned long long) SIZE_MAX >> shift) {
        return false;
    }
    *bytes = (size_t) (value << shift);
    return true;
}

bool bine_parse_int(const char *text, int *value)
{
    char *end;
    errno = 0;
    long number = strtol(text, &end, 10);
    if (0 != errno || end == text || '\0' != *skip_blanks(end) || number < INT_MIN
        || number > INT_MAX) {
        return false;
    }
    *value = (int) number;
    return true;
}

bool bine_list_has(const char *list, const char *name)
{
    size_t length = strcspn(list, ",");
    return (strlen(name) == length && 0 == strncmp(list, name, length))
           || ('\0' != list[length] && bine_list_has(list + length + 1, name));
}

bool bine_parse_algorithm(const char *text, bine_collective_t collective, int *number)
{
    char name[64];
    int end = 0;
    if (1 != sscanf(text, "%63s %n", name, &end) || '\0' != text[end]) {
        return false;
    }

    int found = -1;
    const bine_algorithm_t *algorithm = bine_algorithm_by_name(collective, name);
    if (NULL != algorithm) {
        found = algorithm->number;
    } else if (0 == strcasecmp(name, "auto")) {
        found = BINE_AUTO;
    } else if (0 == strcasecmp(name, "fallback")) {
        found = BINE_FALLBACK;
    } else if (!bine_parse_int(name, &found)
               || (BINE_AUTO != found && BINE_FALLBACK != found
                   && NULL == bine_algorithm_by_number(collective, found))) {
        return false;
    }
    *number = found;
    return true;
}
