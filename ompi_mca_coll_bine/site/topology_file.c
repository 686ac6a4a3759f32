/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "site/topology_file.h"

#include "site/hostlist.h"
#include "site/switches.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PADDING " \t,;\"'"

/* The length of the first field. Brackets and quotes hide separators. */
static size_t field_length(const char *text, const char *separators)
{
    char closer = '\0';
    size_t length = 0;
    for (; '\0' != text[length]; ++length) {
        char character = text[length];
        if ('\0' != closer) {
            closer = character == closer ? '\0' : closer;
        } else if (NULL != strchr(separators, character)) {
            break;
        } else if (NULL != strchr("[\"'", character)) {
            closer = '[' == character ? ']' : character;
        }
    }
    return length;
}

/* Commas also join hosts, and spaces may be part of a group's name, so the order matters. */
static bool split_row(char *line, char *fields[2], bine_complaint_t *complaint)
{
    static const char *const kinds[] = {";\t", " ", ","};
    line = bine_text_trim(line, " \t,;");
    for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); ++i) {
        char *first_end = line + field_length(line, kinds[i]);
        char *second = first_end + strspn(first_end, " \t,;");
        if ('\0' == *second) {
            continue;
        }
        if ('\0' != second[field_length(second, kinds[i])]) {
            return BINE_COMPLAIN(complaint, "expected HOST GROUP, but \"%.60s\" has more fields",
                                 line);
        }
        *first_end = '\0';
        fields[0] = bine_text_trim(line, PADDING);
        fields[1] = bine_text_trim(second, PADDING);
        return '\0' != *fields[1] || BINE_COMPLAIN(complaint, "%.60s has no group", fields[0]);
    }
    return BINE_COMPLAIN(complaint, "expected HOST GROUP, but \"%.60s\" %s", line,
                         NULL != strchr(line, '[') && NULL == strchr(line, ']') ? "lacks a \"]\""
                                                                                : "is one field");
}

static bool is_host_heading(const char *field)
{
    static const char *const headings[] = {"host",     "hosts",     "hostname",  "hostnames",
                                           "hostlist", "host name", "node name", "node",
                                           "nodes",    "nodename",  "nodenames", "nodelist"};
    for (size_t i = 0; i < sizeof(headings) / sizeof(*headings); ++i) {
        if (0 == strcasecmp(field, headings[i])) {
            return true;
        }
    }
    return false;
}

static bool add_row(bine_host_map_t *map, const char *hosts, const char *group,
                    bine_complaint_t *complaint)
{
    if (NULL != strchr(group, ',')) {
        return BINE_COMPLAIN(complaint, "expected one group, but found \"%.60s\"", group);
    }
    return bine_host_map_add(map, hosts, group, complaint);
}

static bool read_rows(char *line, bine_lines_t *lines, bine_host_map_t *map,
                      bine_complaint_t *complaint)
{
    size_t listed_hosts = 0;
    int host_column = 0;
    bine_complaint_t title = {0}; /* a fault that a header line further down would excuse */
    for (; NULL != line; line = bine_lines_next(lines, &complaint->line)) {
        char *fields[2];
        bool is_at_top = 0 == listed_hosts;
        if (!split_row(line, fields, complaint)) {
            if (!is_at_top) {
                return false;
            }
            title = 0 == title.line ? *complaint : title;
        } else if (is_at_top && (is_host_heading(fields[0]) || is_host_heading(fields[1]))) {
            host_column = is_host_heading(fields[0]) ? 0 : 1;
            title.line = 0;
        } else if (0 != title.line) {
            break;
        } else if (!bine_hostlist_count(fields[host_column], &listed_hosts, complaint)
                   || !add_row(map, fields[host_column], fields[1 - host_column], complaint)) {
            return false;
        }
    }
    *complaint = title;
    return 0 == title.line;
}

static bool read_map(bine_lines_t *lines, int level, bine_host_map_t *map,
                     bine_complaint_t *complaint)
{
    char *line = bine_lines_next(lines, &complaint->line);
    /* Excel's hint at the separator. */
    if (NULL != line && 0 == strncasecmp(line, "sep=", strlen("sep="))) {
        line = bine_lines_next(lines, &complaint->line);
    }
    bool is_slurm = NULL != line && NULL != strchr(line, '=');
    if (is_slurm ? !bine_switches_read(line, lines, level, map, complaint)
                 : !read_rows(line, lines, map, complaint)) {
        return false;
    }
    complaint->line = 0;
    return 0 != map->hosts.count || BINE_COMPLAIN(complaint, "the file names no hosts");
}

bool bine_topology_file_read(const char *path, int level, bine_host_map_t *map,
                             bine_complaint_t *complaint)
{
    *map = (bine_host_map_t){0};
    complaint->line = 0;
    bine_lines_t lines;
    bool is_read =
        bine_lines_read(path, &lines, complaint) && read_map(&lines, level, map, complaint);
    free(lines.text);
    if (!is_read) {
        bine_host_map_free(map);
        bine_complaint_locate(complaint, path);
    }
    return is_read;
}
