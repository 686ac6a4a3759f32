/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Runs the cases of matrix_cases.c for every row of the registry, on communicators of many sizes.
 */

#include "core/algorithms/registry.h"
#include "mpi/cartesian.h"
#include "mpi/case/runner.h"
#include "mpi/expect.h"
#include "mpi/matrix_cases.h"
#include "mpi/matrix_options.h"

/* Count an algorithm's cases, and those chosen, which take the forms in turn. */
static uint32_t visited, turn;

static void run_if_chosen(const case_t *c, const void *context)
{
    const matrix_options_t *options = context;
    /* A barrier has too few cases to spare. */
    if ((BINE_BARRIER != c->collective && 0 != visited++ % (uint32_t) options->thin)
        || (options->lenient && !runner_expects_refusal(c))) {
        return;
    }
    case_t chosen = *c;
    chosen.form = options->forms[turn++ % (uint32_t) options->form_count];
    if (options->verbose && 0 == rank_in(c->comm)) {
        fprintf(stderr, "%s\n", case_describe(&chosen));
    }
    runner_run(&chosen);
}

static void run_algorithm(case_t base, int algorithm, const matrix_options_t *options)
{
    base.algorithm = algorithm;
    /* Nothing else enters the seed, so narrowing the options repeats the same cases. */
    base.seed = case_hash(case_hash((uint32_t) options->seed, (uint32_t) size_of(base.comm)),
                          case_hash(base.collective, (uint32_t) algorithm));
    if (!list_has_name(options->algorithms, case_algorithm_name(&base))) {
        return;
    }
    visited = case_hash(base.seed, 0) / 2;
    turn = case_hash(base.seed, 1) / 2;
    matrix_cases_visit(&base, options->long_bytes, run_if_chosen, options);
}

static void run_communicator(MPI_Comm comm, const matrix_options_t *options)
{
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        case_t base = {
            .collective = (bine_collective_t) i, .comm = comm, .strict = !options->lenient};
        if (!list_has_name(options->collectives, bine_collective_name(base.collective))) {
            continue;
        }
        if (NULL != options->algorithms) {
            run_algorithm(base, BINE_AUTO, options);
        }
        for (const bine_algorithm_t *algorithm = bine_algorithm_next(base.collective, NULL);
             NULL != algorithm; algorithm = bine_algorithm_next(base.collective, algorithm)) {
            run_algorithm(base, algorithm->number, options);
        }
    }
}

/*
 * Cuts the world into communicators of as many pending sizes as fit, largest first, since a rank
 * that waits costs as much as one that works. False if none was pending.
 */
static bool run_next_sizes(MPI_Comm world, bool *pending, const matrix_options_t *options)
{
    int world_size = size_of(world);
    int rank = rank_in(world);
    int used = 0;
    int colour = MPI_UNDEFINED;
    for (int size = world_size; size > 0; --size) {
        if (pending[size] && used + size <= world_size) {
            pending[size] = false;
            colour = used <= rank && rank < used + size ? size : colour;
            used += size;
        }
    }

    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(world, colour, rank, &comm);
    if (MPI_COMM_NULL != comm) {
        run_communicator(comm, options);
        if (0 == rank_in(comm)) {
            printf("size %d\n", colour);
        }
        MPI_Comm_free(&comm);
    }
    return used > 0;
}

static void run_sizes(MPI_Comm world, const matrix_options_t *options)
{
    bool *pending = allocate((size_t) size_of(world) + 1, sizeof(bool));
    for (int size = 1; size <= size_of(world); ++size) {
        pending[size] = list_has_number(options->sizes, size);
    }
    while (run_next_sizes(world, pending, options)) {
    }
    free(pending);
}

/* Runs on each grid, and on duplicates of the slices that MPI_Cart_sub makes of it. */
static void run_grids(MPI_Comm world, const matrix_options_t *options)
{
    char shape[MAX_ITEM];
    for (const char *list = options->grids; list_next_item(&list, shape);) {
        MPI_Comm grid = cartesian_create(world, shape);
        if (MPI_COMM_NULL == grid) {
            continue;
        }
        MPI_Comm slice = cartesian_slice(grid);
        MPI_Comm copy = MPI_COMM_NULL;
        MPI_Comm_dup(slice, &copy);
        MPI_Comm_free(&slice);
        run_communicator(grid, options);
        run_communicator(copy, options);
        if (0 == rank_in(grid)) {
            printf("size %d\n", size_of(grid));
        }
        MPI_Comm_free(&copy);
        MPI_Comm_free(&grid);
    }
}

int main(int argc, char **argv)
{
    matrix_options_t options = matrix_options_parse(
        argc, argv,
        "collectives,algorithms,forms,sizes,grids,shuffle,thin,seed,long-bytes,lenient,verbose");
    MPI_Init(NULL, NULL);
    runner_start();

    uint32_t place = case_hash((uint32_t) options.seed, (uint32_t) rank_in(MPI_COMM_WORLD));
    MPI_Comm world = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, 0, options.shuffle ? (int) (place / 2) : 0, &world);
    if (NULL != options.grids) {
        run_grids(world, &options);
    } else {
        run_sizes(world, &options);
    }
    MPI_Comm_free(&world);

    int status = runner_finish();
    MPI_Finalize();
    return status;
}
