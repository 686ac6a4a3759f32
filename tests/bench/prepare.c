/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: prepare [RANKS]...
 * Prints the time and the heap memory that it takes to plan and compile one rank's allreduce.
 */

#include "algorithms/registry.h"
#include "plan/arithmetic.h"
#include "program/compiler.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REPEATS 3
#define MOST_RANKS (1 << 20)

typedef struct cost_t {
    double milliseconds;
    size_t heap_bytes;
} cost_t;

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
static cost_t prepare(const bine_call_t *call)
{
    const bine_algorithm_t *algorithm = bine_algorithm_by_name(BINE_ALLREDUCE, "bine");
    bine_plan_t plan = {0};
    bine_compiler_t compiler = {0};
    bine_program_t program = {0};
    size_t heap_before = heap_bytes();
    double start = milliseconds();

    bool succeeded = bine_plan_build(&plan, call, algorithm->build)
                     && bine_compiler_begin(&compiler, &plan, &(bine_layout_t){0});
    while (succeeded && !bine_compiler_finished(&compiler)) {
        succeeded = bine_compiler_next(&compiler, &program);
    }
    if (!succeeded) {
        fputs("prepare: out of memory\n", stderr);
        exit(1);
    }
    cost_t cost = {milliseconds() - start, heap_bytes() - heap_before};
    bine_program_free(&program);
    bine_compiler_free(&compiler);
    bine_plan_free(&plan);
    return cost;
}

/* The best of a few tries, on the worst of a few ranks: the last one also plays the ghost. */
static cost_t worst_cost(int size, size_t bytes)
{
    const int ranks[] = {0, 1, size / 3, size - 2, size - 1};
    cost_t worst = {0};
    for (size_t i = 0; i < sizeof(ranks) / sizeof(*ranks); ++i) {
        bine_call_t call = {.collective = BINE_ALLREDUCE,
                            .rank = ranks[i],
                            .size = size,
                            .count = bytes / sizeof(double),
                            .unit_bytes = sizeof(double),
                            .commutative = true};
        cost_t best = prepare(&call);
        for (int repeat = 1; repeat < REPEATS; ++repeat) {
            double time = prepare(&call).milliseconds;
            best.milliseconds = time < best.milliseconds ? time : best.milliseconds;
        }
        if (best.milliseconds > worst.milliseconds) {
            worst.milliseconds = best.milliseconds;
        }
        worst.heap_bytes = bine_max_size(worst.heap_bytes, best.heap_bytes);
    }
    return worst;
}

static void print_costs(int size)
{
    static const size_t lengths[] = {8, BINE_MIB, 64 * BINE_MIB};
    for (size_t i = 0; i < sizeof(lengths) / sizeof(*lengths); ++i) {
        cost_t cost = worst_cost(size, lengths[i]);
        printf("%7d %12zu %12.3f %12zu\n", size, lengths[i], cost.milliseconds, cost.heap_bytes);
    }
}

int main(int argc, char **argv)
{
    printf("%7s %12s %12s %12s\n", "ranks", "vector_bytes", "milliseconds", "heap_bytes");
    for (int size = 65536; 1 == argc && size >= 65534; --size) {
        print_costs(size);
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
