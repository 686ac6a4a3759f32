/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: prepare [RANKS]...
 * Prints the time and the heap memory that a first call spends on choosing, planning and compiling,
 * on the worst of some ranks. Nodes have 2 sockets of 4 domains of 16 ranks.
 */

#include "tools/analysis/traffic.h"
#include "core/plan/arithmetic.h"
#include "core/program/compiler.h"
#include "core/select/defaults.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REPEATS 5
#define MOST_RANKS (1 << 20)
#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

/* The ranks in a cluster of each level. A network has the first few. */
static const int widths[] = {16, 16, 64, 128, 128 * 16, 128 * 16 * 8};

static const struct {
    const char *name;
    int levels;
} networks[] = {{"unknown", BINE_GROUP}, {"two_levels", BINE_GROUP + 2}};

typedef struct cost_t {
    double milliseconds;
    size_t heap_bytes;
} cost_t;

static void need_memory(bool has_enough)
{
    if (!has_enough) {
        fputs("prepare: out of memory\n", stderr);
        exit(1);
    }
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Starts from nothing, as a first call does. Memory only grows, so the end shows its peak. */
static cost_t prepare(bine_call_t call)
{
    bine_plan_t plan = {0};
    bine_compiler_t compiler = {0};
    bine_program_t program = {0};
    bine_layout_t layout = {.in_place = BINE_BCAST == call.collective && call.rank == call.root};
    size_t heap_before = heap_bytes();
    double start = milliseconds();
    bine_decision_t decision = bine_default(&call);
    bine_decision_apply(&decision, &call);
    need_memory(bine_plan_build(&plan, &call, decision.algorithm->build)
                && bine_compiler_begin(&compiler, &plan, &layout));
    while (!bine_compiler_finished(&compiler)) {
        need_memory(bine_compiler_next(&compiler, &program));
    }
    cost_t cost = {milliseconds() - start, heap_bytes() - heap_before};
    bine_program_free(&program);
    bine_compiler_free(&compiler);
    bine_plan_free(&plan);
    return cost;
}

/* The best of a few tries, on the worst of the first and last ranks and of a sample. */
static cost_t worst_cost(bine_call_t call)
{
    cost_t worst = {0};
    for (int turn = 0; turn < 48; ++turn) {
        int sample = (int) ((long long) call.size * (turn - 32) / 16);
        call.rank = bine_mod(turn < 32 ? turn - 24 : sample, call.size);
        cost_t best = prepare(call);
        for (int repeat = 1; repeat < REPEATS && best.milliseconds > worst.milliseconds; ++repeat) {
            double time = prepare(call).milliseconds;
            best.milliseconds = time < best.milliseconds ? time : best.milliseconds;
        }
        if (best.milliseconds > worst.milliseconds) {
            worst.milliseconds = best.milliseconds;
        }
        worst.heap_bytes = bine_max_size(worst.heap_bytes, best.heap_bytes);
    }
    return worst;
}

static bine_topology_t *make_topology(int size, int levels, const char *network)
{
    uint64_t *rows = calloc((size_t) size * (size_t) levels, sizeof(*rows));
    need_memory(NULL != rows);
    for (int i = 0; i < size * levels; ++i) {
        rows[i] = (uint64_t) (i / levels / widths[i % levels]);
    }
    size_t heap_before = heap_bytes();
    double start = milliseconds();
    bine_topology_t *topology = bine_topology_create_from_rows(size, (1U << levels) - 1, rows);
    need_memory(NULL != topology);
    printf("%7d %-11s %-21s %12d %12.3f %12zu\n", size, network, "topology", 0,
           milliseconds() - start, heap_bytes() - heap_before);
    free(rows);
    return topology;
}

static void print_costs(int size)
{
    static const bine_collective_t collectives[] = {BINE_ALLREDUCE, BINE_BCAST, BINE_REDUCE,
                                                    BINE_ALLGATHER, BINE_REDUCE_SCATTER_BLOCK};
    static const size_t lengths[] = {8, BINE_MIB, 64 * BINE_MIB};
    for (size_t network = 0; network < LENGTH(networks); ++network) {
        const char *name = networks[network].name;
        bine_topology_t *topology = make_topology(size, networks[network].levels, name);
        for (size_t i = 0; i < LENGTH(collectives) * LENGTH(lengths); ++i) {
            bine_collective_t collective = collectives[i / LENGTH(lengths)];
            bine_call_t call = bine_traffic_call(collective, size, 0, lengths[i % LENGTH(lengths)]);
            call.topology = topology;
            cost_t cost = worst_cost(call);
            printf("%7d %-11s %-21s %12zu %12.3f %12zu\n", size, name,
                   bine_collective_name(collective), bine_call_bytes(&call), cost.milliseconds,
                   cost.heap_bytes);
        }
        free(topology);
    }
}

int main(int argc, char **argv)
{
    printf("%7s %-11s %-21s %12s %12s %12s\n", "ranks", "network", "prepared", "vector_bytes",
           "milliseconds", "heap_bytes");
    if (1 == argc) {
        print_costs(100000);
    }
    for (int i = 1; i < argc; ++i) {
        char *end;
        long size = strtol(argv[i], &end, 10);
        if ('\0' != *end || size < 2 || size > MOST_RANKS) {
            fprintf(stderr, "prepare: '%s' is no number from 2 to %d\n", argv[i], MOST_RANKS);
            return 2;
        }
        print_costs((int) size);
    }
    return 0;
}
