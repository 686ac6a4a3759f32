/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads the MPI_T performance variables as a profiler would.
 * Usage: counters early|late. An early tool starts before MPI_Init; a late one outlives MPI.
 */

#include "core/algorithms/registry.h"
#include "mpi/case/forms.h"
#include "mpi/case/settings.h"
#include "mpi/expect.h"

#include <string.h>

static MPI_T_pvar_session session;

typedef struct counter_t {
    MPI_T_pvar_handle handle;
    int length;
} counter_t;

static counter_t open_counter(const char *name, int class)
{
    int index;
    counter_t counter;
    EXPECT(MPI_SUCCESS == MPI_T_pvar_get_index(name, class, &index));
    EXPECT(MPI_SUCCESS
           == MPI_T_pvar_handle_alloc(session, index, NULL, &counter.handle, &counter.length));
    return counter;
}

static int number_of(const char *name)
{
    return bine_algorithm_by_name(BINE_ALLREDUCE, name)->number;
}

/* All other elements must be 0. */
static void expect_counts(counter_t counter, int shm, int ring, int fallback)
{
    int expected[BINE_NUMBER_LIMIT] = {[BINE_FALLBACK] = fallback};
    expected[number_of("shm")] = shm;
    expected[number_of("ring")] = ring;
    unsigned long long values[BINE_NUMBER_LIMIT] = {0};
    EXPECT(counter.length <= BINE_NUMBER_LIMIT);
    EXPECT(MPI_SUCCESS == MPI_T_pvar_read(session, counter.handle, values));
    for (int i = 0; i < BINE_NUMBER_LIMIT; ++i) {
        EXPECT(values[i] == (unsigned long long) expected[i]);
    }
}

/* A nonblocking call counts once, and a persistent one at each start, each for its own form. */
static void count_other_forms(void)
{
    counter_t calls = open_counter("coll_bine_iallreduce_calls", MPI_T_PVAR_CLASS_COUNTER);
    counter_t bytes = open_counter("coll_bine_iallreduce_bytes", MPI_T_PVAR_CLASS_AGGREGATE);
    counter_t starts = open_counter("coll_bine_allreduce_init_calls", MPI_T_PVAR_CLASS_COUNTER);
    counter_t started = open_counter("coll_bine_allreduce_init_bytes", MPI_T_PVAR_CLASS_AGGREGATE);
    int sums[3] = {0};
    MPI_Request request = MPI_REQUEST_NULL;
    settings_set_algorithm(BINE_ALLREDUCE, number_of("shm"));
    MPI_Iallreduce(MPI_IN_PLACE, sums, LENGTH(sums), MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    settings_set_algorithm(BINE_ALLREDUCE, number_of("ring"));
    INIT(Allreduce)
    (MPI_IN_PLACE, sums, LENGTH(sums), MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    expect_counts(starts, 0, 0, 0);
    for (int i = 0; i < 5; ++i) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    }
    MPI_Request_free(&request);
    expect_counts(calls, 1, 0, 0);
    expect_counts(bytes, 12, 0, 0);
    expect_counts(starts, 0, 5, 0);
    expect_counts(started, 0, 60, 0);
}

/* Each call has 12 bytes. */
static void reduce(int algorithm, int calls, MPI_Comm comm)
{
    settings_set_algorithm(BINE_ALLREDUCE, algorithm);
    for (int i = 0; i < calls; ++i) {
        int sums[3] = {0};
        MPI_Allreduce(MPI_IN_PLACE, sums, LENGTH(sums), MPI_INT, MPI_SUM, comm);
    }
}

int main(int argc, char **argv)
{
    EXPECT(2 == argc);
    bool is_early = 0 == strcmp(argv[1], "early");
    if (!is_early) {
        MPI_Init(NULL, NULL);
    }
    settings_open();
    EXPECT(MPI_SUCCESS == MPI_T_pvar_session_create(&session));
    counter_t calls = open_counter("coll_bine_allreduce_calls", MPI_T_PVAR_CLASS_COUNTER);
    counter_t bytes = open_counter("coll_bine_allreduce_bytes", MPI_T_PVAR_CLASS_AGGREGATE);
    counter_t scatters = open_counter("coll_bine_scatter_calls", MPI_T_PVAR_CLASS_COUNTER);
    expect_counts(calls, 0, 0, 0);
    if (is_early) {
        MPI_Init(NULL, NULL);
    }

    reduce(number_of("shm"), 1, MPI_COMM_WORLD);
    reduce(number_of("ring"), 2, MPI_COMM_WORLD);
    count_other_forms();
    expect_counts(calls, 1, 2, 0);

    /* A handle counts from its allocation, and over all communicators, even freed ones. */
    counter_t later = open_counter("coll_bine_allreduce_calls", MPI_T_PVAR_CLASS_COUNTER);
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    reduce(number_of("ring"), 4, copy);
    reduce(BINE_FALLBACK, 8, copy);
    MPI_Comm_free(&copy);

#ifdef OPEN_MPI
    /* These go to coll/self. */
    reduce(number_of("ring"), 16, MPI_COMM_SELF);
#endif

    if (!is_early) {
        MPI_Finalize();
    }
    expect_counts(calls, 1, 6, 8);
    expect_counts(bytes, 12, 72, 96);
    expect_counts(later, 0, 4, 8);
    expect_counts(scatters, 0, 0, 0);

    /* After MPI_Finalize, Open MPI 4.1 has freed the classes that these two calls need. */
    if (is_early) {
        EXPECT(MPI_SUCCESS == MPI_T_pvar_session_free(&session));
        settings_close();
        MPI_Finalize();
    }
    return EXIT_SUCCESS;
}
