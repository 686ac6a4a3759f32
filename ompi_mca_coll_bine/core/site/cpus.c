/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/cpus.h"

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* Reads a list such as "0-3,8-11" from the first file to match. The set is empty if none does. */
static cpu_set_t read_cpus(const char *pattern)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    glob_t paths = {0};
    FILE *file = 0 == glob(pattern, 0, NULL, &paths) ? fopen(paths.gl_pathv[0], "r") : NULL;
    globfree(&paths);
    char range[32];
    while (NULL != file && 1 == fscanf(file, "%31[0-9-],", range)) {
        char *end = NULL;
        unsigned long first = strtoul(range, &end, 10);
        unsigned long last = '-' == *end ? strtoul(end + 1, NULL, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < CPU_SETSIZE; ++cpu) {
            CPU_SET(cpu, &cpus);
        }
    }
    if (NULL != file) {
        fclose(file);
    }
    return cpus;
}

/* The set must not be empty. */
static int first_of(const cpu_set_t *cpus)
{
    int cpu = 0;
    while (!CPU_ISSET(cpu, cpus)) {
        ++cpu;
    }
    return cpu;
}

void bine_affinity_keys(bine_location_t *place)
{
    static const char *const lists[] = {[BINE_CACHE] = "cache/index3/shared_cpu_list",
                                        [BINE_DOMAIN] = "node[0-9]*/cpulist",
                                        [BINE_SOCKET] = "topology/core_siblings_list"};
    cpu_set_t own;
    if (0 != sched_getaffinity(0, sizeof(own), &own)) {
        return;
    }
    for (int level = 0; level < BINE_NODE; ++level) {
        char pattern[128];
        snprintf(pattern, sizeof(pattern), "/sys/devices/system/cpu/cpu%d/%s", first_of(&own),
                 lists[level]);
        cpu_set_t cluster = read_cpus(pattern);
        cpu_set_t shared;
        CPU_AND(&shared, &cluster, &own);
        if (CPU_EQUAL(&shared, &own)) {
            place->keys[level] = (uint64_t) first_of(&cluster) + 1;
        }
    }
}
