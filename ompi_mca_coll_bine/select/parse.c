/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "select/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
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
