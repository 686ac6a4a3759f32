/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "site/switches.h"

#include "plan/array.h"
#include "site/hostlist.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

typedef struct switch_t {
    const char *name;
    const char *hosts;
    const char *children;
    int line;
    int level;
    int joined_to; /* a switch of the same group; itself, if the group has its name */
} switch_t;

typedef struct link_t {
    int parent;
    int child;
} link_t;

typedef struct fabric_t {
    bine_names_t names;
    switch_t *switches;
    size_t switch_capacity;
    link_t *links;
    size_t link_count;
    size_t link_capacity;
    int parent; /* whose children are being linked */
    size_t listed_hosts;
    size_t listed_children;
} fabric_t;

/* Cuts KEY=VALUE off the front of the text. */
static bool take_setting(char **text, char **key, char **value, bine_complaint_t *complaint)
{
    *key = *text;
    char *key_end = *key + strcspn(*key, "=" BLANKS);
    char *equals = key_end + strspn(key_end, BLANKS);
    if ('=' != *equals) {
        return BINE_COMPLAIN(complaint, "expected KEY=VALUE, but found \"%.60s\"", *key);
    }
    *key_end = '\0';
    *value = equals + 1 + strspn(equals + 1, BLANKS);

    bool is_quoted = '"' == **value;
    *value += is_quoted;
    char *end = *value + strcspn(*value, is_quoted ? "\"" : BLANKS);
    /* A list goes on after a comma and blanks, unless another setting follows. */
    while (!is_quoted && '\0' != *end && ',' == end[-1]) {
        char *word = end + strspn(end, BLANKS);
        if ('=' == word[strcspn(word, "=" BLANKS)]) {
            break;
        }
        end = word + strcspn(word, BLANKS);
    }
    *text = '\0' == *end ? end : end + 1 + strspn(end + 1, BLANKS);
    *end = '\0';
    return true;
}

static bool parse_switch(char *text, switch_t *parsed, bine_complaint_t *complaint)
{
    while ('\0' != *text) {
        char *key;
        char *value;
        if (!take_setting(&text, &key, &value, complaint)) {
            return false;
        }
        const char **field;
        if (0 == strcasecmp(key, "SwitchName") || 0 == strcasecmp(key, "BlockName")) {
            field = &parsed->name;
        } else if (0 == strcasecmp(key, "Nodes")) {
            field = &parsed->hosts;
        } else if (0 == strcasecmp(key, "Switches")) {
            field = &parsed->children;
        } else if (0 == strcasecmp(key, "LinkSpeed") || 0 == strcasecmp(key, "BlockSizes")) {
            continue;
        } else {
            return BINE_COMPLAIN(complaint,
                                 "\"%.60s\" is none of SwitchName, BlockName, Nodes, Switches, "
                                 "LinkSpeed and BlockSizes",
                                 key);
        }
        if (NULL != *field || '\0' == *value) {
            return BINE_COMPLAIN(complaint, "%s needs exactly one value on a line", key);
        }
        *field = value;
    }
    return true;
}

static bool add_line(fabric_t *fabric, char *line, bine_complaint_t *complaint)
{
    int number = fabric->names.count;
    switch_t added = {.line = complaint->line, .joined_to = number};
    if (!parse_switch(line, &added, complaint)) {
        return false;
    }
    if (NULL == added.name) {
        return (NULL == added.hosts && NULL == added.children)
               || BINE_COMPLAIN(complaint, "the line has no SwitchName or BlockName");
    }
    size_t names = 0;
    if (!bine_hostlist_count(added.name, &names, complaint)
        || (NULL != added.hosts
            && !bine_hostlist_count(added.hosts, &fabric->listed_hosts, complaint))
        || (NULL != added.children
            && !bine_hostlist_count(added.children, &fabric->listed_children, complaint))) {
        return false;
    }

    if (1 != names) {
        return BINE_COMPLAIN(complaint, "\"%.60s\" is more than one name", added.name);
    }

    int found = BINE_RESERVE(fabric->switches, fabric->switch_capacity, (size_t) number + 1)
                    ? bine_names_add(&fabric->names, added.name)
                    : -1;
    if (found < 0) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    if (found < number) {
        return BINE_COMPLAIN(complaint, "%s is already defined on line %d", added.name,
                             fabric->switches[found].line);
    }
    fabric->switches[number] = added;
    return true;
}

static bool add_link(const char *name, void *context, bine_complaint_t *complaint)
{
    fabric_t *fabric = context;
    int child = bine_names_find(&fabric->names, name);
    if (child < 0) {
        return BINE_COMPLAIN(complaint, "no line defines the switch %s", name);
    }
    if (!BINE_RESERVE(fabric->links, fabric->link_capacity, fabric->link_count + 1)) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    fabric->links[fabric->link_count++] = (link_t){fabric->parent, child};
    return true;
}

static bool link_switches(fabric_t *fabric, bine_complaint_t *complaint)
{
    for (fabric->parent = 0; fabric->parent < fabric->names.count; ++fabric->parent) {
        const switch_t *parent = &fabric->switches[fabric->parent];
        complaint->line = parent->line;
        if (NULL != parent->children
            && !bine_hostlist_expand(parent->children, add_link, fabric, complaint)) {
            return false;
        }
    }
    return true;
}

/* Raises parents above their children until nothing moves. A loop would rise for ever. */
static bool find_levels(fabric_t *fabric, bine_complaint_t *complaint)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (size_t i = 0; i < fabric->link_count; ++i) {
            switch_t *parent = &fabric->switches[fabric->links[i].parent];
            int level = fabric->switches[fabric->links[i].child].level + 1;
            if (level >= BINE_MAX_LEVELS) {
                complaint->line = parent->line;
                return BINE_COMPLAIN(complaint,
                                     "the switches under %s form a loop, or more than %d levels",
                                     parent->name, BINE_MAX_LEVELS);
            }
            if (level > parent->level) {
                parent->level = level;
                has_moved = true;
            }
        }
    }
    return true;
}

static int group_of(switch_t *switches, int number)
{
    while (switches[number].joined_to != number) {
        number = switches[number].joined_to = switches[switches[number].joined_to].joined_to;
    }
    return number;
}

static bool group_hosts(fabric_t *fabric, int level, bine_host_map_t *map,
                        bine_complaint_t *complaint)
{
    switch_t *switches = fabric->switches;
    for (size_t i = 0; i < fabric->link_count; ++i) {
        link_t link = fabric->links[i];
        if (switches[link.parent].level <= level) {
            int group = group_of(switches, link.parent);
            switches[group_of(switches, link.child)].joined_to = group;
        }
    }
    for (int number = 0; number < fabric->names.count; ++number) {
        const char *hosts = switches[number].hosts;
        const char *group = switches[group_of(switches, number)].name;
        complaint->line = switches[number].line;
        if (NULL != hosts && !bine_host_map_add(map, hosts, group, complaint)) {
            return false;
        }
    }
    return true;
}

bool bine_switches_read(char *line, bine_lines_t *lines, int level, bine_host_map_t *map,
                        bine_complaint_t *complaint)
{
    fabric_t fabric = {0};
    while (NULL != line && add_line(&fabric, line, complaint)) {
        line = bine_lines_next(lines, &complaint->line);
    }
    bool is_read = NULL == line && link_switches(&fabric, complaint)
                   && find_levels(&fabric, complaint)
                   && group_hosts(&fabric, level, map, complaint);
    bine_names_free(&fabric.names);
    free(fabric.switches);
    free(fabric.links);
    return is_read;
}
