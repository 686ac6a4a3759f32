/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Changes the allreduce algorithm through MPI_T between calls on one communicator. */

#include "core/algorithms/registry.h"
#include "mpi/case/settings.h"
#include "mpi/expect.h"

static void reduce(int calls)
{
    for (int i = 0; i < calls; ++i) {
        int sum = rank_in(MPI_COMM_WORLD) + 1;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        EXPECT(triangle(size_of(MPI_COMM_WORLD)) == sum);
    }
}

static int number_of(const char *name)
{
    return bine_algorithm_by_name(BINE_ALLREDUCE, name)->number;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    settings_open();

    /* The counts are powers of two, so the report shows which setting served which calls. */
    reduce(1);
    settings_set_algorithm(BINE_ALLREDUCE, number_of("bine_bandwidth"));
    reduce(2);
    settings_set_algorithm(BINE_ALLREDUCE, BINE_FALLBACK);
    reduce(4);
    settings_set_algorithm(BINE_ALLREDUCE, number_of("bine_latency"));
    reduce(8);

    /* A number that names nothing, or is no radix, is refused, and changes nothing. */
    EXPECT(MPI_SUCCESS != settings_try_algorithm(BINE_ALLREDUCE, BINE_NUMBER_LIMIT));
    EXPECT(MPI_SUCCESS == settings_try_radix(BINE_ALLREDUCE, BINE_MAX_RADIX));
    EXPECT(MPI_SUCCESS != settings_try_radix(BINE_ALLREDUCE, BINE_MAX_RADIX + 1));
    EXPECT(MPI_SUCCESS != settings_try_radix(BINE_ALLREDUCE, 1));
    reduce(16);

    /* Ending the tool interface must not take the parameters with it. */
    settings_close();
    reduce(32);

    MPI_Finalize();
    return EXIT_SUCCESS;
}
