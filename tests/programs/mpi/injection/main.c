/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * For each algorithm, fails the first allocation of one rank, then in a new attempt the second, and
 * so on, and likewise its PML calls. An attempt starts with a new communicator, so it takes in the
 * module and discovery. Whichever rank returns success must have the right result.
 *
 * usage: inject exchange|derive [OPTION]...
 *
 * With `exchange`, communicators pass for those of several jobs, which ask their ranks and set up
 * shared memory of their own. The options are the matrix's --collectives, --algorithms, --forms,
 * --thin, --seed and --verbose. Needs an even number of ranks. Victims take the forms in turn, and
 * print each function that they made fail, with the call.
 */

#include "coll_bine_module.h"

#include "core/algorithms/registry.h"
#include "mpi/case/runner.h"
#include "mpi/case/settings.h"
#include "mpi/case/watchdog.h"
#include "mpi/expect.h"
#include "mpi/foreign.h"
#include "mpi/injection/attempt.h"
#include "mpi/injection/saboteur.h"
#include "mpi/matrix_options.h"

#include "ompi/mca/coll/base/base.h"

#include <string.h>

static matrix_options_t options;
static bool exchanges;
static MPI_Comm parent;
static MPI_Comm spared; /* from every failure */

/* By messages, so that bine cannot disturb what a failure left behind. */
static void agree_on_any(int flags[2])
{
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    for (int distance = 1; distance < size; distance *= 2) {
        int theirs[2];
        MPI_Sendrecv(flags, 2, MPI_INT, (rank + distance) % size, CASE_TAG_RESULT, theirs, 2,
                     MPI_INT, (rank + size - distance) % size, CASE_TAG_RESULT, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        flags[0] |= theirs[0];
        flags[1] |= theirs[1];
    }
}

/* A call that succeeds fills the cache, and what is cached is never allocated, so cannot fail. */
static void empty_the_cache(void)
{
    size_t size = settings_swap_cache_size(0);
    EXPECT(MPI_SUCCESS == MPI_Barrier(spared));
    /* A type with gaps takes its operation from the other pool. */
    double pairs[4] = {0};
    EXPECT(MPI_SUCCESS == MPI_Bcast(pairs, 2, MPI_DOUBLE_INT, 0, spared));
    settings_swap_cache_size(size);
    /* A group that is known asks nothing more, and only the last to be freed is kept. */
    if (exchanges) {
        MPI_Comm other = MPI_COMM_NULL;
        MPI_Comm_dup(MPI_COMM_WORLD, &other);
        EXPECT(MPI_SUCCESS == MPI_Barrier(as_foreign(other)));
        MPI_Comm_free(&other);
    }
}

/* The iallreduce that makes it is left to the module underneath, so that all ranks get one. */
static MPI_Comm duplicate_parent(void)
{
    mca_coll_base_comm_coll_t *table = parent->c_coll;
    mca_coll_base_comm_coll_t usual = *table;
    const mca_coll_bine_module_t *module = (mca_coll_bine_module_t *) usual.coll_iallreduce_module;
    table->coll_iallreduce = module->fallback.iallreduce.function;
    table->coll_iallreduce_module = module->fallback.iallreduce.module;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(parent, &comm);
    *table = usual;
    return exchanges ? as_foreign(comm) : comm;
}

/* Returns whether there was a call left to fail. */
static bool run_attempt(case_t c, int victim, resource_t resource, int number)
{
    static char description[512];
    snprintf(description, sizeof(description), "%s, failing %s %d of rank %d", case_describe(&c),
             RESOURCE_PML == resource ? "PML call" : "allocation", number, victim);
    if (options.verbose && rank_in(parent) == victim) {
        fprintf(stderr, "%s\n", description);
    }
    watchdog_watch(description);

    saboteur_arm(rank_in(parent) == victim ? resource : RESOURCE_COUNT);
    c.comm = duplicate_parent();
    trial_t *trial = allocate(1, sizeof(*trial));
    trial_prepare(trial, &c);
    outcome_t outcome = attempt_call(trial);
    const char *failed_function = saboteur_disarm();

    const char *problem = OUTCOME_SUCCESS == outcome ? trial_check(trial) : trial->problem;
    if (NULL != problem) {
        fprintf(stderr, "FAILED %s: %s\n", description, problem);
    }
    EXPECT(NULL == problem);
    if (NULL != failed_function) {
        printf("failed %s %s\n", failed_function, case_call_name(&c));
    }

    int any[] = {NULL != failed_function, OUTCOME_SUCCESS != outcome};
    agree_on_any(any);
    EXPECT(any[0] || !any[1]);
    if (any[1]) {
        /* Stray messages still need the context id and the buffers, and a request the modules. */
        if (FORM_BLOCKING == c.form || OUTCOME_CUT_SHORT != outcome) {
            mca_coll_base_comm_unselect(c.comm);
        }
    } else {
        trial_free(trial);
        free(trial);
        MPI_Comm_free(&c.comm);
        empty_the_cache();
    }
    watchdog_rest();
    return any[0];
}

static form_t next_form(void)
{
    static int turn;
    return options.forms[turn++ % options.form_count];
}

static void run_case(case_t c)
{
    c.seed = case_hash(case_hash((uint32_t) options.seed, (uint32_t) c.count),
                       case_hash(c.collective, (uint32_t) c.algorithm));
    c.root = (int) (case_hash(c.seed, 1) % (uint32_t) size_of(parent));
    c.in_place = 0 == case_hash(c.seed, 2) % 2;
    if (runner_expects_refusal(&c)) {
        return;
    }
    settings_set_algorithm(c.collective, c.algorithm);
    settings_set_segment(c.collective, c.segment_bytes);
    for (int victim = 0; victim < size_of(parent); ++victim) {
        if (0 != case_hash(c.seed, 3 + (uint32_t) victim) % (uint32_t) options.thin) {
            continue;
        }
        c.form = next_form();
        for (int resource = 0; resource < RESOURCE_COUNT; ++resource) {
            saboteur_start_over();
            for (int number = 0; run_attempt(c, victim, (resource_t) resource, number); ++number) {
            }
        }
    }
    settings_set_algorithm(c.collective, BINE_AUTO);
}

static void run_algorithm(bine_collective_t collective, int algorithm)
{
    case_t c = {.collective = collective, .comm = parent, .algorithm = algorithm};
    if (!list_has_name(options.collectives, bine_collective_name(collective))
        || !list_has_name(options.algorithms, case_algorithm_name(&c))) {
        return;
    }
    c.count = 3;
    c.type = TYPE_UNSIGNED;
    run_case(c);

    /* Staged, in several segments, each of which waits for its receiver. */
    c.count = 900;
    c.type = TYPE_STRIDED;
    c.op = OP_USER_SUM;
    c.spread = SPREAD_UNEVEN;
    c.placement = PLACEMENT_SPACED;
    c.segment_bytes = 8000;
    run_case(c);
}

/* A grid suits every algorithm. It has another order than the world. */
static MPI_Comm create_parent(void)
{
    int size = size_of(MPI_COMM_WORLD);
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm reversed = MPI_COMM_NULL;
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_range_incl(world, 1, (int[][3]){{size - 1, 0, -1}}, &group);
    MPI_Comm_create(MPI_COMM_WORLD, group, &reversed);
    MPI_Cart_create(reversed, 2, (int[]){2, size / 2}, (int[]){1, 1}, false, &grid);
    MPI_Comm_set_errhandler(grid, MPI_ERRORS_RETURN);
    MPI_Comm_free(&reversed);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return grid;
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    options =
        matrix_options_parse(argc - 1, argv + 1, "collectives,algorithms,forms,thin,seed,verbose");
    exchanges = 0 == strcmp(argv[1], "exchange");
    MPI_Init(NULL, NULL);
    /* Open MPI 4.1 gives the error of a collective's request to the world's handler. */
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    parent = create_parent();
    MPI_Comm_dup(parent, &spared);
    settings_open();
    watchdog_install();
    attempts_open(parent);
    saboteur_install();

    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        bine_collective_t collective = (bine_collective_t) i;
        run_algorithm(collective, BINE_AUTO);
        for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
             NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
            run_algorithm(collective, algorithm->number);
        }
    }

    saboteur_remove();
    attempts_close();
    settings_close();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
