/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The checks of `bine doctor` that need a job. Each prints one line, which the tool reads. */

#include "coll_bine.h"

#include "core/select/parse.h"
#include "engine/shm/rendezvous.h"
#include "open_mpi/discovery/location.h"
#include "open_mpi/discovery/topology.h"
#include "open_mpi/settings/priorities.h"
#include "open_mpi/settings/stock_algorithms.h"

#include <stdarg.h>

#define FUNCTION_COUNT (BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT)

typedef struct line_t {
    char text[4096];
} line_t;

static __opal_attribute_format__(printf, 2, 3) void append(line_t *line, const char *format, ...)
{
    size_t used = strlen(line->text);
    va_list values;
    va_start(values, format);
    vsnprintf(line->text + used, sizeof(line->text) - used, format, values);
    va_end(values);
}

#define SAY(verdict, format, ...)                                                                  \
    fprintf(stderr, "[bine] doctor: " verdict " " format "\n", __VA_ARGS__)

/* Writes why bine does not serve a function, and the remedy. False if bine serves it. */
static bool find_obstacle(int function, line_t *obstacle)
{
    bine_collective_t collective = (bine_collective_t) (function / BINE_FORM_COUNT);
    bine_form_t form = (bine_form_t) (function % BINE_FORM_COUNT);
    const char *outranker = mca_coll_bine_outranker(collective, form);
    int forced = bine_settings.collectives[collective].algorithm;
    const bine_constraint_t *stock = bine_host_claim(collective, form);
    obstacle->text[0] = '\0';
    if (NULL != outranker) {
        append(obstacle,
               "coll/%s outranks bine. Remedy: set coll_bine_priority above coll_%s_priority",
               outranker, outranker);
    } else if (BINE_FALLBACK == forced) {
        append(obstacle, "coll_bine_%s_algorithm is fallback. Remedy: unset it",
               bine_collective_name(collective));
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

static void check_functions(void)
{
    bool is_listed[FUNCTION_COUNT] = {false};
    int served = 0;
    for (int first = 0; first < FUNCTION_COUNT; ++first) {
        line_t obstacle;
        line_t other;
        line_t names = {""};
        if (!find_obstacle(first, &obstacle)) {
            served++;
            continue;
        }
        for (int i = first; i < FUNCTION_COUNT; ++i) {
            if (!is_listed[i] && find_obstacle(i, &other)
                && 0 == strcmp(other.text, obstacle.text)) {
                is_listed[i] = true;
                append(&names, " %s", name_of(i));
            }
        }
        if ('\0' != names.text[0]) {
            SAY("problem", "bine does not get%s: %s", names.text, obstacle.text);
        }
    }
    SAY("ok", "bine serves %d of the %d collective functions, counting each form", served,
        FUNCTION_COUNT);
}

/* Reports settings that take no calls from bine in this job, but may surprise the site. */
static void check_other_components(const bine_discovery_t *found)
{
    if ('\0' != mca_coll_bine_tuned_rules_file()[0]) {
        SAY("note",
            "bine ignores coll/tuned's rules in %s. Remedy: to keep them for a collective, set its "
            "coll_bine_COLLECTIVE_algorithm to fallback",
            mca_coll_bine_tuned_rules_file());
    }
    if (bine_list_has(mca_coll_bine_higher_components(), "han")
        && NULL == mca_coll_bine_outranker(BINE_ALLREDUCE, BINE_BLOCKING)) {
        SAY("problem",
            "coll/han has declined this job of %d node(s), but it outranks bine and will win on "
            "two "
            "nodes or more. Remedy: set coll_bine_priority above coll_han_priority",
            bine_call_clusters(&(bine_call_t){.topology = found->map->topology}, BINE_NODE));
    }
}

static void check_topology(const bine_discovery_t *found)
{
    const bine_call_t call = {.topology = found->map->topology};
    int nodes = bine_call_clusters(&call, BINE_NODE);
    int groups = bine_call_clusters(&call, BINE_GROUP);
    const char *source = mca_coll_bine_group_source();
    if (NULL != source) {
        SAY("ok", "topology from %s: %d node%s in %d group%s", source, nodes, 1 == nodes ? "" : "s",
            groups, 1 == groups ? "" : "s");
    } else {
        SAY("note",
            "no topology source, so bine knows nodes (%d here) but no groups. Remedy: run "
            "under Slurm's tree or block plugin, or set coll_bine_topology_file",
            nodes);
    }
}

/* The first rank of each node reports for that node. */
static void check_node(const bine_discovery_t *found)
{
    const char *host = ompi_process_info.nodename;
    bine_shm_t *shm = found->access.shm;
    if (NULL == shm ? 0 != ompi_process_info.my_local_rank : 0 != shm->me) {
        return;
    }
    if (NULL == found->map || found->map->node.size < 2) {
        SAY("note", "%s has one rank, so shared memory was not tried. Remedy: start two there",
            host);
    } else if (NULL == shm) {
        SAY("problem",
            "%s has no shared memory. Remedy: see coll_bine_shm_size and "
            "coll_bine_shm_directory",
            host);
    } else if (!shm->options.allows_single_copy) {
        SAY("note",
            "shared memory works on %s, but single copy is switched off. Remedy: set "
            "coll_bine_shm_single_copy to 1",
            host);
    } else if (!bine_can_access(shm, &shm->peers[1])) {
        SAY("problem",
            "shared memory works on %s, but the kernel refuses single copy. Remedy: "
            "allow process_vm_readv, by kernel.yama.ptrace_scope and any seccomp filter, and keep "
            "the ranks in one user and PID namespace",
            host);
    } else {
        SAY("ok", "shared memory and single copy work on %s", host);
    }
}

void mca_coll_bine_diagnose(void)
{
    const bine_known_group_t *world = mca_coll_bine_world();
    bool is_reporter = 0 == bine_host_process_rank();
    if (!bine_settings.doctor) {
        return;
    }
    if (NULL != world && NULL == world->obstacle) {
        if (is_reporter) {
            check_functions();
            check_other_components(&world->found);
            check_topology(&world->found);
            SAY("ok", "%s",
                bine_host_expects_devices ? "buffers may be on the host or on a device"
                                          : "all buffers are taken to be on the host");
        }
        check_node(&world->found);
    } else if (is_reporter) {
        SAY("problem", "bine serves no call: %s",
            NULL != world ? world->obstacle->reason
                          : "coll_bine_priority is negative. Remedy: unset it");
    }
}
