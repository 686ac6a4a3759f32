/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * usage: run_engine COLLECTIVE[:ALGORITHM] SEED TRIALS [lossy]
 *
 * Runs random calls of each algorithm, and of `auto`, through the whole engine: all three forms,
 * by shared memory and by messages that are delayed and reordered. Prints a line for each
 * algorithm, with its first fault. A lossy network must lead to one.
 */

#include "caller.h"

#include "engine/calls/findings.h"
#include "engine/calls/repeat.h"
#include "engine/run/pool.h"
#include "engine/run/progress.h"

#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_THREADS 12
#define LONG_TRIAL_EVERY 8
/* A long call in segments of one element is compiled in parts, and takes a second. */
#define FINE_TRIAL_EVERY 64
#define COARSE_SEGMENT_UNITS 500
#define SECONDS_FOR_A_TRIAL 60

static trial_t trial;
static caller_t callers[MOST_THREADS];
static bine_form_t form;
static int times;

typedef struct totals_t {
    long calls; /* that the algorithm has served, by the engine's counters */
    long repeats;
} totals_t;

typedef struct node_t {
    char *regions;
    size_t bytes;
    bine_members_t *members;
} node_t;

static int node_of(int rank)
{
    return NULL == trial.topology ? 0 : bine_topology_cluster_of(trial.topology, BINE_NODE, rank);
}

/* The ranks of a node join its shared memory, if there are several. */
static node_t share_memory(int index)
{
    node_t node = {.members = allocate(1, sizeof(bine_members_t) + MOST_THREADS * sizeof(int))};
    int count = 0;
    node.members->count = (unsigned) trial.size;
    for (int rank = 0; rank < trial.size; ++rank) {
        node.members->of_rank[rank] = node_of(rank) == index ? count++ : BINE_NOBODY;
    }
    if (count < 2) {
        return node;
    }
    size_t region_bytes = bine_shm_region_bytes(count);
    node.bytes = region_bytes * (size_t) count;
    node.regions =
        mmap(NULL, node.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    need_memory(MAP_FAILED != node.regions);
    bine_shm_options_t options = {0 != roll(&world.dice, 3), true, BINE_SHM_SPILL_BYTES};
    for (int rank = 0; rank < trial.size; ++rank) {
        if (BINE_NOBODY != node.members->of_rank[rank]) {
            bine_shm_t *shm = bine_shm_join(node.regions, region_bytes, count,
                                            node.members->of_rank[rank], options);
            need_memory(NULL != shm);
            callers[rank].comm.shm_access =
                (bine_shm_access_t){shm, node.members, count, 0, bine_shm_generations(shm, 0)};
            bine_bell_watch(shm);
        }
    }
    return node;
}

/* Low prices lead short vectors to the plans of long ones. */
static bine_prices_t draw_prices(void)
{
    size_t message = (size_t) 8 << roll(&world.dice, 9);
    return (bine_prices_t){message << roll(&world.dice, 4), message, 64 << roll(&world.dice, 10)};
}

static void open_callers(void)
{
    static bine_host_type_t types[] = {{sizeof(unit_t), sizeof(unit_t)},
                                       {sizeof(unit_t), 2 * sizeof(unit_t)}};
    static bine_host_op_t ops[] = {{false, false}, {false, true}, {true, true}};
    static bine_model_t model;
    static uint64_t fingerprints;
    const bine_call_t *call = &trial.parties[0].call;
    model = (bine_model_t){draw_prices(), draw_prices()};
    bool has_gaps = 0 == roll(&world.dice, 3);
    ++fingerprints;
    for (int rank = 0; rank < trial.size; ++rank) {
        caller_t *caller = &callers[rank];
        /* Outside a reduction, each rank may have a type of its own. */
        bool is_dense = !has_gaps || (!bine_collective_reduces(call->collective) && 0 == rank % 2);
        *caller = (caller_t){.trial = &trial,
                             .party = &trial.parties[rank],
                             .comm = {.is_known = true,
                                      .model = &model,
                                      .topology = call->topology,
                                      .grid = call->grid,
                                      .fingerprint = fingerprints},
                             .host = {.rank = rank, .size = trial.size},
                             .type = &types[!is_dense],
                             .op = &ops[call->commutative ? 2 - call->has_user_op : 0]};
        if (bine_collective_has_neighbors(call->collective)) {
            caller->comm.neighbors = *caller->party->call.neighbors;
        }
        bine_comm_open(&caller->comm, &caller->host);
        bine_channels_open(&caller->comm.channels, &caller->host);
    }
}

static void run_rank(int rank)
{
    caller_run(&callers[rank], form, times);
}

/* Each rank has checked its own results. An allreduce's bits must also be those of rank 0. */
static const char *check(void)
{
    const char *fault = network_is_empty() ? NULL : "a message or a request is left";
    for (int rank = 0; rank < trial.size && NULL == fault; ++rank) {
        fault = NULL != callers[rank].fault
                    ? callers[rank].fault
                    : data_check(&trial, rank, &callers[rank].output, &callers[0].output);
    }
    return fault;
}

/* Runs the trial that has been drawn, with this value of the algorithm parameter. */
static const char *run_trial(int forced, size_t segment_units, totals_t *totals)
{
    static bine_rules_t no_rules;
    static const size_t eager_limits[] = {0, 100, 5000, SIZE_MAX};
    const bine_call_t *call = &trial.parties[0].call;
    bine_settings.adapt_restlessly = BINE_AUTO == forced && 0 != roll(&world.dice, 4);
    bine_settings.collectives[call->collective] = (bine_collective_settings_t){
        .algorithm = forced,
        .segment_size = BINE_AUTO == forced ? 0 : segment_units * sizeof(unit_t),
        .radix = BINE_AUTO == forced ? 0 : call->radix,
        .rules = &no_rules};
    world.size = trial.size;
    world.eager_bytes = PICK(&world.dice, eager_limits);
    world.has_threads = 0 == roll(&world.dice, 3);
    form = 0 == roll(&world.dice, 2) ? BINE_BLOCKING : BINE_NONBLOCKING + roll(&world.dice, 2);
    times = BINE_AUTO == forced ? 6 : 3;
    open_callers();
    node_t nodes[MOST_THREADS];
    for (int i = 0; i < MOST_THREADS; ++i) {
        nodes[i] = share_memory(i);
    }

    alarm(SECONDS_FOR_A_TRIAL);
    ranks_run(run_rank);
    const char *fault = check();

    for (caller_t *caller = callers; caller < callers + trial.size; ++caller) {
        totals->repeats += caller->repeated_calls;
        if (NULL != caller->comm.shm_access.shm) {
            bine_bell_unwatch(caller->comm.shm_access.shm);
            bine_shm_free(caller->comm.shm_access.shm);
        }
        bine_comm_close(&caller->comm);
        free(caller->output.units);
    }
    for (node_t *node = nodes; node < nodes + MOST_THREADS; ++node) {
        if (NULL != node->regions) {
            munmap(node->regions, node->bytes);
        }
        free(node->members);
    }
    return fault;
}

static void add_calls(const bine_counter_t *counter, void *totals)
{
    ((totals_t *) totals)->calls += counter->calls;
}

/* For `auto`, the algorithm only shapes the calls that are drawn. */
static bool try_algorithm(bine_collective_t collective, const bine_algorithm_t *algorithm,
                          int forced, uint64_t seed, long trials)
{
    totals_t totals = {0};
    const char *fault = NULL;
    long messages = world.host_messages;
    printf("%s: ", BINE_AUTO == forced ? "auto" : algorithm->name);
    fflush(stdout);
    for (long done = 1; done <= trials && NULL == fault; ++done) {
        world.dice = scramble(seed + (uint64_t) forced) + (uint64_t) done;
        do {
            need_memory(trial_draw(&trial, collective, algorithm, 0 == done % LONG_TRIAL_EVERY,
                                   &world.dice));
        } while (trial.size > MOST_THREADS);
        /* Few calls are drawn with a commutative op, which alone can be a predefined one. */
        for (int rank = 0; 0 == done % 2 && rank < trial.size; ++rank) {
            trial.parties[rank].call.commutative = true;
        }
        const bine_call_t *call = &trial.parties[0].call;
        size_t segment_units = call->segment_bytes / bine_max_size(call->unit_bytes, 1);
        if (0 == done % LONG_TRIAL_EVERY && 0 != done % FINE_TRIAL_EVERY) {
            segment_units = roll(&world.dice, 2) * COARSE_SEGMENT_UNITS;
        }
        fault = run_trial(forced, segment_units, &totals);
    }
    bine_counters_visit(add_calls, &totals);
    printf("%ld calls, %ld repeats, %ld messages by the host: ", totals.calls, totals.repeats,
           world.host_messages - messages);
    if (NULL == fault) {
        puts("ok");
    } else {
        printf("%s, in %s on ", fault, bine_form_name(collective, form));
        trial_print(&trial, stdout);
        putchar('\n');
    }
    trial_free(&trial);
    bine_progress_close();
    bine_repeats_close();
    bine_operations_close();
    bine_cache_close();
    bine_counters_free();
    bine_findings_close();
    return NULL == fault;
}

/* Threads take turns, which is quickest on one core. */
static void stay_on_this_core(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    sched_setaffinity(0, sizeof(cores), &cores);
}

int main(int argc, char **argv)
{
    bine_collective_t collective;
    char *only = argc > 1 ? argv[1] : NULL;
    world.loses_a_message = 5 == argc && 0 == strcmp(argv[4], "lossy");
    if (argc != 4 + world.loses_a_message
        || !bine_collective_parse(strsep(&only, ":"), &collective)) {
        fputs("usage: run_engine COLLECTIVE[:ALGORITHM] SEED TRIALS [lossy]\n", stderr);
        return 2;
    }
    uint64_t seed = strtoull(argv[2], NULL, 10);
    long trials = strtol(argv[3], NULL, 10);
    bine_settings = (bine_settings_t){.cache_size = 256 * BINE_MIB, .adapt = 1, .shm_trials = true};
    stay_on_this_core();

    const bine_algorithm_t *first = bine_algorithm_next(collective, NULL);
    bool passed = NULL != only || try_algorithm(collective, first, BINE_AUTO, seed, 4 * trials);
    for (const bine_algorithm_t *algorithm = first; NULL != algorithm;
         algorithm = bine_algorithm_next(collective, algorithm)) {
        if (NULL == only || 0 == strcmp(only, algorithm->name)) {
            passed &= try_algorithm(collective, algorithm, algorithm->number, seed, trials);
        }
    }
    return passed ? 0 : 1;
}
