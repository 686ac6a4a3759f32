/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The MCA parameters: their names, defaults and help. */

#include "coll_bine.h"

#include "core/algorithms/registry.h"
#include "core/plan/arithmetic.h"
#include "core/site/location.h"
#include "core/site/shapes.h"
#include "open_mpi/settings/variables.h"

#include <stdio.h>

bine_settings_t bine_settings;

#define VARIABLE(name, level, help, scope, is_settable)                                            \
    ((mca_coll_bine_variable_t){(name), (help), OPAL_INFO_LVL_##level, MCA_BASE_VAR_SCOPE_##scope, \
                                (is_settable)})
#define READ_ONLY(name, level, help) VARIABLE(name, level, help, READONLY, false)
#define SETTABLE(name, level, help) VARIABLE(name, level, help, ALL_EQ, true)
/* A local parameter changes no message, so ranks may have different values. */
#define LOCAL(name, level, help) VARIABLE(name, level, help, LOCAL, true)

static bine_rules_t rules[BINE_COLLECTIVE_COUNT];

static void register_choice(bine_collective_t collective, bine_collective_settings_t *choice)
{
    const char *prefix = bine_collective_name(collective);
    char name[64];
    char help[256];
    *choice = (bine_collective_settings_t){.algorithm = BINE_AUTO, .rules = &rules[collective]};

    snprintf(name, sizeof(name), "%s_algorithm", prefix);
    snprintf(help, sizeof(help),
             "Algorithm for %s, by name or number: auto chooses for each call, fallback leaves it "
             "to the component underneath, and \"bine list %s\" describes the others",
             prefix, prefix);
    mca_coll_bine_register_algorithm(SETTABLE(name, 5, help), collective, &choice->algorithm);

    snprintf(name, sizeof(name), "%s_segment_size", prefix);
    snprintf(help, sizeof(help),
             "Bytes in each pipelined segment of a long %s message, such as 64k (0: the "
             "algorithm's own choice)",
             prefix);
    mca_coll_bine_register_size(SETTABLE(name, 5, help), &choice->segment_size);

    /* Read-only, because cached decisions would outlive a change. */
    snprintf(name, sizeof(name), "%s_rules", prefix);
    snprintf(help, sizeof(help),
             "What auto chooses for %s, as rules of which the first match wins: "
             "ALGORITHM[:ranks=2-8][:nodes=2-][:bytes=-64k][:segment=32k][:radix=4][/RULE]...",
             prefix);
    mca_coll_bine_register_rules(READ_ONLY(name, 5, help), collective, &choice->rules_text,
                                 &rules[collective]);

    if (bine_collective_has_radix(collective)) {
        snprintf(name, sizeof(name), "%s_radix", prefix);
        snprintf(help, sizeof(help),
                 "Radix of the algorithms that \"bine list %s --tag radix\" shows, from 2 to %d "
                 "(0: the default, %d)",
                 prefix, BINE_MAX_RADIX, BINE_DEFAULT_RADIX);
        mca_coll_bine_register_radix(SETTABLE(name, 5, help), &choice->radix);
    }
}

static bool is_layout(const char *text, int levels, bine_complaint_t *complaint)
{
    int clusters[BINE_LEVELS];
    int count;
    bine_complaint_t cause;
    return bine_parse_clusters_of(text, 0, levels, clusters, &count, &cause)
           || BINE_COMPLAIN(complaint, "a layout such as 3+1, round-robin:2 or 0,1,1,0, but %s",
                            cause.text);
}

static bool is_layout_of_nodes(const char *text, bine_complaint_t *complaint)
{
    return is_layout(text, BINE_NODE + 1, complaint);
}

static bool is_layout_of_groups(const char *text, bine_complaint_t *complaint)
{
    return is_layout(text, BINE_NETWORK_LEVELS, complaint);
}

static bool is_pattern(const char *text, bine_complaint_t *complaint)
{
    bine_complaint_t cause;
    return bine_pattern_check(text, &cause)
           || BINE_COMPLAIN(complaint, "a pattern such as ^(c[0-9]+)(r[0-9]+), or env:NAME, but %s",
                            cause.text);
}

static bool is_torus(const char *text, bine_complaint_t *complaint)
{
    bine_grid_t grid;
    bine_complaint_t cause;
    return bine_parse_torus(text, &grid, &cause)
           || BINE_COMPLAIN(complaint, "dimensions such as 8x8x4, but %s", cause.text);
}

static void register_topology(bine_settings_t *values)
{
    mca_coll_bine_register_text(
        READ_ONLY("topology_file", 3,
                  "File that gives the network groups of each host: lines of HOST GROUP "
                  "LARGER_GROUP ..., or a Slurm topology.conf"),
        NULL, &values->topology_file);

    mca_coll_bine_register_text(
        READ_ONLY(
            "topology_pattern", 3,
            "Without a topology file: a regular expression whose parts in parentheses take "
            "groups from the host's name, largest first; or env:NAME, or env:NAME:EXPRESSION"),
        is_pattern, &values->topology_pattern);
    values->topology_level = BINE_ALL_LEVELS;
    mca_coll_bine_register_int(
        READ_ONLY("topology_level", 4,
                  "The one level of the network to follow (0: leaf switch, first column, or Cray "
                  "chassis; 1: the next; and so on; -1: all levels, or cabinets)"),
        &values->topology_level);

    values->topology_from_environment = true;
    mca_coll_bine_register_bool(
        READ_ONLY(
            "topology_from_environment", 4,
            "Without a topology file, take groups from SLURM_TOPOLOGY_ADDR or the Cray xname"),
        &values->topology_from_environment);

    values->xname_file = "/etc/cray/xname";
    mca_coll_bine_register_text(
        READ_ONLY("xname_file", 9, "File that holds the host's Cray xname, such as x1203c5s2b0n1"),
        NULL, &values->xname_file);

    mca_coll_bine_register_text(
        READ_ONLY("fake_nodes", 9,
                  "For tests: split nodes by rank in MPI_COMM_WORLD, into blocks (3+1), in turns "
                  "(round-robin:2) or by a list (0,1,1,0); 2/4 also has sockets of 2"),
        is_layout_of_nodes, &values->fake_nodes);

    mca_coll_bine_register_text(READ_ONLY("fake_groups", 9,
                                          "For tests: network groups by rank in MPI_COMM_WORLD, "
                                          "written like coll_bine_fake_nodes"),
                                is_layout_of_groups, &values->fake_groups);

    mca_coll_bine_register_text(READ_ONLY("cart_dims", 4,
                                          "Dimensions of a torus network, such as 8x8x4, for every "
                                          "communicator of that size; the last varies fastest"),
                                is_torus, &values->cart_dims);

    mca_coll_bine_register_bool(
        READ_ONLY(
            "cart_is_torus", 4,
            "The grids of Cartesian communicators match the network, so auto may follow them"),
        &values->cart_is_torus);
}

static void register_shared_memory(bine_settings_t *values)
{
    values->shm_size = 16 * BINE_MIB;
    mca_coll_bine_register_size(
        READ_ONLY("shm_size", 5,
                  "Most bytes of shared memory that a process owns. It takes 0.5m to 5m for all "
                  "communicators from MPI_COMM_WORLD, and as much for each other group (0: none)"),
        &values->shm_size);

    mca_coll_bine_register_text(
        VARIABLE(
            "shm_directory", 6,
            "Directory of a tmpfs for the unnamed file behind shared memory (empty: the memory "
            "is in no file system)",
            LOCAL, false),
        NULL, &values->shm_directory);

    values->shm_single_copy = true;
    mca_coll_bine_register_bool(
        VARIABLE("shm_single_copy", 6,
                 "Copy long blocks straight between processes, where the kernel allows it; unless "
                 "this is set, Open MPI's own switch for cross-memory attach must allow it too",
                 LOCAL, false),
        &values->shm_single_copy);

    mca_coll_bine_register_size(
        READ_ONLY(
            "shm_single_copy_size", 6,
            "Bytes in a message, 4k at least, from which a single copy is used unless a trial "
            "finds it slower (0: by collective and ranks)"),
        &values->shm_single_copy_size);

    values->shm_trials = true;
    mca_coll_bine_register_bool(
        READ_ONLY("shm_trials", 6,
                  "Time a few calls now and then, to choose how to copy; results "
                  "are the same by every method"),
        &values->shm_trials);

    mca_coll_bine_register_int(
        VARIABLE("shm_cores", 9,
                 "Cores that a node has for the job; with more ranks than that, waits yield "
                 "(0: ask the system)",
                 LOCAL, false),
        &values->shm_cores);
}

static void register_transport(const char *prefix, const char *where, bine_transport_t *transport)
{
    const struct {
        const char *name;
        const char *help;
        size_t *value;
    } rows[] = {
        {"latency", "Nanoseconds that a short message takes", &transport->latency_ns},
        {"overhead", "Nanoseconds that each further message adds", &transport->overhead_ns},
        {"bandwidth", "Megabytes that a rank can send in a second",
         &transport->megabytes_per_second},
        {"eager_size", "Most bytes in a message that needs no handshake", &transport->eager_bytes}};
    for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); ++i) {
        char name[64];
        char help[256];
        snprintf(name, sizeof(name), "%s_%s", prefix, rows[i].name);
        snprintf(help, sizeof(help),
                 "%s %s, for the cost model; \"bine-probe --model\" measures it (0: by the kind of "
                 "transport)",
                 rows[i].help, where);
        if (rows[i].value == &transport->eager_bytes) {
            mca_coll_bine_register_size(READ_ONLY(name, 5, help), rows[i].value);
        } else {
            mca_coll_bine_register_count(READ_ONLY(name, 5, help), rows[i].value);
        }
    }
}

static void register_tuning(bine_settings_t *values)
{
    values->adapt = 1;
    mca_coll_bine_register_level(
        READ_ONLY("adapt", 3,
                  "Time the program's own calls, and switch to what is fastest (0: no; 1: only in "
                  "ways that "
                  "keep every bit of a result; 2: in floating-point reductions too)"),
        2, &values->adapt);
    mca_coll_bine_register_bool(
        READ_ONLY("adapt_restlessly", 9,
                  "For tests: switch to another candidate at every chance, whatever the times"),
        &values->adapt_restlessly);
    mca_coll_bine_register_text(VARIABLE("save_rules", 3,
                                         "File to which rank 0 writes at exit what the run has "
                                         "learnt, as rules for mpirun --tune",
                                         LOCAL, false),
                                NULL, &values->save_rules);
    register_transport("network", "between nodes", &values->network);
    register_transport("node", "inside a node", &values->node);
}

static void register_diagnosis(bine_settings_t *values)
{
    mca_coll_bine_register_bool(
        READ_ONLY("profile", 3, "Print at exit where the job's time in collectives went"),
        &values->profile);

    mca_coll_bine_register_text(
        READ_ONLY("profile_file", 3,
                  "File to which rank 0 writes that profile as CSV, for bine-bench and bine-plot"),
        NULL, &values->profile_file);

    mca_coll_bine_register_bool(
        READ_ONLY("profile_stock", 3,
                  "Hand every call to the component underneath, and profile that"),
        &values->profile_stock);

    mca_coll_bine_register_duration(
        READ_ONLY("profile_interval", 3,
                  "Seconds between saves of coll_bine_profile_file, so that a job that is killed "
                  "leaves one (0: only at exit)"),
        &values->profile_interval);
    if (values->profile_interval.seconds > 0
        && (NULL == values->profile_file || '\0' == values->profile_file[0])) {
        bine_note_mistake("bad-parameter", "profile_interval", values->profile_interval.text,
                          "0, unless coll_bine_profile_file names the file to save");
    }

    mca_coll_bine_register_bool(
        READ_ONLY("check", 2,
                  "Compare the ranks' arguments before each collective, and stop the job with a "
                  "diagnosis if they do not match"),
        &values->check);

    mca_coll_bine_register_duration(
        READ_ONLY("watchdog", 2,
                  "Seconds after which a collective that has not ended says whom it waits for "
                  "(0: never)"),
        &values->watchdog);
}

int mca_coll_bine_register_parameters(void)
{
    bine_settings_t *values = &bine_settings;
    *values = (bine_settings_t){0}; /* most defaults are 0 */

    /* coll/sync has 50. In a tie, the order of loading would decide whether its barriers happen. */
    values->priority = 49;
    mca_coll_bine_register_int(
        READ_ONLY("priority", 6,
                  "Priority of the component; the default is above tuned and han, and below sync"),
        &values->priority);

    mca_coll_bine_register_bool(
        SETTABLE("strict", 4,
                 "Fail a call that the forced algorithm cannot serve, instead of falling back"),
        &values->strict);

    mca_coll_bine_register_bool(
        READ_ONLY("reproducible", 3,
                  "Give reductions and scans the same bits for a given number of ranks, whatever "
                  "the placement and the other parameters"),
        &values->reproducible);
    mca_coll_bine_register_bool(VARIABLE("doctor", 4,
                                         "Print in MPI_Init what \"bine doctor\" checks in a job",
                                         LOCAL, false),
                                &values->doctor);

    mca_coll_bine_register_int(LOCAL("verbose", 4,
                                     "Log topologies and decisions as they are made (0: no; 1: on "
                                     "the first rank; 2: on all ranks)"),
                               &values->verbose);

    mca_coll_bine_register_int(
        LOCAL("report", 4,
              "Print calls and bytes per algorithm at exit, with the reasons for fallbacks "
              "(0: no; 1: on rank 0; 2: on all ranks)"),
        &values->report);

    values->cache_size = 64 * BINE_MIB;
    mca_coll_bine_register_size(
        LOCAL("cache_size", 6,
              "Most bytes of scratch buffers and prepared programs that a process keeps "
              "between calls"),
        &values->cache_size);

    values->supply_components = true;
    mca_coll_bine_register_bool(
        READ_ONLY("supply_components", 9,
                  "Add basic, libnbc, self and inter to a list of coll components that lacks them, "
                  "such as \"bine,tuned\""),
        &values->supply_components);

    mca_coll_bine_register_bool(
        READ_ONLY("host_buffers", 4,
                  "All buffers of collectives are in host memory, so bine need not look for those "
                  "on a device"),
        &values->host_buffers);

    mca_coll_bine_register_bool(
        VARIABLE(
            "progress_thread", 4,
            "Advance pending collectives while the program computes; needs MPI_THREAD_MULTIPLE",
            LOCAL, false),
        &values->progress_thread);

    register_diagnosis(values);
    register_tuning(values);
    register_topology(values);
    register_shared_memory(values);
    for (int collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        register_choice((bine_collective_t) collective, &values->collectives[collective]);
    }
    return OMPI_SUCCESS;
}
