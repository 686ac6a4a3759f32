/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/hostlist.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS ", \t\r\n"
#define MOST_DIGITS 18

typedef struct range_t {
    long long first;
    long long last;
    int width; /* numbers are padded with zeros to the length of the first */
} range_t;

typedef struct expansion_t {
    char name[BINE_MAX_HOST_NAME + 1];
    bine_host_visitor_t visit;
    void *context;
    bine_complaint_t *complaint;
} expansion_t;

static bool ends_item(char character)
{
    return NULL != strchr(SEPARATORS, character);
}

/* Returns how many digits the number has, or 0 if it is missing or too long. */
static int read_number(const char **text, long long *number)
{
    *text += strspn(*text, " ");
    size_t digits = strspn(*text, DIGITS);
    *number = strtoll(*text, NULL, 10);
    *text += digits + strspn(*text + digits, " ");
    return digits > MOST_DIGITS ? 0 : (int) digits;
}

/* Moves from the "[" or "," before a range to the "," or "]" after it. */
static bool read_range(const char **text, range_t *range)
{
    ++*text;
    range->width = read_number(text, &range->first);
    range->last = range->first;
    if ('-' == **text) {
        ++*text;
        if (0 == read_number(text, &range->last)) {
            return false;
        }
    }
    return 0 != range->width && (',' == **text || ']' == **text);
}

/* Counts stop growing once they are past the limit, so they cannot overflow. */
static long long saturate(long long count)
{
    return count > BINE_MAX_HOSTS ? BINE_MAX_HOSTS + 1 : count;
}

static bool measure_brackets(const char **text, long long *count, size_t *longest,
                             bine_complaint_t *complaint)
{
    const char *start = *text;
    while (']' != **text) {
        range_t range;
        if (!read_range(text, &range)) {
            return BINE_COMPLAIN(complaint, "\"%.60s\" is not a range such as [01-16,20]%s", start,
                                 NULL == strchr(start, ']') ? ": the \"]\" is missing" : "");
        }
        if (range.last < range.first) {
            return BINE_COMPLAIN(complaint, "the range %lld-%lld runs backwards", range.first,
                                 range.last);
        }
        *count = saturate(*count + range.last - range.first + 1);
        size_t length = (size_t) snprintf(NULL, 0, "%0*lld", range.width, range.last);
        *longest = length > *longest ? length : *longest;
    }
    return true;
}

static bool count_item(const char **text, long long *count, bine_complaint_t *complaint)
{
    const char *start = *text;
    size_t length = 0;
    for (*count = 1; !ends_item(**text); ++*text) {
        size_t longest = 1;
        if ('[' == **text) {
            long long numbers = 0;
            if (!measure_brackets(text, &numbers, &longest, complaint)) {
                return false;
            }
            *count = saturate(*count * numbers);
        } else if (NULL != strchr("]=\"", **text)) {
            return BINE_COMPLAIN(complaint, "\"%.60s\" is not a name: character %d is a stray %c",
                                 start, (int) (*text - start) + 1, **text);
        }
        length += longest;
    }
    return length <= BINE_MAX_HOST_NAME
           || BINE_COMPLAIN(complaint, "the name \"%.20s...\" is longer than %d characters", start,
                            BINE_MAX_HOST_NAME);
}

bool bine_hostlist_count(const char *list, size_t *count, bine_complaint_t *complaint)
{
    const char *text = list + strspn(list, SEPARATORS);
    if ('\0' == *text) {
        return BINE_COMPLAIN(complaint, "a list of names is empty");
    }
    for (; '\0' != *text; text += strspn(text, SEPARATORS)) {
        long long names;
        if (!count_item(&text, &names, complaint)) {
            return false;
        }
        *count += (size_t) names;
        if (*count > BINE_MAX_HOSTS) {
            return BINE_COMPLAIN(complaint, "\"%.60s\" expands past the limit of %d names", list,
                                 BINE_MAX_HOSTS);
        }
    }
    return true;
}

bool bine_hostlist_check_characters(const char *list, bine_complaint_t *complaint)
{
    for (const char *text = list; '\0' != *text; ++text) {
        if (!isalnum((unsigned char) *text) && NULL == strchr("-_.[]" SEPARATORS, *text)) {
            return BINE_COMPLAIN(complaint,
                                 "\"%.60s\" is not a name: character %d is not a letter, a digit, "
                                 "\"-\", \"_\" or \".\"",
                                 list, (int) (text - list) + 1);
        }
    }
    return true;
}

/*
 * Visits every name that `text` expands to, after the `length` characters already in the name.
 * Returns the end of the item, or NULL if the visitor stops the expansion.
 */
static const char *expand_item(expansion_t *expansion, size_t length, const char *text)
{
    char *name = expansion->name;
    while (!ends_item(*text) && '[' != *text) {
        name[length++] = *text++;
    }
    if ('[' != *text) {
        name[length] = '\0';
        return expansion->visit(name, expansion->context, expansion->complaint) ? text : NULL;
    }

    const char *rest = strchr(text, ']') + 1;
    const char *end = rest;
    range_t range;
    while (']' != *text && read_range(&text, &range)) {
        for (long long number = range.first; number <= range.last && NULL != end; ++number) {
            int digits = snprintf(name + length, sizeof(expansion->name) - length, "%0*lld",
                                  range.width, number);
            end = expand_item(expansion, length + (size_t) digits, rest);
        }
    }
    return end;
}

bool bine_hostlist_expand(const char *list, bine_host_visitor_t visit, void *context,
                          bine_complaint_t *complaint)
{
    size_t count = 0;
    if (!bine_hostlist_count(list, &count, complaint)) {
        return false;
    }
    expansion_t expansion = {.visit = visit, .context = context, .complaint = complaint};
    while (NULL != list && '\0' != *(list += strspn(list, SEPARATORS))) {
        list = expand_item(&expansion, 0, list);
    }
    return NULL != list;
}

void bine_host_shorten(const char *name, char short_name[BINE_MAX_HOST_NAME + 1])
{
    bool is_address = '\0' == name[strspn(name, DIGITS ".")];
    snprintf(short_name, BINE_MAX_HOST_NAME + 1, "%.*s", (int) strcspn(name, is_address ? "" : "."),
             name);
}
