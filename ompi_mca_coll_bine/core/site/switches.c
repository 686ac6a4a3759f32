/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/switches.h"

#include "core/plan/array.h"
#include "core/site/hostlist.h"
#include "core/site/location.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define MAX_LINKS 10000000

typedef enum field_t {
    NAME,
    HOSTS,
    CHILDREN,
    LEVEL,
    SIZES,
    AGGREGATE,
    UNUSED,
    FIELDS
} field_t;

/* The keys of topology.conf, then those that `scontrol show topology` adds. */
static const struct {
    const char *key;
    field_t field;
} keys[] = {
    {"SwitchName", NAME},
    {"BlockName", NAME},
    {"RingName", NAME},
    {"Nodes", HOSTS},
    {"Switches", CHILDREN},
    {"LinkSpeed", UNUSED},
    {"BlockSizes", SIZES},
    {"Level", LEVEL},
    {"BlockSize", SIZES},
    {"BlockIndex", UNUSED},
    {"AggregatedBlock", AGGREGATE},
};

/* A block or a ring is a leaf switch with no parent. */
typedef struct switch_t {
    const char *name;
    const char *hosts;
    const char *children;
    int line; /* an index into config->lines */
    int level;
    int joined_to; /* the union-find parent; the root switch gives the group its name */
    bool is_above_host;
} switch_t;

typedef struct link_t {
    int parent;
    int child;
} link_t;

typedef struct fabric_t {
    bine_config_file_t *config;
    bine_names_t names;
    switch_t *switches;
    size_t switch_capacity;
    link_t *links;
    size_t link_count;
    size_t link_capacity;
    int parent; /* the switch whose children are being linked */
    size_t listed_hosts;
    size_t listed_children;
    int level;       /* the level whose switches define the groups, or BINE_ALL_LEVELS */
    long base_size;  /* the number of nodes in the smallest block */
    unsigned ratios; /* bit i is set if 2^i blocks make a larger one */
} fabric_t;

bool bine_is_setting(const char *text)
{
    text += strcspn(text, "=" BLANKS);
    return '=' == text[strspn(text, BLANKS)];
}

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
    if (*value > equals + 1 && '"' != **value && bine_is_setting(*value)) {
        *text = *value;
        *value = key_end; /* empty */
        return true;
    }

    bool is_quoted = '"' == **value;
    *value += is_quoted;
    char *end = *value + strcspn(*value, is_quoted ? "\"" : BLANKS);
    /* A list goes on after a comma and blanks, unless another setting follows. */
    while (!is_quoted && '\0' != *end && ',' == end[-1]) {
        char *word = end + strspn(end, BLANKS);
        if (bine_is_setting(word)) {
            break;
        }
        end = word + strcspn(word, BLANKS);
    }
    *text = '\0' == *end ? end : end + 1 + strspn(end + 1, BLANKS);
    *end = '\0';
    return true;
}

/* As in Slurm, a repeated key keeps its last value. */
static bool parse_line(char *text, const char *fields[FIELDS], bine_complaint_t *complaint)
{
    const size_t count = sizeof(keys) / sizeof(*keys);
    while ('\0' != *text) {
        char *key;
        char *value;
        if (!take_setting(&text, &key, &value, complaint)) {
            return false;
        }
        size_t i = 0;
        while (i < count && 0 != strcasecmp(key, keys[i].key)) {
            ++i;
        }
        if (i == count) {
            return BINE_COMPLAIN(complaint,
                                 "\"%.60s\" is none of SwitchName, BlockName, RingName, Nodes, "
                                 "Switches, LinkSpeed and BlockSizes",
                                 key);
        }
        if (NAME == keys[i].field && NULL != fields[NAME]) {
            return BINE_COMPLAIN(complaint, "%.60s needs a line of its own", value);
        }
        fields[keys[i].field] = '\0' == *value ? NULL : value;
    }
    return true;
}

static bool add_block_sizes(fabric_t *fabric, const char *sizes, bine_complaint_t *complaint)
{
    for (const char *text = sizes; '\0' != *text;) {
        char *end;
        long size = strtol(text, &end, 10);
        fabric->base_size = 0 == fabric->base_size ? size : fabric->base_size;
        long ratio = size > 0 && 0 == size % fabric->base_size ? size / fabric->base_size : 0;
        if (ratio <= 0 || ratio >= 1 << BINE_MAX_LEVELS || 0 != (ratio & (ratio - 1))) {
            return BINE_COMPLAIN(complaint,
                                 "the block sizes \"%.60s\" are not the first times powers of two",
                                 sizes);
        }
        fabric->ratios |= (unsigned) ratio;
        text = end + strspn(end, "," BLANKS);
    }
    return true;
}

static bool count_names(fabric_t *fabric, const switch_t *added, bine_complaint_t *complaint)
{
    size_t names = 0;
    size_t children = 0;
    if (!bine_hostlist_count(added->name, &names, complaint)
        || (NULL != added->hosts
            && !bine_hostlist_count(added->hosts, &fabric->listed_hosts, complaint))
        || (NULL != added->children
            && !bine_hostlist_count(added->children, &children, complaint))) {
        return false;
    }
    fabric->listed_children += children;
    if (fabric->listed_children > MAX_LINKS) {
        return BINE_COMPLAIN(complaint, "the switches are past the limit of %d links", MAX_LINKS);
    }
    return 1 == names || BINE_COMPLAIN(complaint, "\"%.60s\" is more than one name", added->name);
}

static bool add_line(fabric_t *fabric, int line, bine_complaint_t *complaint)
{
    const char *fields[FIELDS] = {0};
    if (!parse_line(bine_config_file_line(fabric->config, line, complaint), fields, complaint)
        || (NULL != fields[SIZES] && 0 != fabric->level
            && !add_block_sizes(fabric, fields[SIZES], complaint))) {
        return false;
    }
    if (NULL == fields[NAME]) {
        return NULL != fields[AGGREGATE] || (NULL == fields[HOSTS] && NULL == fields[CHILDREN])
               || BINE_COMPLAIN(complaint, "the line has no SwitchName or BlockName");
    }

    /* scontrol repeats the hosts at every switch above them. */
    bool repeats_hosts = NULL != fields[LEVEL] && NULL != fields[CHILDREN];
    int number = fabric->names.count;
    switch_t added = {.name = fields[NAME],
                      .hosts = repeats_hosts ? NULL : fields[HOSTS],
                      .children = fields[CHILDREN],
                      .line = line,
                      .joined_to = number};
    if (!count_names(fabric, &added, complaint)) {
        return false;
    }
    int found = BINE_RESERVE(fabric->switches, fabric->switch_capacity, (size_t) number + 1)
                    ? bine_names_add(&fabric->names, added.name)
                    : -1;
    if (found < 0) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    if (found < number) {
        return BINE_COMPLAIN(complaint, "%s is already defined on line %d", added.name,
                             fabric->config->lines[fabric->switches[found].line].number);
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
        bine_config_file_line(fabric->config, parent->line, complaint);
        if (NULL != parent->children
            && !bine_hostlist_expand(parent->children, add_link, fabric, complaint)) {
            return false;
        }
    }
    return true;
}

/*
 * Puts each switch one level above its highest child, or its lowest if `follows_highest` is false.
 * Returns a switch whose level is past the limit, or NULL.
 */
static const switch_t *settle_levels(fabric_t *fabric, bool follows_highest)
{
    switch_t *switches = fabric->switches;
    for (int i = 0; i < fabric->names.count; ++i) {
        switches[i].level = follows_highest || NULL == switches[i].children ? 0 : BINE_MAX_LEVELS;
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (size_t i = 0; i < fabric->link_count; ++i) {
            switch_t *parent = &switches[fabric->links[i].parent];
            int level = switches[fabric->links[i].child].level + 1;
            if (follows_highest ? level > parent->level && level <= BINE_MAX_LEVELS
                                : level < parent->level) {
                parent->level = level;
                has_moved = true;
            }
        }
    }
    for (int i = 0; i < fabric->names.count; ++i) {
        if (BINE_MAX_LEVELS == switches[i].level) {
            return &switches[i];
        }
    }
    return NULL;
}

/*
 * Slurm puts a switch above its highest child. That never settles if switches list each other, as
 * in some generated files. A switch's level is then its distance from the nearest leaf.
 */
static bool find_levels(fabric_t *fabric, bine_complaint_t *complaint)
{
    const switch_t *lost =
        NULL == settle_levels(fabric, true) ? NULL : settle_levels(fabric, false);
    if (NULL == lost) {
        return true;
    }
    bine_config_file_line(fabric->config, lost->line, complaint);
    return BINE_COMPLAIN(complaint,
                         "the switches under %s form a loop with no leaf, or more than %d levels",
                         lost->name, BINE_MAX_LEVELS);
}

static bool read_fabric(fabric_t *fabric, int first_line, bine_complaint_t *complaint)
{
    for (int line = first_line; line < fabric->config->line_count; ++line) {
        if (!add_line(fabric, line, complaint)) {
            return false;
        }
    }
    return link_switches(fabric, complaint) && find_levels(fabric, complaint);
}

static void free_fabric(fabric_t *fabric)
{
    bine_names_free(&fabric->names);
    free(fabric->switches);
    free(fabric->links);
}

static int group_of(switch_t *switches, int number)
{
    while (switches[number].joined_to != number) {
        number = switches[number].joined_to = switches[switches[number].joined_to].joined_to;
    }
    return number;
}

/* Merges the groups that levels up to `top` connect. Returns whether there is a higher level. */
static bool join_groups(fabric_t *fabric, int top)
{
    /* A larger block is a run of consecutive ones. */
    int run = 1;
    bool has_more = false;
    for (int ratio = 2, level = 0; (unsigned) ratio <= fabric->ratios; ratio *= 2) {
        if (0 != (fabric->ratios & (unsigned) ratio) && ++level <= top) {
            run = ratio;
        }
    }
    switch_t *switches = fabric->switches;
    for (int number = 0; 0 == fabric->link_count && number < fabric->names.count; ++number) {
        switches[number].joined_to = number - number % run;
    }
    for (size_t i = 0; i < fabric->link_count; ++i) {
        link_t link = fabric->links[i];
        int level = switches[link.parent].level;
        has_more |= level > top;
        if (level <= top && level > switches[link.child].level) {
            int group = group_of(switches, link.parent);
            switches[group_of(switches, link.child)].joined_to = group;
        }
    }
    return has_more || fabric->ratios >= 2U * (unsigned) run;
}

/* Lists every switch's group at each level, the smallest first. Returns the number of levels. */
static int list_groups(fabric_t *fabric, int *groups)
{
    int levels = 0;
    for (bool has_more = true; has_more && levels < BINE_MAX_LEVELS; ++levels) {
        bool wants_all = BINE_ALL_LEVELS == fabric->level;
        has_more = join_groups(fabric, wants_all ? levels : fabric->level) && wants_all;
        for (int i = 0; i < fabric->names.count; ++i) {
            groups[i * BINE_MAX_LEVELS + levels] = group_of(fabric->switches, i);
        }
    }
    return levels;
}

/* If several switches list a host, the one at the lowest level gets it, or the first in a tie. */
static bool group_hosts(fabric_t *fabric, bine_group_map_t *map, bine_complaint_t *complaint)
{
    int *groups = calloc((size_t) fabric->names.count + 1, BINE_MAX_LEVELS * sizeof(int));
    bool is_added = NULL != groups || BINE_COMPLAIN(complaint, "out of memory");
    int levels = is_added ? list_groups(fabric, groups) : 0;
    map->keeps_first_group = true;
    const switch_t *switches = fabric->switches;
    for (int level = 0; level < BINE_MAX_LEVELS; ++level) {
        for (int i = 0; is_added && i < fabric->names.count; ++i) {
            if (level != switches[i].level || NULL == switches[i].hosts) {
                continue;
            }
            char path[BINE_GROUP_NAME_BYTES];
            path[0] = '\0';
            for (int each = 0; each < levels; ++each) {
                const char *name = switches[groups[i * BINE_MAX_LEVELS + each]].name;
                bine_path_add(path, name, strlen(name));
            }
            is_added = bine_group_map_add(map, switches[i].hosts, path, complaint);
        }
    }
    free(groups);
    return is_added;
}

bool bine_switches_read(bine_config_file_t *config, int first_line, int level,
                        bine_group_map_t *map, bine_complaint_t *complaint)
{
    fabric_t fabric = {.config = config, .level = level};
    bool is_read =
        read_fabric(&fabric, first_line, complaint) && group_hosts(&fabric, map, complaint);
    free_fabric(&fabric);
    return is_read;
}

static bool is_other_host(const char *name, void *short_host, bine_complaint_t *unused)
{
    (void) unused;
    char short_name[BINE_MAX_HOST_NAME + 1];
    bine_host_shorten(name, short_name);
    return 0 != strcasecmp(short_name, short_host);
}

/* Returns the highest level of any switch. */
static int mark_switches_above(fabric_t *fabric, const char *host, bine_complaint_t *complaint)
{
    char short_host[BINE_MAX_HOST_NAME + 1];
    bine_host_shorten(host, short_host);
    switch_t *switches = fabric->switches;
    int top = 0;
    for (int i = 0; i < fabric->names.count; ++i) {
        switches[i].is_above_host =
            NULL != switches[i].hosts
            && !bine_hostlist_expand(switches[i].hosts, is_other_host, short_host, complaint);
        top = switches[i].level > top ? switches[i].level : top;
    }
    for (int level = 0; level < top; ++level) {
        for (size_t i = 0; i < fabric->link_count; ++i) {
            link_t link = fabric->links[i];
            switches[link.parent].is_above_host |= switches[link.child].is_above_host;
        }
    }
    return top;
}

bool bine_switches_above(bine_config_file_t *config, const char *host, char *path, size_t bytes,
                         bine_complaint_t *complaint)
{
    fabric_t fabric = {.config = config};
    bool is_read = read_fabric(&fabric, 0, complaint);
    path[0] = '\0';
    for (int level = is_read ? mark_switches_above(&fabric, host, complaint) : -1; level >= 0;
         --level) {
        const char *first = "";
        for (int i = fabric.names.count - 1; i >= 0; --i) {
            const switch_t *each = &fabric.switches[i];
            first = each->is_above_host && level == each->level ? each->name : first;
        }
        size_t length = strlen(path);
        snprintf(path + length, bytes - length, "%s%s", first, level > 0 ? "." : "");
    }
    free_fabric(&fabric);
    return is_read;
}
