/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/settings/parameters.h"

#include "common/host.h"
#include "common/settings/values.h"
#include "core/algorithms/registry.h"
#include "core/plan/arithmetic.h"
#include "core/site/location.h"
#include "core/site/shapes.h"
#include "engine/settings.h"

#include <assert.h>
#include <stdio.h>

/* Four for each collective, and the general ones. */
#define MOST_PARAMETERS (4 * BINE_COLLECTIVE_COUNT + 64)

#define READ_ONLY(kind_name, its_level, its_help)                                                  \
    .kind = BINE_##kind_name##_PARAMETER, .level = (its_level), .help = (its_help)
#define SETTABLE(...) READ_ONLY(__VA_ARGS__), .is_settable = true
#define LOCAL(...) READ_ONLY(__VA_ARGS__), .is_local = true
#define LOCAL_SETTABLE(...) LOCAL(__VA_ARGS__), .is_settable = true

#define ADD(name, value, ...) add(name, (bine_parameter_t){.storage = (value), __VA_ARGS__})

bine_settings_t bine_settings;

static bine_parameter_t parameters[MOST_PARAMETERS];
static int parameter_count;
static bine_rules_t rules[BINE_COLLECTIVE_COUNT];

const bine_parameter_t *bine_parameter_at(int index)
{
    return index >= 0 && index < parameter_count ? &parameters[index] : NULL;
}

/* The storage holds the default. */
static void add(const char *name, bine_parameter_t row)
{
    assert(parameter_count < MOST_PARAMETERS);
    bine_parameter_t *parameter = &parameters[parameter_count++];
    *parameter = row;
    snprintf(parameter->name, sizeof(parameter->name), "%s", name);
    const char *text = bine_host_register(parameter);
    parameter->help = NULL;
    if (NULL != text) {
        bine_value_read(parameter, text);
    }
}

static void register_choice(bine_collective_t collective, bine_collective_settings_t *choice)
{
    const char *prefix = bine_collective_name(collective);
    char name[64];
    char help[256];
    rules[collective].count = 0;
    *choice = (bine_collective_settings_t){.algorithm = BINE_AUTO, .rules = &rules[collective]};

    snprintf(name, sizeof(name), "%s_algorithm", prefix);
    snprintf(help, sizeof(help),
             "Algorithm for %s, by name or number: auto chooses for each call, fallback leaves it "
             "to the component underneath, and \"bine list %s\" describes the others",
             prefix, prefix);
    ADD(name, &choice->algorithm, SETTABLE(ALGORITHM, 5, help), .collective = collective);

    snprintf(name, sizeof(name), "%s_segment_size", prefix);
    snprintf(help, sizeof(help),
             "Bytes in each pipelined segment of a long %s message, such as 64k (0: the "
             "algorithm's own choice)",
             prefix);
    ADD(name, &choice->segment_size, SETTABLE(SIZE, 5, help));

    /* Read-only, because cached decisions would outlive a change. */
    snprintf(name, sizeof(name), "%s_rules", prefix);
    snprintf(help, sizeof(help),
             "What auto chooses for %s, as rules of which the first match wins: "
             "ALGORITHM[:ranks=2-8][:nodes=2-][:bytes=-64k][:segment=32k][:radix=4][/RULE]...",
             prefix);
    ADD(name, &choice->rules_text, READ_ONLY(RULES, 5, help), .collective = collective);

    if (bine_collective_has_radix(collective)) {
        snprintf(name, sizeof(name), "%s_radix", prefix);
        snprintf(help, sizeof(help),
                 "Radix of the algorithms that \"bine list %s --tag radix\" shows, from 2 to %d "
                 "(0: the default, %d)",
                 prefix, BINE_MAX_RADIX, BINE_DEFAULT_RADIX);
        ADD(name, &choice->radix, SETTABLE(RADIX, 5, help));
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
    ADD("topology_file", &values->topology_file,
        READ_ONLY(TEXT, 3,
                  "File that gives the network groups of each host: lines of HOST GROUP "
                  "LARGER_GROUP ..., or a Slurm topology.conf"));

    ADD("topology_pattern", &values->topology_pattern,
        READ_ONLY(
            TEXT, 3,
            "Without a topology file: a regular expression whose parts in parentheses take "
            "groups from the host's name, largest first; or env:NAME, or env:NAME:EXPRESSION"),
        .is_valid = is_pattern);
    values->topology_level = BINE_ALL_LEVELS;
    ADD("topology_level", &values->topology_level,
        READ_ONLY(INTEGER, 4,
                  "The one level of the network to follow (0: leaf switch, first column, or Cray "
                  "chassis; 1: the next; and so on; -1: all levels, or cabinets)"));

    values->topology_from_environment = true;
    ADD("topology_from_environment", &values->topology_from_environment,
        READ_ONLY(
            FLAG, 4,
            "Without a topology file, take groups from SLURM_TOPOLOGY_ADDR or the Cray xname"));

    values->xname_file = "/etc/cray/xname";
    ADD("xname_file", &values->xname_file,
        READ_ONLY(TEXT, 9, "File that holds the host's Cray xname, such as x1203c5s2b0n1"));

    ADD("fake_nodes", &values->fake_nodes,
        READ_ONLY(TEXT, 9,
                  "For tests: split nodes by rank in MPI_COMM_WORLD, into blocks (3+1), in turns "
                  "(round-robin:2) or by a list (0,1,1,0); 2/4 also has sockets of 2"),
        .is_valid = is_layout_of_nodes);

    ADD("fake_groups", &values->fake_groups,
        READ_ONLY(TEXT, 9,
                  "For tests: network groups by rank in MPI_COMM_WORLD, "
                  "written like coll_bine_fake_nodes"),
        .is_valid = is_layout_of_groups);

    ADD("cart_dims", &values->cart_dims,
        READ_ONLY(TEXT, 4,
                  "Dimensions of a torus network, such as 8x8x4, for every "
                  "communicator of that size; the last varies fastest"),
        .is_valid = is_torus);

    ADD("cart_is_torus", &values->cart_is_torus,
        READ_ONLY(
            FLAG, 4,
            "The grids of Cartesian communicators match the network, so auto may follow them"));
}

static void register_shared_memory(bine_settings_t *values)
{
    values->shm_size = 16 * BINE_MIB;
    ADD("shm_size", &values->shm_size,
        READ_ONLY(SIZE, 5,
                  "Most bytes of shared memory that a process owns. It takes 0.5m to 5m for all "
                  "communicators from MPI_COMM_WORLD, and as much for each other group (0: none)"));

    ADD("shm_directory", &values->shm_directory,
        LOCAL(TEXT, 6,
              "Directory of a tmpfs for the unnamed file behind shared memory (empty: the memory "
              "is in no file system)"));

    values->shm_single_copy = true;
    ADD("shm_single_copy", &values->shm_single_copy,
        LOCAL(FLAG, 6,
              "Copy long blocks straight between processes, where the kernel allows it; unless "
              "this is set, Open MPI's own switch for cross-memory attach must allow it too"));

    ADD("shm_single_copy_size", &values->shm_single_copy_size,
        READ_ONLY(
            SIZE, 6,
            "Bytes in a message, 4k at least, from which a single copy is used unless a trial "
            "finds it slower (0: by collective and ranks)"));

    values->shm_trials = true;
    ADD("shm_trials", &values->shm_trials,
        READ_ONLY(FLAG, 6,
                  "Time a few calls now and then, to choose how to copy; results "
                  "are the same by every method"));

    ADD("shm_cores", &values->shm_cores,
        LOCAL(INTEGER, 9,
              "Cores that a node has for the job; with more ranks than that, waits yield "
              "(0: ask the system)"));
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
            ADD(name, rows[i].value, READ_ONLY(SIZE, 5, help));
        } else {
            ADD(name, rows[i].value, READ_ONLY(COUNT, 5, help));
        }
    }
}

static void register_tuning(bine_settings_t *values)
{
    values->adapt = 1;
    ADD("adapt", &values->adapt,
        READ_ONLY(LEVEL, 3,
                  "Time the program's own calls, and switch to what is fastest (0: no; 1: only in "
                  "ways that "
                  "keep every bit of a result; 2: in floating-point reductions too)"));
    ADD("adapt_restlessly", &values->adapt_restlessly,
        READ_ONLY(FLAG, 9,
                  "For tests: switch to another candidate at every chance, whatever the times"));
    ADD("save_rules", &values->save_rules,
        LOCAL(TEXT, 3,
              "File to which rank 0 writes at exit what the run has "
              "learnt, as rules for mpirun --tune"));
    register_transport("network", "between nodes", &values->network);
    register_transport("node", "inside a node", &values->node);
}

static void register_diagnosis(bine_settings_t *values)
{
    ADD("profile", &values->profile,
        READ_ONLY(FLAG, 3, "Print at exit where the job's time in collectives went"));

    ADD("profile_file", &values->profile_file,
        READ_ONLY(TEXT, 3,
                  "File to which rank 0 writes that profile as CSV, for bine-bench and bine-plot"));

    ADD("profile_stock", &values->profile_stock,
        READ_ONLY(FLAG, 3, "Hand every call to the component underneath, and profile that"));

    values->profile_interval.text = values->watchdog.text = "0";
    ADD("profile_interval", &values->profile_interval,
        READ_ONLY(DURATION, 3,
                  "Seconds between saves of coll_bine_profile_file, so that a job that is killed "
                  "leaves one (0: only at exit)"));
    if (values->profile_interval.seconds > 0
        && (NULL == values->profile_file || '\0' == values->profile_file[0])) {
        bine_note_bad_value("profile_interval", values->profile_interval.text,
                            "0, unless coll_bine_profile_file names the file to save");
    }

    ADD("check", &values->check,
        READ_ONLY(FLAG, 2,
                  "Compare the ranks' arguments before each collective, and stop the job with a "
                  "diagnosis if they do not match"));

    ADD("watchdog", &values->watchdog,
        READ_ONLY(DURATION, 2,
                  "Seconds after which a collective that has not ended says whom it waits for "
                  "(0: never)"));
}

void bine_parameters_register(void)
{
    bine_settings_t *values = &bine_settings;
    *values = (bine_settings_t){0}; /* most defaults are 0 */
    parameter_count = 0;

    /* coll/sync has 50. In a tie, the order of loading would decide whether its barriers happen. */
    values->priority = 49;
    ADD("priority", &values->priority,
        READ_ONLY(INTEGER, 6,
                  "Priority of the component; the default is above tuned and han, and below sync"));

    ADD("strict", &values->strict,
        SETTABLE(FLAG, 4,
                 "Fail a call that the forced algorithm cannot serve, instead of falling back"));

    ADD("reproducible", &values->reproducible,
        READ_ONLY(FLAG, 3,
                  "Give reductions and scans the same bits for a given number of ranks, whatever "
                  "the placement and the other parameters"));
    ADD("doctor", &values->doctor,
        LOCAL(FLAG, 4, "Print in MPI_Init what \"bine doctor\" checks in a job"));

    ADD("verbose", &values->verbose,
        LOCAL_SETTABLE(INTEGER, 4,
                       "Log topologies and decisions as they are made (0: no; 1: on "
                       "the first rank; 2: on all ranks)"));

    ADD("report", &values->report,
        LOCAL_SETTABLE(
            INTEGER, 4,
            "Print calls and bytes per algorithm at exit, with the reasons for fallbacks "
            "(0: no; 1: on rank 0; 2: on all ranks)"));

    values->cache_size = 64 * BINE_MIB;
    ADD("cache_size", &values->cache_size,
        LOCAL_SETTABLE(SIZE, 6,
                       "Most bytes of scratch buffers and prepared programs that a process keeps "
                       "between calls"));

    values->supply_components = true;
    ADD("supply_components", &values->supply_components,
        READ_ONLY(FLAG, 9,
                  "Add basic, libnbc, self and inter to a list of coll components that lacks them, "
                  "such as \"bine,tuned\""));

    ADD("host_buffers", &values->host_buffers,
        READ_ONLY(FLAG, 4,
                  "All buffers of collectives are in host memory, so bine need not look for those "
                  "on a device"));

    ADD("progress_thread", &values->progress_thread,
        LOCAL(FLAG, 4,
              "Advance pending collectives while the program computes; needs MPI_THREAD_MULTIPLE"));

    register_diagnosis(values);
    register_tuning(values);
    register_topology(values);
    register_shared_memory(values);
    for (int collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        register_choice((bine_collective_t) collective, &values->collectives[collective]);
    }
}

void bine_parameters_warn(void)
{
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        const bine_collective_settings_t *choice = &bine_settings.collectives[collective];
        bool is_tuned = BINE_AUTO == choice->algorithm ? 0 != choice->rules->count
                                                       : BINE_USE_REPRODUCIBLE != choice->algorithm;
        if (bine_settings.reproducible && bine_collective_reduces(collective) && is_tuned) {
            bine_show_help("overridden", bine_collective_name(collective));
            return;
        }
    }
}
