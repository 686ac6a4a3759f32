/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/group_table.h"

#include "core/plan/arithmetic.h"
#include "core/plan/array.h"
#include "core/site/hostlist.h"
#include "core/site/lines.h"
#include "core/site/location.h"
#include "core/site/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PADDING " \t,;\"'"
#define NUMBERING "0123456789[]-_."

#define REMEDY "quote a group that has spaces, and put remarks after a \"#\""

#define MOST_COLUMNS 32

typedef struct header_t {
    const char *separators; /* NULL if there is no header */
    int host_column;
    int group_columns[BINE_NETWORK_LEVELS];
    int data_columns; /* the number of columns that are neither hosts nor remarks */
    bool has_remarks;
    bool says_group;
    bool names_levels; /* every data column has a usual heading, such as "rack" or "cell" */
} header_t;

typedef struct row_t {
    char *hosts;
    char *groups[BINE_NETWORK_LEVELS];
    int levels;
} row_t;

/* The groups of one column. */
typedef struct column_t {
    bine_names_t names;
    bine_names_t outlines;
    int *larger; /* for each group, the number of the next column's group that contains it */
    size_t larger_capacity;
} column_t;

typedef struct table_t {
    bine_group_map_t *map;
    int level;
    header_t header;
    int nesting[BINE_NETWORK_LEVELS]; /* the header's data columns, smallest groups first */
    size_t listed_hosts;
    column_t columns[BINE_NETWORK_LEVELS];
    int levels;          /* the number of groups in the first row, or 0 before it is read */
    int first_line;      /* the first row's line number, for messages */
    bool has_spaced_row; /* some row shows beyond doubt that spaces separate the columns */
    int doubtful_line;   /* the index of the first line whose two readings differ, or -1 */
} table_t;

static const header_t no_header = {0};

/* The length of the first field. A separator inside brackets or quotes does not end it. */
static size_t field_length(const char *text, const char *separators)
{
    char closer = '\0';
    size_t length = 0;
    for (; '\0' != text[length]; ++length) {
        char character = text[length];
        bool is_in_word = length > 0 && isalnum((unsigned char) text[length - 1]);
        if ('\0' != closer) {
            closer = character == closer ? '\0' : closer;
        } else if (NULL != strchr(separators, character)) {
            break;
        } else if (NULL != strchr(is_in_word ? "[" : "[\"'", character)) {
            closer = '[' == character ? ']' : character;
        }
    }
    return length;
}

/* Writes a heading's letters and digits between spaces, such as " hostname " for "Host name:". */
static const char *heading_word(const char *field, size_t length, char *word, size_t bytes)
{
    char *end = word;
    *end++ = ' ';
    for (size_t i = 0; i < length && end + 2 < word + bytes; ++i) {
        if (isalnum((unsigned char) field[i])) {
            *end++ = (char) tolower((unsigned char) field[i]);
        }
    }
    memcpy(end, " ", sizeof(" "));
    return word;
}

static bool split_header(const char *line, const char *separators, header_t *header)
{
    static const char hosts[] = " host hosts hostname hostnames hostlist "
                                "node nodes nodename nodenames nodelist ";
    static const char remarks[] = " remark remarks note notes comment comments description ";
    static const char levels[] = " group largergroup level rack row cell pod island switch leaf "
                                 "spine core block chassis cabinet ";
    *header = (header_t){.separators = separators, .host_column = -1, .names_levels = true};
    for (int column = 0; '\0' != *(line += strspn(line, " \t,;")); ++column) {
        size_t length = field_length(line, separators);
        char buffer[32];
        const char *word = heading_word(line, length, buffer, sizeof(buffer));
        line += length;
        bool is_one_of_two = column < 2 && 0 == header->data_columns && '\0' == *line;
        if (header->host_column < 0 && NULL != strstr(hosts, word)) {
            header->host_column = column;
        } else if (!is_one_of_two && NULL != strstr(remarks, word)) {
            header->has_remarks = true;
        } else {
            header->group_columns[header->data_columns % BINE_NETWORK_LEVELS] = column;
            header->says_group |= word == strstr(word, " group");
            ++header->data_columns;
            memcpy(buffer + 1 + strcspn(buffer + 1, " 0123456789"), " ", sizeof(" "));
            header->names_levels &= NULL != strstr(levels, buffer);
        }
    }
    return header->host_column >= 0 && header->data_columns > 0;
}

/*
 * A title may also have the word "host", so a line split by spaces is a header only if it has just
 * a host and a group column, or if all its groups have usual headings.
 */
static bool find_header(const char *line, header_t *header)
{
    return split_header(line, ";\t", header) || split_header(line, ",", header)
           || (split_header(line, " ", header)
               && (1 == header->data_columns ? 1 == header->host_column + header->group_columns[0]
                                             : header->names_levels));
}

static bool differ_only_in_numbers(const char *host, const char *other)
{
    for (;; ++host, ++other) {
        host += strspn(host, NUMBERING);
        other += strspn(other, NUMBERING);
        if (!isalpha((unsigned char) *host) || 0 != strncasecmp(host, other, 1)) {
            return !isalpha((unsigned char) *host) && !isalpha((unsigned char) *other);
        }
    }
}

/*
 * "n1,East 1" may be one host in "East 1", or two hosts in "1". There is no doubt if the word
 * before the space has a range, or is named like the first host.
 */
static bool has_two_readings(const char *line)
{
    const char *space = line + field_length(line, " ");
    const char *word = space;
    while (word > line && NULL == strchr(",]", word[-1])) {
        --word;
    }
    return '\0' != *space && word > line && word < space && ',' == word[-1]
           && !differ_only_in_numbers(line, word);
}

/*
 * Picks a row's separators. Semicolons and tabs are tried first, because a comma may also join
 * hosts and a space may be part of a group's name.
 */
static const char *separators_of(const char *line, const header_t *header)
{
    if (header->has_remarks) {
        return header->separators;
    }
    size_t comma = field_length(line, ",");
    bool has_comma_header = NULL != header->separators && ',' == header->separators[0];
    if ('\0' != line[field_length(line, ";\t")]) {
        return ";\t";
    }
    if (has_comma_header && '\0' != line[comma]
        && (0 != header->host_column || header->data_columns > 1 || ' ' == line[comma + 1]
            || has_two_readings(line))) {
        return ",";
    }
    return '\0' != line[field_length(line, " ")] ? " " : ",";
}

/* In a table with remarks, an empty field counts as a column. Otherwise it is only padding. */
static char *next_field(char *field, const char *separators, bool has_remarks)
{
    char *end = field + field_length(field, separators);
    end += '\0' != *end;
    return end + strspn(end, has_remarks ? " " : " \t,;");
}

static bool check_group(const row_t *row, int level, bine_complaint_t *complaint)
{
    const char *group = row->groups[level];
    if ('\0' == *group) {
        return BINE_COMPLAIN(complaint, "%.60s has no group%s", row->hosts,
                             0 == level ? "" : " in one of its columns");
    }
    return NULL == strpbrk(group, ",\033")
           || BINE_COMPLAIN(complaint, "expected one group in plain text, but found \"%.60s\"",
                            group);
}

static bool parse_row(char *line, const header_t *header, row_t *row, bine_complaint_t *complaint)
{
    const char *separators = separators_of(line, header);
    if ('\0' == line[field_length(line, separators)]) {
        return BINE_COMPLAIN(complaint, "expected HOST GROUP, but \"%.60s\" %s", line,
                             NULL != strchr(line, '[') && NULL == strchr(line, ']')
                                 ? "lacks a \"]\""
                                 : "is one field");
    }
    char *fields[MOST_COLUMNS];
    int count = 0;
    for (int column = 0, offset = 0; column < MOST_COLUMNS; ++column) {
        fields[column] = line + offset;
        count += '\0' != line[offset];
        offset = (int) (next_field(line + offset, separators, header->has_remarks) - line);
    }
    bool has_header = NULL != header->separators;
    row->levels = has_header ? header->data_columns : count - 1;
    if (count > (has_header ? 1 + row->levels : 1 + BINE_NETWORK_LEVELS) && !header->has_remarks) {
        return BINE_COMPLAIN(complaint,
                             "expected HOST GROUP, but \"%.60s\" has more fields; " REMEDY, line);
    }
    for (int column = 0; column < count; ++column) {
        fields[column][field_length(fields[column], separators)] = '\0';
    }
    row->hosts = bine_text_trim(fields[header->host_column % MOST_COLUMNS], PADDING);
    for (int level = 0; level < row->levels || 0 == level; ++level) {
        int column = has_header ? header->group_columns[level] : 1 + level;
        row->groups[level] = bine_text_trim(fields[column % MOST_COLUMNS], PADDING);
        if (!check_group(row, level, complaint)) {
            return false;
        }
    }
    if (!has_header && row->levels > 1 && ',' == separators[0]
        && differ_only_in_numbers(row->hosts, row->groups[0])) {
        return BINE_COMPLAIN(complaint,
                             "%.60s may be a host or a group; put a space before the groups, or "
                             "add a header",
                             row->groups[0]);
    }
    return bine_hostlist_check_characters(row->hosts, complaint);
}

/* A new group must not be an old one in another spelling, such as "east." after "east". */
static bool check_spelling(column_t *column, const char *group, bine_complaint_t *complaint)
{
    char *outline = strdup(group);
    int known = column->outlines.count;
    int number = -1;
    if (NULL != outline) {
        bine_spelling_outline(outline);
        number = bine_names_add(&column->outlines, bine_text_trim(outline, ".:!" PADDING));
    }
    free(outline);
    if (number < 0) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    return number == known
           || BINE_COMPLAIN(complaint,
                            "the group \"%.60s\" differs from \"%.60s\" only in punctuation, "
                            "spaces or accents; spell them alike, or rename one",
                            group, bine_names_at(&column->names, number));
}

/*
 * Records a row's groups, the largest first. A group that lies in two larger ones is an error,
 * because it shows that the columns are not nested levels.
 */
static bool add_groups(table_t *table, const row_t *row, bine_complaint_t *complaint)
{
    for (int level = row->levels - 1, larger = 0; level >= 0; --level) {
        column_t *column = &table->columns[level];
        int known = column->names.count;
        int number = BINE_RESERVE(column->larger, column->larger_capacity, (size_t) known + 1)
                         ? bine_names_add(&column->names, row->groups[level])
                         : -1;
        if (number < 0) {
            return BINE_COMPLAIN(complaint, "out of memory");
        }
        if (number == known && !check_spelling(column, row->groups[level], complaint)) {
            return false;
        }
        if (number != known && larger != column->larger[number]) {
            return BINE_COMPLAIN(complaint,
                                 "the group \"%.60s\" is in both \"%.60s\" and \"%.60s\"; list "
                                 "groups from the smallest outwards, with a name for each, and "
                                 "quote one that has spaces",
                                 row->groups[level],
                                 bine_names_at(&column[1].names, column->larger[number]),
                                 row->groups[level + 1]);
        }
        column->larger[number] = larger;
        larger = number;
    }
    return true;
}

static bool check_width(table_t *table, const row_t *row, bine_complaint_t *complaint)
{
    if (0 == table->levels) {
        table->levels = row->levels;
        table->first_line = complaint->line;
    }
    return row->levels == table->levels
           || BINE_COMPLAIN(complaint, "%.60s has %s fields than line %d; " REMEDY, row->hosts,
                            row->levels > table->levels ? "more" : "fewer", table->first_line);
}

static bool add_hosts(table_t *table, const row_t *row, bine_complaint_t *complaint)
{
    if (1 == row->levels || BINE_ALL_LEVELS != table->level) {
        int level = bine_max(bine_min(table->level, row->levels - 1), 0);
        return bine_group_map_add(table->map, row->hosts, row->groups[level], complaint);
    }
    char path[BINE_GROUP_NAME_BYTES] = "";
    for (int level = 0; level < row->levels; ++level) {
        bine_path_add(path, row->groups[level], strlen(row->groups[level]));
    }
    return (strlen(path) + 1 < sizeof(path)
            || BINE_COMPLAIN(complaint, "the groups' names are past the limit of %zu characters",
                             sizeof(path) - 2))
           && bine_group_map_add(table->map, row->hosts, path, complaint);
}

static bool add_row(table_t *table, char *line, int index, bine_complaint_t *complaint)
{
    const char *space = line + field_length(line, " ");
    bool is_spaced = ' ' == separators_of(line, &table->header)[0] && '\0' != *space
                     && ',' != space[-1] && ',' != space[strspn(space, " ")];
    bool is_doubtful = is_spaced && NULL == table->header.separators && has_two_readings(line);
    table->has_spaced_row |= is_spaced && !is_doubtful;
    row_t row;
    if (!parse_row(line, &table->header, &row, complaint) || !check_width(table, &row, complaint)
        || !bine_hostlist_count(row.hosts, &table->listed_hosts, complaint)) {
        return false;
    }
    bool is_new = bine_names_find(&table->columns[0].names, row.groups[0]) < 0;
    const char *comma = strrchr(row.hosts, ',');
    if (is_doubtful && table->doubtful_line < 0
        && (!is_new || (NULL != comma && bine_group_map_group_of(table->map, comma + 1) >= 0))) {
        table->doubtful_line = index;
    }
    return add_groups(table, &row, complaint) && add_hosts(table, &row, complaint);
}

static void count_groups(const bine_config_file_t *config, int first_line, const header_t *header,
                         int counts[BINE_NETWORK_LEVELS])
{
    bine_names_t names[BINE_NETWORK_LEVELS] = {0};
    for (int index = first_line; index < config->line_count; ++index) {
        row_t row;
        bine_complaint_t ignored;
        char *copy = strdup(config->lines[index].text);
        bool is_row =
            NULL != copy && parse_row(bine_text_trim(copy, " \t,;"), header, &row, &ignored);
        for (int level = 0; is_row && level < row.levels; ++level) {
            bine_names_add(&names[level], row.groups[level]);
        }
        free(copy);
    }
    for (int level = 0; level < BINE_NETWORK_LEVELS; ++level) {
        counts[level] = names[level].count;
        bine_names_free(&names[level]);
    }
}

/* A header's columns may come in any order. The one with the most groups is the innermost. */
static void find_nesting(table_t *table, const bine_config_file_t *config, int first_row)
{
    int counts[BINE_NETWORK_LEVELS] = {0};
    if (table->header.data_columns > 1) {
        count_groups(config, first_row, &table->header, counts);
    }
    for (int column = 0; column < BINE_NETWORK_LEVELS; ++column) {
        int level = 0;
        for (int other = 0; other < BINE_NETWORK_LEVELS; ++other) {
            level += counts[other] > counts[column]
                     || (counts[other] == counts[column] && other < column);
        }
        table->nesting[level] = column;
    }
}

static bool add_line(table_t *table, const bine_config_file_t *config, char *line, int index,
                     bine_complaint_t *complaint)
{
    /* After the first row, a header needs a "group" heading, since "login nodes" may be a row. */
    header_t header;
    if (!find_header(line, &header) || (0 != table->listed_hosts && !header.says_group)) {
        return add_row(table, line, index, complaint);
    }
    if (header.data_columns > BINE_NETWORK_LEVELS) {
        return BINE_COMPLAIN(complaint, "the header is past the limit of %d levels",
                             BINE_NETWORK_LEVELS);
    }
    bool is_first = NULL == table->header.separators;
    table->header = header;
    if (is_first) {
        /* If rows came before the header, they have already fixed the order of the columns. */
        find_nesting(table, config, 0 == table->listed_hosts ? index + 1 : config->line_count);
    }
    for (int level = 0; level < header.data_columns; ++level) {
        table->header.group_columns[level] = header.group_columns[table->nesting[level]];
    }
    return true;
}

/* Counts the groups in a line as if there were no header. Returns 0 if it is not a valid row. */
static int count_levels(const char *line)
{
    row_t row = {.levels = 1};
    bine_complaint_t ignored;
    char *copy = strdup(line);
    bool is_row =
        NULL == copy || parse_row(bine_text_trim(copy, " \t,;"), &no_header, &row, &ignored);
    free(copy);
    return is_row ? row.levels : 0;
}

bool bine_group_table_is_row(const char *line)
{
    return 1 == count_levels(line);
}

static bool starts_with_numbered_host(const char *line)
{
    return strcspn(line, "0123456789") < strcspn(line, " \t,;");
}

bool bine_group_table_fits(const char *line, const char *header)
{
    header_t columns;
    return find_header(header, &columns) && count_levels(line) == columns.data_columns
           && starts_with_numbered_host(line);
}

bool bine_group_table_is_title(const char *line, const char *header)
{
    header_t columns;
    return find_header(header, &columns) && columns.data_columns > 1
           && !starts_with_numbered_host(line);
}

bool bine_group_table_is_header(const char *line)
{
    header_t header;
    return find_header(line, &header);
}

bool bine_group_table_read(bine_config_file_t *config, int first_line, int level,
                           bine_group_map_t *map, bine_complaint_t *complaint)
{
    table_t table = {.map = map, .level = level, .header = no_header, .doubtful_line = -1};
    bool is_read = true;
    for (int index = first_line; is_read && index < config->line_count; ++index) {
        char *line = bine_config_file_line(config, index, complaint);
        is_read = add_line(&table, config, bine_text_trim(line, " \t,;"), index, complaint);
    }
    for (column_t *column = table.columns; column < table.columns + BINE_NETWORK_LEVELS; ++column) {
        bine_names_free(&column->names);
        bine_names_free(&column->outlines);
        free(column->larger);
    }
    if (table.doubtful_line >= 0 && !table.has_spaced_row) {
        bine_config_file_line(config, table.doubtful_line, complaint);
        return BINE_COMPLAIN(complaint,
                             "the group may start after the comma or after the space; add a first "
                             "line \"host,group\" or \"host group\" to say which");
    }
    complaint->line = is_read ? 0 : complaint->line;
    return is_read
           && (0 != map->hosts.count || BINE_COMPLAIN(complaint, "the file names no hosts"));
}
