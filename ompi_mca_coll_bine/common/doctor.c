/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/doctor.h"

#include "common/discovery/location.h"
#include "engine/settings.h"
#include "engine/shm/rendezvous.h"

#include <string.h>

#define FUNCTION_COUNT (BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT)

#define SETTING(name) bine_setting_name(BINE_HOST_SYNTAX, name, "").text

static __attribute__((format(printf, 2, 3))) void append(bine_line_t *line, const char *format, ...)
{
    size_t used = strlen(line->text);
    va_list values;
    va_start(values, format);
    vsnprintf(line->text + used, sizeof(line->text) - used, format, values);
    va_end(values);
}

/* Writes why bine does not serve a function, and the remedy. False if bine serves it. */
static bool find_obstacle(int function, bine_obstacle_finder_t *find_in_host, bine_line_t *obstacle)
{
    bine_collective_t collective = (bine_collective_t) (function / BINE_FORM_COUNT);
    bine_form_t form = (bine_form_t) (function % BINE_FORM_COUNT);
    int forced = bine_settings.collectives[collective].algorithm;
    const bine_constraint_t *stock = bine_host_claim(collective, form);
    obstacle->text[0] = '\0';
    if (NULL != find_in_host && find_in_host(collective, form, obstacle)) {
        return true;
    }
    if (BINE_FALLBACK == forced) {
        append(obstacle, "%s is fallback. Remedy: unset it",
               bine_setting_name(BINE_HOST_SYNTAX, bine_collective_name(collective), "_algorithm")
                   .text);
    } else if (BINE_AUTO == forced && NULL != stock) {
        append(obstacle, "%s. Remedy: unset that parameter", stock->reason);
    }
    return '\0' != obstacle->text[0];
}

static const char *name_of(int function)
{
    return bine_form_name((bine_collective_t) (function / BINE_FORM_COUNT),
                          (bine_form_t) (function % BINE_FORM_COUNT));
}

static void check_functions(int forms, bine_obstacle_finder_t *find_in_host)
{
    bool is_listed[FUNCTION_COUNT] = {false};
    int served = 0;
    for (int first = 0; first < FUNCTION_COUNT; ++first) {
        bine_line_t obstacle;
        bine_line_t other;
        bine_line_t names = {""};
        if (!find_obstacle(first, find_in_host, &obstacle)) {
            served += first % BINE_FORM_COUNT < forms;
            continue;
        }
        for (int i = first; i < FUNCTION_COUNT; ++i) {
            if (!is_listed[i] && find_obstacle(i, find_in_host, &other)
                && 0 == strcmp(other.text, obstacle.text)) {
                is_listed[i] = true;
                append(&names, " %s", name_of(i));
            }
        }
        if ('\0' != names.text[0]) {
            BINE_DOCTOR_SAYS("problem", "bine does not get%s: %s", names.text, obstacle.text);
        }
    }
    BINE_DOCTOR_SAYS("ok", "bine serves %d of the %d collective functions, counting each form",
                     served, FUNCTION_COUNT);
}

static void check_topology(const bine_discovery_t *found)
{
    const bine_call_t call = {.topology = found->map->topology};
    int nodes = bine_call_clusters(&call, BINE_NODE);
    int groups = bine_call_clusters(&call, BINE_GROUP);
    const char *source = bine_group_source();
    if (NULL != source) {
        BINE_DOCTOR_SAYS("ok", "topology from %s: %d node%s in %d group%s", source, nodes,
                         1 == nodes ? "" : "s", groups, 1 == groups ? "" : "s");
    } else {
        BINE_DOCTOR_SAYS(
            "note",
            "no topology source, so bine knows nodes (%d here) but no groups. Remedy: run "
            "under Slurm's tree or block plugin, or set %s",
            nodes, SETTING("topology_file"));
    }
}

/* The first rank of each node reports for that node. */
static void check_node(const bine_discovery_t *found)
{
    const char *host = bine_host_own_node_name();
    bine_shm_t *shm = found->access.shm;
    if (NULL == shm ? !bine_host_is_first_in_node() : 0 != shm->me) {
        return;
    }
    if (NULL == found->map || found->map->node.size < 2) {
        BINE_DOCTOR_SAYS("note",
                         "%s has one rank, so shared memory was not tried. Remedy: start two there",
                         host);
    } else if (NULL == shm) {
        BINE_DOCTOR_SAYS("problem", "%s has no shared memory. Remedy: see %s and %s", host,
                         SETTING("shm_size"), SETTING("shm_directory"));
    } else if (!shm->options.allows_single_copy) {
        BINE_DOCTOR_SAYS(
            "note",
            "shared memory works on %s, but single copy is switched off. Remedy: set %s to 1", host,
            SETTING("shm_single_copy"));
    } else if (!bine_can_access(shm, &shm->peers[1])) {
        BINE_DOCTOR_SAYS(
            "problem",
            "shared memory works on %s, but the kernel refuses single copy. Remedy: "
            "allow process_vm_readv, by kernel.yama.ptrace_scope and any seccomp filter, and keep "
            "the ranks in one user and PID namespace",
            host);
    } else {
        BINE_DOCTOR_SAYS("ok", "shared memory and single copy work on %s", host);
    }
}

void bine_doctor_examine(const bine_census_t *world, int forms,
                         bine_obstacle_finder_t *find_in_host,
                         void (*check_host)(const bine_discovery_t *found))
{
    bool is_reporter = 0 == bine_host_process_rank();
    if (NULL != world && NULL == world->obstacle) {
        if (is_reporter) {
            check_functions(forms, find_in_host);
            check_host(&world->found);
            check_topology(&world->found);
            BINE_DOCTOR_SAYS("ok", "%s",
                             bine_host_expects_devices ? "buffers may be on the host or on a device"
                                                       : "all buffers are taken to be on the host");
        }
        check_node(&world->found);
    } else if (is_reporter && NULL != world) {
        BINE_DOCTOR_SAYS("problem", "bine serves no call: %s", world->obstacle->reason);
    } else if (is_reporter) {
        BINE_DOCTOR_SAYS("problem", "bine serves no call: %s is negative. Remedy: unset it",
                         SETTING("priority"));
    }
}
