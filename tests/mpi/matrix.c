/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Runs the cases of matrix_cases.c for every row of the registry, on communicators of many sizes.
 */

#include "algorithms/registry.h"
#include "mpi/case/runner.h"
#include "mpi/expect.h"
#include "mpi/matrix_cases.h"
#include "mpi/matrix_options.h"

static void run_if_chosen(const case_t *c, const void *context)
{
    const matrix_options_t *options = context;
    if (0 != case_hash(c->seed, 0) % (uint32_t) options->thin
        || (options->lenient && !runner_expects_refusal(c))) {
        return;
    }
    if (options->verbose && 0 == rank_in(c->comm)) {
        fprintf(stderr, "%s\n", case_describe(c));
    }
    runner_run(c);
}

static void run_algorithm(case_t base, int algorithm, const matrix_options_t *options)
{
    base.algorithm = algorithm;
    /* Nothing else enters the seed, so narrowing the options repeats the same cases. */
    base.seed = case_hash(case_hash((uint32_t) options->seed, (uint32_t) size_of(base.comm)),
                          case_hash(base.collective, (uint32_t) algorithm));
    if (list_has_name(options->algorithms, case_algorithm_name(&base))) {
        matrix_cases_visit(&base, run_if_chosen, options);
    }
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
static bool run_next_sizes(bool *pending, const matrix_options_t *options)
{
    int world_size = size_of(MPI_COMM_WORLD);
    int rank = rank_in(MPI_COMM_WORLD);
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
    MPI_Comm_split(MPI_COMM_WORLD, colour, rank, &comm);
    if (MPI_COMM_NULL != comm) {
        run_communicator(comm, options);
        if (0 == rank_in(comm)) {
            printf("size %d\n", colour);
        }
        MPI_Comm_free(&comm);
    }
    return used > 0;
}

int main(int argc, char **argv)
{
    matrix_options_t options = matrix_options_parse(argc, argv);
    MPI_Init(NULL, NULL);
    runner_start();

    int world_size = size_of(MPI_COMM_WORLD);
    bool *pending = allocate((size_t) world_size + 1, sizeof(bool));
    for (int size = 1; size <= world_size; ++size) {
        pending[size] = list_has_number(options.sizes, size);
    }
    while (run_next_sizes(pending, &options)) {
    }
    free(pending);

    int status = runner_finish();
    MPI_Finalize();
    return status;
}
