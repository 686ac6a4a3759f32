/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/location.h"

#include "core/site/lines.h"
#include "core/site/names.h"

#include <ctype.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_dots(const char *text)
{
    int dots = 0;
    for (; '\0' != *text; ++text) {
        dots += '.' == *text;
    }
    return dots;
}

void bine_path_add(char path[BINE_GROUP_NAME_BYTES], const char *name, size_t length)
{
    size_t used = strlen(path);
    snprintf(path + used, BINE_GROUP_NAME_BYTES - used, "%s%.*s", 0 == used ? "" : ",",
             (int) length, name);
}

void bine_path_keys(const char *path, bine_location_t *place)
{
    for (int level = BINE_GROUP; level < BINE_LEVELS && '\0' != *path; ++level) {
        place->keys[level] = bine_name_hash(path);
        path += strcspn(path, ",");
        path += ',' == *path;
    }
}

/* The length of the prefix of `path` that names the group at `level`, or 0 if it has no switch. */
static size_t switches_down_to(const char *path, int level)
{
    /* If the host has no switch at that level, the prefix goes on to the next switch below. */
    size_t length = strcspn(path, ".");
    for (int below = count_dots(path);
         below > 0 && (below > level || 0 == length || '.' == path[length - 1]); --below) {
        length += 1 + strcspn(path + length + 1, ".");
    }
    return strspn(path, ".") < length ? length : 0;
}

bool bine_group_from_switches(const char *path, int level, char group[BINE_GROUP_NAME_BYTES])
{
    group[0] = '\0';
    int last = BINE_ALL_LEVELS == level ? count_dots(path) : level;
    for (int each = BINE_ALL_LEVELS == level ? 0 : level; each <= last; ++each) {
        bine_path_add(group, path, switches_down_to(path, each));
    }
    return '\0' != group[0];
}

/*
 * The length of an address without its final ".NODE". Names may have dots of their own, so counting
 * dots is only the fallback for when the node's name does not match.
 */
static size_t length_of_switches(const char *address, int levels, const char *node)
{
    size_t length = strlen(address);
    if (NULL != node && strlen(node) < length) {
        length -= strlen(node) + 1;
        if ('.' == address[length] && 0 == strcmp(address + length + 1, node)) {
            return length;
        }
    }
    for (length = strcspn(address, "."); levels > 1; --levels) {
        length += 1 + strcspn(address + length + 1, ".");
    }
    return length;
}

/* Shortens each level's list to its first switch, so that "s[1-2].a,b" becomes "s1.a". */
static void keep_first_switches(char *path)
{
    char *end = path;
    bool is_in_range = false;
    bool is_past_first = false;
    for (const char *next = path; '\0' != *next; ++next) {
        if ('.' == *next) {
            is_in_range = is_past_first = false;
        }
        is_past_first |= ',' == *next || (is_in_range && !isdigit((unsigned char) *next));
        is_in_range |= '[' == *next;
        if (!is_past_first && '[' != *next) {
            *end++ = *next;
        }
    }
    *end = '\0';
}

bool bine_group_from_slurm(const char *address, const char *pattern, const char *node, int level,
                           char group[BINE_GROUP_NAME_BYTES])
{
    if (NULL == address) {
        return false;
    }
    int levels = count_dots(NULL != pattern ? pattern : address);
    if (0 == levels || levels > count_dots(address)) {
        return false;
    }
    /* In a ring or a torus, the node's position follows a colon. */
    bool has_position = NULL != pattern && NULL != strchr(pattern, ':');
    char *path = strndup(address, has_position ? strcspn(address, ":")
                                               : length_of_switches(address, levels, node));
    if (NULL == path) {
        return false;
    }
    keep_first_switches(path);
    bool has_group = bine_group_from_switches(path, level, group);
    free(path);
    return has_group;
}

bool bine_group_from_xname_file(const char *path, int level, char group[BINE_GROUP_NAME_BYTES])
{
    bine_lines_t lines;
    bine_complaint_t ignored;
    const char *xname =
        bine_lines_read(path, &lines, &ignored) ? bine_lines_next(&lines, &ignored.line) : NULL;
    int cabinet_end = 0;
    int chassis_end = 0;
    bool is_xname =
        NULL != xname
        && 0 == sscanf(xname, "%*1[xX]%*[0-9]%n%*1[cC]%*[0-9]%n", &cabinet_end, &chassis_end)
        && 0 != chassis_end;
    if (is_xname) {
        snprintf(group, BINE_GROUP_NAME_BYTES, "%.*s", 0 == level ? chassis_end : cabinet_end,
                 xname);
    }
    free(lines.text);
    return is_xname;
}

#define FROM_VARIABLE "env:"

/* Returns the regular expression, or NULL if none. `variable` gets the NAME of env:NAME, or "". */
static const char *split_pattern(const char *pattern, char variable[BINE_GROUP_NAME_BYTES])
{
    variable[0] = '\0';
    if (0 != strncasecmp(pattern, FROM_VARIABLE, strlen(FROM_VARIABLE))) {
        return pattern;
    }
    pattern += strlen(FROM_VARIABLE);
    size_t length = strcspn(pattern, ":");
    bine_path_add(variable, pattern, length);
    return '\0' == pattern[length] ? NULL : pattern + length + 1;
}

bool bine_pattern_check(const char *pattern, bine_complaint_t *complaint)
{
    char variable[BINE_GROUP_NAME_BYTES];
    const char *text = split_pattern(pattern, variable);
    if (text != pattern && '\0' == variable[0]) {
        return BINE_COMPLAIN(complaint, "it names no variable");
    }
    if (NULL == text) {
        return true;
    }
    regex_t expression;
    int error = regcomp(&expression, text, REG_EXTENDED | REG_ICASE);
    if (0 != error) {
        regerror(error, &expression, complaint->text, sizeof(complaint->text));
        return false;
    }
    size_t parts = expression.re_nsub;
    regfree(&expression);
    return (1 <= parts && parts <= BINE_NETWORK_LEVELS)
           || BINE_COMPLAIN(complaint, "it needs 1 to %d parts in parentheses",
                            BINE_NETWORK_LEVELS);
}

bool bine_group_from_pattern(const char *pattern, const char *host,
                             char group[BINE_GROUP_NAME_BYTES])
{
    char variable[BINE_GROUP_NAME_BYTES];
    const char *text = split_pattern(pattern, variable);
    const char *subject = text == pattern ? host : getenv(variable);
    group[0] = '\0';
    regex_t expression;
    if (NULL != subject && NULL == text) {
        bine_path_add(group, subject, strlen(subject));
    } else if (NULL != subject && 0 == regcomp(&expression, text, REG_EXTENDED | REG_ICASE)) {
        regmatch_t parts[BINE_NETWORK_LEVELS + 1];
        bool matches = 0 == regexec(&expression, subject, BINE_NETWORK_LEVELS + 1, parts, 0);
        /* The parts come largest group first, but a path starts with the smallest. */
        for (size_t i = expression.re_nsub; matches && i > 0; --i) {
            if (parts[i].rm_so >= 0) {
                bine_path_add(group, subject + parts[i].rm_so,
                              (size_t) (parts[i].rm_eo - parts[i].rm_so));
            }
        }
        regfree(&expression);
    }
    return '\0' != group[0];
}

void bine_locality_keys(const char *locality, bine_location_t *place)
{
    static const char *const tags[] = {
        [BINE_CACHE] = "L3", [BINE_DOMAIN] = "NM", [BINE_SOCKET] = "SK"};
    for (const char *field = locality; '\0' != *field; field += ':' == *field) {
        size_t length = strcspn(field, ":");
        for (int level = 0; length > 2 && level < BINE_NODE; ++level) {
            if (0 == strncmp(field, tags[level], 2)
                && 2 + strspn(field + 2, "0123456789") == length) {
                place->keys[level] = strtoull(field + 2, NULL, 10) + 1;
            }
        }
        field += length;
    }
}
