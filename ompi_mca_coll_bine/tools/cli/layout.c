/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/layout.h"

#include "core/site/hostlist.h"
#include "core/site/shapes.h"
#include "core/site/topology_file.h"
#include "core/site/location.h"

#include <stdlib.h>
#include <string.h>

/* The locations of the ranks so far, from which a topology is then built. */
typedef struct seating_t {
    bine_node_shape_t node;
    int size;
    bine_location_t *locations;
} seating_t;

/* The state while a host list is read. */
typedef struct host_reader_t {
    seating_t seating;
    const char *path; /* of the topology file, or NULL */
    bine_group_map_t map;
    bine_names_t nodes;
} host_reader_t;

static bool check_size(long long ranks, int max_ranks, bine_complaint_t *complaint)
{
    return ranks <= max_ranks
           || BINE_COMPLAIN(complaint, "%lld ranks are past the limit of %d", ranks, max_ranks);
}

static bool start_seating(seating_t *seating, long long nodes, int max_ranks,
                          bine_complaint_t *complaint)
{
    long long ranks = nodes * seating->node.ranks;
    if (!check_size(ranks, max_ranks, complaint)) {
        return false;
    }
    if (0 == ranks) {
        return BINE_COMPLAIN(complaint, "there are no nodes");
    }
    seating->locations = calloc((size_t) ranks, sizeof(bine_location_t));
    return NULL != seating->locations || BINE_COMPLAIN(complaint, "out of memory");
}

static void seat_ranks(seating_t *seating, int node, bine_location_t location)
{
    location.keys[BINE_NODE] = (uint64_t) node;
    for (int i = 0; i < seating->node.ranks; ++i) {
        for (int level = 0; level < BINE_NODE; ++level) {
            location.keys[level] = (uint64_t) (i / seating->node.ranks_in[level]);
        }
        seating->locations[seating->size++] = location;
    }
}

static bool finish_seating(const seating_t *seating, bine_job_layout_t *layout,
                           bine_complaint_t *complaint)
{
    bine_topology_t *topology = bine_topology_create(seating->size, seating->locations);
    *layout = (bine_job_layout_t){.size = seating->size, .network.topology = topology};
    return NULL != topology || BINE_COMPLAIN(complaint, "out of memory");
}

/* Groups the `*members` clusters of the next inner level into those of `level`. */
static bool add_level(seating_t *seating, int level, const char *text, int *members, int max_ranks,
                      bine_complaint_t *complaint)
{
    int *sizes;
    int count;
    if (!bine_parse_cluster_sizes(text, &sizes, &count, complaint)) {
        return false;
    }
    for (int i = 1; i < count; ++i) {
        sizes[i] += sizes[i - 1];
    }
    int sum = sizes[count - 1];
    bool is_read = BINE_GROUP == level
                       ? start_seating(seating, sum, max_ranks, complaint)
                       : sum == *members
                             || BINE_COMPLAIN(complaint, "%s holds %d groups, but there are %d",
                                              text, sum, *members);
    for (int node = 0; is_read && BINE_GROUP == level && node < sum; ++node) {
        seat_ranks(seating, node, (bine_location_t){0});
    }
    for (int rank = 0, cluster = 0; is_read && rank < seating->size; ++rank) {
        uint64_t *keys = seating->locations[rank].keys;
        cluster += keys[level - 1] == (uint64_t) sizes[cluster];
        keys[level] = (uint64_t) cluster;
    }
    *members = count;
    free(sizes);
    return is_read;
}

bool bine_layout_of_groups(const char *text, bine_node_shape_t node, int max_ranks,
                           bine_job_layout_t *layout, bine_complaint_t *complaint)
{
    seating_t seating = {.node = node};
    char *copy = strdup(text);
    bool is_read = NULL != copy || BINE_COMPLAIN(complaint, "out of memory");
    char *rest = copy;
    for (int level = BINE_GROUP, members = 0; is_read && NULL != rest; ++level) {
        is_read =
            level < BINE_LEVELS
                ? add_level(&seating, level, strsep(&rest, "/"), &members, max_ranks, complaint)
                : BINE_COMPLAIN(complaint, "there are more than %d levels", BINE_NETWORK_LEVELS);
    }
    is_read = is_read && finish_seating(&seating, layout, complaint);
    free(seating.locations);
    free(copy);
    return is_read;
}

static bine_location_t location_of_host(host_reader_t *reader, const char *host, int node,
                                        bool is_new)
{
    bine_location_t location = {0};
    int listed = bine_group_map_group_of(&reader->map, host);
    if (listed >= 0) {
        bine_path_keys(bine_names_at(&reader->map.groups, listed), &location);
    } else if (0 != reader->map.hosts.count) {
        location.keys[BINE_GROUP] = (uint64_t) node;
        if (is_new) {
            fprintf(stderr, "bine: warning: host %s is not in %s, and gets a group of its own\n",
                    host, reader->path);
        }
    }
    return location;
}

static bool seat_host(const char *host, void *context, bine_complaint_t *complaint)
{
    host_reader_t *reader = context;
    int known = reader->nodes.count;
    int node = bine_names_add(&reader->nodes, host);
    if (node < 0) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    seat_ranks(&reader->seating, node, location_of_host(reader, host, node, node == known));
    return true;
}

static bool read_hosts(const bine_command_line_t *arguments, bine_node_shape_t node, int max_ranks,
                       bine_job_layout_t *layout, bine_complaint_t *complaint)
{
    host_reader_t reader = {.seating.node = node,
                            .path = arguments->options[BINE_OPTION_TOPOLOGY_FILE]};
    int level = bine_argument_number(arguments, BINE_OPTION_LEVEL, 0, BINE_NETWORK_LEVELS - 1,
                                     BINE_ALL_LEVELS);
    if (NULL != reader.path
        && !bine_topology_file_read(reader.path, level, &reader.map, complaint)) {
        bine_usage_error("%s", complaint->text);
    }

    const char *hosts = arguments->options[BINE_OPTION_HOSTS];
    size_t count = 0;
    bool is_read = bine_hostlist_check_characters(hosts, complaint)
                   && bine_hostlist_count(hosts, &count, complaint)
                   && start_seating(&reader.seating, (long long) count, max_ranks, complaint)
                   && bine_hostlist_expand(hosts, seat_host, &reader, complaint)
                   && finish_seating(&reader.seating, layout, complaint);
    free(reader.seating.locations);
    bine_names_free(&reader.nodes);
    bine_group_map_free(&reader.map);
    return is_read;
}

static bool read_torus(const char *text, int max_ranks, bine_job_layout_t *layout,
                       bine_complaint_t *complaint)
{
    if (!bine_parse_torus(text, &layout->network.grid, complaint)) {
        return false;
    }
    layout->network.has_grid = true;
    layout->size = bine_grid_stride(&layout->network.grid, -1);
    return check_size(layout->size, max_ranks, complaint);
}

bine_node_shape_t bine_layout_node(const bine_command_line_t *arguments, int max_ranks)
{
    int factors[BINE_NODE + 1] = {
        bine_argument_number(arguments, BINE_OPTION_RANKS_PER_NODE, 1, max_ranks, 1)};
    int count = 1;
    bine_complaint_t complaint;
    if (BINE_OPTION_NODE
            == bine_argument_one_of(arguments, BINE_BIT(BINE_OPTION_NODE)
                                                   | BINE_BIT(BINE_OPTION_RANKS_PER_NODE))
        && !bine_parse_factors(arguments->options[BINE_OPTION_NODE], BINE_NODE + 1, factors, &count,
                               &complaint)) {
        bine_usage_error("--node: %s", complaint.text);
    }
    bine_node_shape_t node = {.ranks = 1};
    for (int i = 0; i < count; ++i) {
        node.ranks *= factors[i];
    }
    for (int i = 0, ranks = node.ranks; i < BINE_NODE; ++i) {
        ranks /= i < count - 1 ? factors[i] : 1;
        node.ranks_in[BINE_SOCKET - i] = ranks;
    }
    return node;
}

bine_job_layout_t bine_layout_read(const bine_command_line_t *arguments, int max_ranks)
{
    unsigned nodes = BINE_BIT(BINE_OPTION_GROUPS) | BINE_BIT(BINE_OPTION_HOSTS)
                     | BINE_BIT(BINE_OPTION_ALLOCATIONS);
    bine_option_t source = bine_argument_one_of(arguments, nodes | BINE_BIT(BINE_OPTION_TORUS)
                                                               | BINE_BIT(BINE_OPTION_RANKS));
    bine_argument_needs(arguments, BINE_OPTION_RANKS_PER_NODE, nodes, "--groups or --hosts");
    bine_argument_needs(arguments, BINE_OPTION_TOPOLOGY_FILE, BINE_BIT(BINE_OPTION_HOSTS),
                        "--hosts");
    bine_argument_needs(arguments, BINE_OPTION_LEVEL, BINE_BIT(BINE_OPTION_TOPOLOGY_FILE),
                        "--topology-file");
    if (BINE_OPTION_COUNT != source) {
        bine_argument_needs(arguments, BINE_OPTION_NODE, nodes,
                            "--groups, --hosts or no other layout");
    }
    bine_node_shape_t per_node = bine_layout_node(arguments, max_ranks);

    bine_job_layout_t layout = {0};
    bine_complaint_t complaint = {0};
    bool is_read = true;
    if (BINE_OPTION_GROUPS == source) {
        is_read = bine_layout_of_groups(arguments->options[source], per_node, max_ranks, &layout,
                                        &complaint);
    } else if (BINE_OPTION_HOSTS == source) {
        is_read = read_hosts(arguments, per_node, max_ranks, &layout, &complaint);
    } else if (BINE_OPTION_COUNT == source && NULL != arguments->options[BINE_OPTION_NODE]) {
        source = BINE_OPTION_NODE;
        is_read = bine_layout_of_groups("1", per_node, max_ranks, &layout, &complaint);
    } else if (BINE_OPTION_TORUS == source) {
        is_read = read_torus(arguments->options[source], max_ranks, &layout, &complaint);
    }
    if (!is_read) {
        bine_usage_error("%s: %s", bine_option_name(source), complaint.text);
    }
    return layout;
}
