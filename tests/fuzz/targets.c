/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "fuzz/targets.h"

#include "core/algorithms/registry.h"
#include "core/select/rules.h"
#include "core/site/hostlist.h"
#include "core/site/shapes.h"
#include "core/site/switches.h"
#include "core/site/topology_file.h"
#include "tools/cli/csv.h"
#include "tools/cli/layout.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition)

/* Past these, a longer input only costs time. */
#define MAX_VISITS 2000
#define MAX_RANKS 256

typedef struct input_t {
    const char *text; /* with a terminator after its `size` bytes */
    size_t size;
} input_t;

static void require(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", condition);
        abort();
    }
}

static bool explained(bool is_accepted, const bine_complaint_t *complaint)
{
    REQUIRE(is_accepted || '\0' != complaint->text[0]);
    return is_accepted;
}

/* The path of a file that holds the input, and vanishes with the process. */
static const char *as_file(input_t input)
{
    static FILE *file;
    static char path[32];
    if (NULL == file) {
        file = tmpfile();
        REQUIRE(NULL != file);
        snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(file));
    }
    REQUIRE(pwrite(fileno(file), input.text, input.size, 0) == (ssize_t) input.size);
    REQUIRE(0 == ftruncate(fileno(file), (off_t) input.size));
    return path;
}

static bool topology(input_t input)
{
    /* An Include would open a file of the fuzzer's choosing. */
    for (size_t i = 0; i < input.size; ++i) {
        if (0 == strncasecmp(input.text + i, "Include", strlen("Include"))) {
            return false;
        }
    }
    bine_group_map_t map = {0};
    bine_complaint_t complaint = {0};
    int level = (int) (input.size % 4) - 1;
    bool is_read = bine_topology_file_read(as_file(input), level, &map, &complaint);
    REQUIRE(is_read || 0 == map.hosts.count);
    for (int host = 0; host < map.hosts.count && host < MAX_VISITS; ++host) {
        int group = bine_group_map_group_of(&map, bine_names_at(&map.hosts, host));
        REQUIRE(group < map.groups.count);
        REQUIRE(group >= 0 || !map.memberships[host].is_listed);
    }
    bine_group_map_free(&map);
    return explained(is_read, &complaint);
}

static bool visit_host(const char *name, void *context, bine_complaint_t *complaint)
{
    size_t *visits = context;
    REQUIRE('\0' != *name && strlen(name) <= BINE_MAX_HOST_NAME);
    char short_name[BINE_MAX_HOST_NAME + 1];
    bine_host_shorten(name, short_name);
    REQUIRE(0 == strncmp(name, short_name, strlen(short_name)));
    return ++*visits < MAX_VISITS || BINE_COMPLAIN(complaint, "enough");
}

static bool hosts(input_t input)
{
    bine_complaint_t complaint = {0};
    size_t count = 0;
    size_t visits = 0;
    bool is_counted = bine_hostlist_count(input.text, &count, &complaint);
    bool is_expanded = bine_hostlist_expand(input.text, visit_host, &visits, &complaint);
    REQUIRE(!is_counted || count <= BINE_MAX_HOSTS);
    REQUIRE(!is_expanded || (is_counted && visits == count));
    return explained(is_expanded, &complaint) || MAX_VISITS == visits;
}

static bool torus(const char *text)
{
    bine_grid_t grid = {0};
    bine_complaint_t complaint = {0};
    bool is_read = bine_parse_torus(text, &grid, &complaint);
    REQUIRE(!is_read || bine_grid_stride(&grid, -1) >= 1);
    return explained(is_read, &complaint);
}

static bool groups(const char *text)
{
    bine_job_layout_t layout = {0};
    bine_complaint_t complaint = {0};
    bool is_read = bine_layout_of_groups(text, (bine_node_shape_t){2, {1, 2, 2}}, MAX_RANKS,
                                         &layout, &complaint);
    REQUIRE(!is_read || (layout.size >= 1 && layout.size <= MAX_RANKS));
    bine_network_free(&layout.network);
    return explained(is_read, &complaint);
}

static bool cluster_of(const char *text, int rank)
{
    int cluster = -1;
    bine_complaint_t complaint = {0};
    bool is_read = bine_parse_cluster_of(text, rank, &cluster, &complaint);
    REQUIRE(!is_read || cluster >= 0);
    return explained(is_read, &complaint);
}

static bool dimensions(input_t input)
{
    bool is_torus = torus(input.text);
    bool is_groups = groups(input.text);
    bool is_layout = cluster_of(input.text, 0);
    /* Ranks that disagreed on a layout would take different paths. */
    REQUIRE(cluster_of(input.text, 7) == is_layout);
    REQUIRE(cluster_of(input.text, INT_MAX - 1) == is_layout);
    return is_torus || is_groups || is_layout;
}

static bool allocations(input_t input)
{
    bine_csv_t csv;
    bine_complaint_t complaint = {0};
    bool is_read = explained(bine_csv_read(as_file(input), "groups", &csv, &complaint), &complaint);
    for (size_t row = 1; is_read && row < csv.row_count; ++row) {
        REQUIRE(csv.rows[row].line > csv.rows[row - 1].line);
        for (size_t column = 0; column < csv.width; ++column) {
            REQUIRE(strlen(bine_csv_field(&csv, row, column)) <= input.size);
        }
        size_t column = bine_csv_column(&csv, "groups", 0);
        REQUIRE(column < csv.width);
        is_read = groups(bine_csv_field(&csv, row, column));
    }
    bine_csv_free(&csv);
    return is_read;
}

static bool rules_of(const char *text, bine_collective_t collective)
{
    static bine_rules_t list;
    bine_complaint_t complaint = {0};
    bool is_read = bine_rules_parse(text, collective, &list, &complaint);
    REQUIRE(list.count <= (is_read ? BINE_MAX_RULES : 0));
    for (const bine_user_rule_t *rule = list.rules; rule < list.rules + list.count; ++rule) {
        REQUIRE(BINE_AUTO == rule->algorithm || BINE_FALLBACK == rule->algorithm
                || NULL != bine_algorithm_by_number(collective, rule->algorithm));
        REQUIRE(rule->bytes.least <= rule->bytes.most);
        REQUIRE(0 == rule->radix || (rule->radix >= 2 && rule->radix <= BINE_MAX_RADIX));
    }
    return explained(is_read, &complaint);
}

/* One collective that reduces, one that does not, and the one that has no size. */
static bool rules(input_t input)
{
    bool suits_allreduce = rules_of(input.text, BINE_ALLREDUCE);
    bool suits_bcast = rules_of(input.text, BINE_BCAST);
    return rules_of(input.text, BINE_ALLTOALLV) || suits_bcast || suits_allreduce;
}

bool fuzz_target_accepts(const char *target, const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        bool (*accepts)(input_t input);
    } targets[] = {{"topology", topology},
                   {"hosts", hosts},
                   {"dimensions", dimensions},
                   {"allocations", allocations},
                   {"rules", rules}};
    size_t index = 0;
    while (0 != strcmp(target, targets[index].name)) {
        REQUIRE(++index < sizeof(targets) / sizeof(*targets));
    }

    char *text = calloc(size + 1, 1);
    REQUIRE(NULL != text);
    memcpy(text, data, size);
    bool is_accepted = targets[index].accepts((input_t){text, size});
    free(text);
    return is_accepted;
}
