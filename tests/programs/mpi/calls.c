/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Makes a few checked calls, and leaves the choice of algorithm to mpirun's command line.
 *
 * usage: calls [OPTION]... COLLECTIVE... (such as bcast, ibcast, bcast_init, or "all")
 *   --count N        unsigneds in a block, or in the vector if there are no blocks (default: 100)
 *   --matrix         2x2 matrices instead, and their non-commutative product
 *   --repeat N
 *   --ranks N        use the first N ranks only
 *   --errors-return  print each failed call's error, and go on
 *
 * An option holds for the collectives that follow it.
 */

#include "mpi/case/trial.h"
#include "mpi/expect.h"

#include <string.h>

static void print_error(int error)
{
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(error, text, &length);
    puts(text);
}

static void run(const case_t *c, int repeats)
{
    for (int i = 0; i < repeats && MPI_COMM_NULL != c->comm; ++i) {
        trial_t trial;
        trial_prepare(&trial, c);
        int error = trial_call(&trial);
        if (MPI_SUCCESS != error) {
            print_error(error);
        }
        const char *problem = MPI_SUCCESS == error ? trial_check(&trial) : NULL;
        if (NULL != problem) {
            fprintf(stderr, "FAILED %s: %s\n", case_describe(c), problem);
        }
        EXPECT(NULL == problem);
        trial_free(&trial);
    }
}

static void run_named(case_t c, const char *name, int repeats)
{
    if (0 != strcmp(name, "all")) {
        bine_form_t form;
        EXPECT(bine_form_parse(name, &c.collective, &form));
        c.form = BINE_BLOCKING == form      ? FORM_BLOCKING
                 : BINE_NONBLOCKING == form ? FORM_NONBLOCKING
                                            : FORM_PERSISTENT;
        run(&c, repeats);
        return;
    }
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        c.collective = (bine_collective_t) i;
        run(&c, repeats);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    case_t c = {.comm = MPI_COMM_WORLD, .count = 100, .type = TYPE_UNSIGNED};
    int repeats = 1;

    for (int i = 1; i < argc; ++i) {
        bool has_value = i + 1 < argc;
        if (has_value && 0 == strcmp(argv[i], "--count")) {
            c.count = number_from(argv[++i]);
        } else if (has_value && 0 == strcmp(argv[i], "--repeat")) {
            repeats = number_from(argv[++i]);
        } else if (has_value && 0 == strcmp(argv[i], "--ranks")) {
            bool member = rank_in(MPI_COMM_WORLD) < number_from(argv[++i]);
            MPI_Comm_split(MPI_COMM_WORLD, member ? 0 : MPI_UNDEFINED, 0, &c.comm);
        } else if (0 == strcmp(argv[i], "--errors-return")) {
            MPI_Comm_set_errhandler(c.comm, MPI_ERRORS_RETURN);
        } else if (0 == strcmp(argv[i], "--matrix")) {
            c.type = TYPE_QUAD;
            c.op = OP_MATRIX;
        } else {
            run_named(c, argv[i], repeats);
        }
    }

    MPI_Finalize();
    return EXIT_SUCCESS;
}
