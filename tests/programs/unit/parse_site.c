/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Prints what the parsers in site/ make of their input, or their complaint. */

#include "core/select/parse.h"
#include "core/site/hostlist.h"
#include "core/site/shapes.h"
#include "core/site/topology_file.h"
#include "core/site/location.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bine_complaint_t complaint;

static int number(const char *text)
{
    int value;
    if (!bine_parse_int(text, &value)) {
        abort();
    }
    return value;
}

static bool print_name(const char *name, void *context, bine_complaint_t *unused)
{
    (void) context;
    (void) unused;
    return puts(name) >= 0;
}

static bool print_group(const char *host, void *context, bine_complaint_t *unused)
{
    const bine_group_map_t *map = context;
    int group = bine_group_map_group_of(map, host);
    return print_name(group < 0 ? "-" : bine_names_at(&map->groups, group), NULL, unused);
}

static bool print_groups(const char *path, int level, const char *hosts)
{
    bine_group_map_t map;
    bool is_read = bine_topology_file_read(path, level, &map, &complaint)
                   && bine_hostlist_expand(hosts, print_group, &map, &complaint);
    bine_group_map_free(&map);
    return is_read;
}

static bool print_torus(const char *text)
{
    bine_grid_t grid;
    bool is_read = bine_parse_torus(text, &grid, &complaint);
    for (int i = 0; is_read && i < grid.dimension_count; ++i) {
        printf("%d\n", grid.sizes[i]);
    }
    return is_read;
}

static bool print_sizes(const char *text)
{
    int *sizes = NULL;
    int count;
    bool is_read = bine_parse_cluster_sizes(text, &sizes, &count, &complaint);
    for (int i = 0; is_read && i < count; ++i) {
        printf("%d\n", sizes[i]);
    }
    free(sizes);
    return is_read;
}

static bool print_layout(const char *text, int ranks)
{
    for (int rank = 0; rank < ranks; ++rank) {
        int cluster;
        if (!bine_parse_cluster_of(text, rank, &cluster, &complaint)) {
            return false;
        }
        printf("%d\n", cluster);
    }
    return true;
}

static bool print_match(const char *pattern, const char *host)
{
    char group[BINE_GROUP_NAME_BYTES];
    return bine_pattern_check(pattern, &complaint)
           && puts(bine_group_from_pattern(pattern, host, group) ? group : "-") >= 0;
}

static bool print_locality(const char *locality)
{
    bine_location_t place = {0};
    bine_locality_keys(locality, &place);
    for (int level = 0; level < BINE_NODE; ++level) {
        printf("%d\n", (int) place.keys[level]);
    }
    return true;
}

static bool run(int count, char **words)
{
    if (2 == count && 0 == strcmp(words[0], "hosts")) {
        return bine_hostlist_check_characters(words[1], &complaint)
               && bine_hostlist_expand(words[1], print_name, NULL, &complaint);
    }
    if (4 == count && 0 == strcmp(words[0], "file")) {
        return print_groups(words[1], number(words[2]), words[3]);
    }
    if (2 == count && 0 == strcmp(words[0], "torus")) {
        return print_torus(words[1]);
    }
    if (2 == count && 0 == strcmp(words[0], "sizes")) {
        return print_sizes(words[1]);
    }
    if (3 == count && 0 == strcmp(words[0], "layout")) {
        return print_layout(words[1], number(words[2]));
    }
    if (3 == count && 0 == strcmp(words[0], "pattern")) {
        return print_match(words[1], words[2]);
    }
    if (2 == count && 0 == strcmp(words[0], "locality")) {
        return print_locality(words[1]);
    }
    return BINE_COMPLAIN(
        &complaint,
        "usage: parse_site hosts LIST | file PATH LEVEL HOSTS | "
        "torus TEXT | sizes TEXT | layout TEXT RANKS | pattern TEXT HOST | locality TEXT");
}

int main(int argc, char **argv)
{
    if (!run(argc - 1, argv + 1)) {
        fprintf(stderr, "%s\n", complaint.text);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
