/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/location.h"

#include "common/messages.h"
#include "engine/settings.h"
#include "core/site/cpus.h"
#include "core/site/fingerprint.h"
#include "core/site/location.h"
#include "core/site/shapes.h"
#include "core/site/slurm_conf.h"
#include "core/site/topology_file.h"
#include "common/discovery/hostname.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source;

static bool is_set(const char *parameter)
{
    return NULL != parameter && '\0' != parameter[0];
}

/* Returns the number of levels. The layout was checked when its parameter was registered. */
static int fake_clusters(const char *layout, int clusters[BINE_LEVELS])
{
    int count = 0;
    bine_complaint_t ignored;
    if (is_set(layout)) {
        bine_parse_clusters_of(layout, bine_host_process_rank(), BINE_LEVELS, clusters, &count,
                               &ignored);
    }
    return count;
}

static void fake_groups(const char *layout, char *group)
{
    int clusters[BINE_LEVELS];
    for (int level = 0, count = fake_clusters(layout, clusters); level < count; ++level) {
        char name[16];
        bine_path_add(group, name, (size_t) snprintf(name, sizeof(name), "%d", clusters[level]));
    }
}

/* Gives a host a group of its own. The "#" keeps the name apart from those in a file. */
static void make_own_group(const char *host, char *group)
{
    snprintf(group, BINE_GROUP_NAME_BYTES, "#%s", host);
}

/* False if the file is bad, or has no groups. */
static bool find_in_file(const char *host, char *group)
{
    const char *path = bine_settings.topology_file;
    bine_group_map_t map;
    bine_complaint_t complaint = {0};
    if (!bine_topology_file_read(path, bine_settings.topology_level, &map, &complaint)) {
        bine_note_mistake("bad-topology-file", complaint.text, host);
    }
    const char *names[] = {host, bine_host_own_node_name(), getenv("SLURMD_NODENAME")};
    int number = -1;
    for (size_t i = 0; number < 0 && i < sizeof(names) / sizeof(*names); ++i) {
        number = is_set(names[i]) ? bine_group_map_group_of(&map, names[i]) : -1;
    }

    bool has_groups = 0 != map.hosts.count;
    if (number >= 0) {
        snprintf(group, BINE_GROUP_NAME_BYTES, "%s", bine_names_at(&map.groups, number));
    } else if (has_groups) {
        make_own_group(host, group);
        if (bine_host_is_first_in_node()) {
            bine_show_help("unlisted-host", host, path);
        }
    }
    bine_group_map_free(&map);
    return has_groups;
}

static void find_by_pattern(const char *pattern, const char *host, char *group)
{
    if (!bine_group_from_pattern(pattern, host, group)) {
        make_own_group(host, group);
        if (bine_host_is_first_in_node()) {
            bine_show_help("unmatched-host", host, pattern);
        }
    }
}

/*
 * Only slurmstepd sets SLURM_TOPOLOGY_ADDR. Under salloc, mpirun starts the ranks of its own host
 * without one, so they work out the address that their peers were given.
 */
static bool find_in_slurm_conf(const char *host, char *group)
{
    const char *nodes = getenv("SLURM_JOB_NUM_NODES");
    if (NULL == getenv("SLURM_JOB_ID") || NULL != getenv("SLURM_TOPOLOGY_ADDR")
        || (NULL != nodes && 0 == strcmp(nodes, "1")) || 1 == bine_host_process_count()) {
        return false;
    }
    const char *path = getenv("SLURM_CONF");
    char switches[BINE_GROUP_NAME_BYTES];
    bine_complaint_t complaint;
    if (bine_slurm_conf_switches(is_set(path) ? path : "/etc/slurm/slurm.conf", host, switches,
                                 sizeof(switches), &complaint)) {
        return bine_group_from_switches(switches, bine_settings.topology_level, group);
    }
    make_own_group(host, group);
    if (bine_host_is_first_in_node()) {
        bine_show_help("no-slurm-address", host, complaint.text);
    }
    return true;
}

/* Returns the source, or NULL if there is none. */
static const char *find_group(const char *host, char *group)
{
    const bine_settings_t *values = &bine_settings;
    if (is_set(values->fake_groups)) {
        fake_groups(values->fake_groups, group);
        return "coll_bine_fake_groups";
    }
    if (is_set(values->topology_file) && find_in_file(host, group)) {
        return values->topology_file;
    }
    if (is_set(values->topology_pattern)) {
        find_by_pattern(values->topology_pattern, host, group);
        return "coll_bine_topology_pattern";
    }
    if (bine_has_mistake() || !values->topology_from_environment) {
        return NULL;
    }
    if (bine_group_from_slurm(getenv("SLURM_TOPOLOGY_ADDR"), getenv("SLURM_TOPOLOGY_ADDR_PATTERN"),
                              getenv("SLURMD_NODENAME"), values->topology_level, group)) {
        return "SLURM_TOPOLOGY_ADDR";
    }
    if (find_in_slurm_conf(host, group)) {
        return "Slurm's topology.conf";
    }
    return is_set(values->xname_file)
                   && bine_group_from_xname_file(values->xname_file, values->topology_level, group)
               ? values->xname_file
               : NULL;
}

/* mpirun says where it has bound a rank. srun does not. */
static void locate_in_node(bine_location_t *location)
{
    char *locality = bine_host_locality();
    if (is_set(locality)) {
        bine_locality_keys(locality, location);
    } else {
        bine_affinity_keys(location);
    }
    free(locality);
}

bine_location_t bine_find_location(void)
{
    char host[BINE_MAX_HOST_NAME + 1];
    bine_hostname(host);
    char group[BINE_GROUP_NAME_BYTES] = "";
    source = find_group(host, group);

    bine_location_t own = {0};
    bine_path_keys(group, &own);
    own.keys[BINE_NODE] = bine_node_key();

    /* coll_bine_fake_nodes only splits real nodes, so a node's ranks can always share memory. */
    int parts[BINE_LEVELS];
    int levels = fake_clusters(bine_settings.fake_nodes, parts);
    for (int i = 0; i < levels; ++i) {
        uint64_t *key = &own.keys[BINE_NODE + 1 - levels + i];
        *key = bine_fingerprint_add(*key, (uint64_t) parts[i]);
    }
    if (levels <= 1) {
        locate_in_node(&own);
    }
    int rank = bine_host_process_rank();
    if (NULL != source) {
        bine_log(0 == rank ? 1 : 2, "rank %d on %s is in group %s, by %s", rank, host, group,
                 source);
    }
    return own;
}

const char *bine_group_source(void)
{
    return source;
}
