/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Counts the component's heap allocations in a first call and in its repeats, for every algorithm,
 * by standing in for glibc's allocator. Rank 0 prints "first N", and any rank that allocates in a
 * repeat fails.
 */

#include "core/algorithms/registry.h"
#include "mpi/case/runner.h"
#include "mpi/case/settings.h"
#include "mpi/case/trial.h"
#include "mpi/expect.h"
#include "tools/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <string.h>

static _Thread_local bool counting;
static int allocations;

/* The PML's pools grow with the timing of messages, so what it allocates does not count. */
static bool called_by_component(void)
{
    bool is_in_preload = false;
    void *frames[32];
    int depth = backtrace(frames, LENGTH(frames));
    for (int i = 0; i < depth; ++i) {
        Dl_info info = {0};
        const char *path = 0 != dladdr(frames[i], &info) ? info.dli_fname : "";
        const char *name = NULL != strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
        /* Open MPI 5 has the PML in libmpi. */
        const char *function = NULL != info.dli_sname ? info.dli_sname : "";
        if (NULL != strstr(function, "mca_pml_") || 0 == strcmp(function, "opal_progress")) {
            return false;
        }
        if (0 == strncmp(name, "mca_", strlen("mca_"))) {
            return 0 == strcmp(name, "mca_coll_bine.so");
        }
        /* Under MPICH, the progress loop leads from the library back into bine. */
        if (BINE_FOR_MPICH && name == strstr(name, "libmpi")) {
            return false;
        }
        is_in_preload |= 0 == strcmp(name, "libbine_mpich.so");
    }
    return is_in_preload;
}

static void note_allocation(void)
{
    if (counting) {
        counting = false; /* backtrace() allocates too */
        allocations += called_by_component();
        counting = true;
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *memory, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);

#pragma GCC visibility push(default)

void *malloc(size_t bytes)
{
    note_allocation();
    return __libc_malloc(bytes);
}

void *calloc(size_t count, size_t bytes)
{
    note_allocation();
    return __libc_calloc(count, bytes);
}

void *realloc(void *memory, size_t bytes)
{
    note_allocation();
    return __libc_realloc(memory, bytes);
}

void *aligned_alloc(size_t alignment, size_t bytes)
{
    note_allocation();
    return __libc_memalign(alignment, bytes);
}

int posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    *memory = aligned_alloc(alignment, bytes);
    return NULL != *memory ? 0 : ENOMEM;
}

#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static int allocations_in(trial_t *trial, int calls)
{
    allocations = 0;
    counting = true;
    for (int i = 0; i < calls; ++i) {
        trial_call(trial);
    }
    counting = false;
    return allocations;
}

/*
 * An arrival-aware algorithm compiles a program when a rank first gets some place in a batch of
 * some size. Timing decides when that is, but there are only so many places.
 */
static int allocating_calls_beyond_places(trial_t *trial, int ranks)
{
    int places = ranks * (ranks - 1) / 2 + ranks;
    int allocating_calls = 0;
    for (int i = 0; i < 3 * places; ++i) {
        allocating_calls += allocations_in(trial, 1) > 0;
    }
    return allocating_calls - places;
}

static int first_allocations;
static int failures;

static void run(const case_t *c)
{
    if (runner_expects_refusal(c)) {
        return;
    }
    trial_t trial;
    trial_prepare(&trial, c);
    settings_set_algorithm(c->collective, c->algorithm);
    first_allocations += allocations_in(&trial, 1);
    unsigned tags = bine_algorithm_by_number(c->collective, c->algorithm)->tags;
    int repeated = 0 != (tags & BINE_TAG_ARRIVAL)
                       ? allocating_calls_beyond_places(&trial, size_of(c->comm))
                       : allocations_in(&trial, 3);
    if (repeated > 0) {
        fprintf(stderr, "FAILED %s: %d allocations too many in repeats\n", case_describe(c),
                repeated);
        ++failures;
    }
    EXPECT(NULL == trial_check(&trial));
    trial_free(&trial);
}

static void run_algorithms(case_t c)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        c.collective = (bine_collective_t) i;
        for (const bine_algorithm_t *algorithm = bine_algorithm_next(c.collective, NULL);
             NULL != algorithm; algorithm = bine_algorithm_next(c.collective, algorithm)) {
            c.algorithm = algorithm->number;
            run(&c);
        }
    }
}

int main(void)
{
    MPI_Init(NULL, NULL);
    settings_open();

    MPI_Comm world = MPI_COMM_WORLD;
    run_algorithms((case_t){.comm = world, .count = 2, .type = TYPE_UNSIGNED});
    run_algorithms(
        (case_t){.comm = world, .count = 30000, .type = TYPE_UNSIGNED, .spread = SPREAD_UNEVEN});
    run_algorithms((case_t){.comm = world, .count = 500, .type = TYPE_STRIDED, .op = OP_USER_SUM});
    if (0 == rank_in(world)) {
        printf("first %d\n", first_allocations);
    }

    settings_close();
    MPI_Finalize();
    return 0 == failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
