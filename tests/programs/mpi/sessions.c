/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Opens a session twice, and reduces over all processes and over halves. With an argument it calls
 * MPI_Init first, and otherwise never. It needs an empty working directory.
 */

#include "mpi/expect.h"

#include <time.h>
#include <unistd.h>

#if !defined(OPEN_MPI) || OMPI_MAJOR_VERSION >= 5

/* Enough for a communicator to get its shared memory. */
#    define CALLS 40
#    define DUPLICATES 20

static void reduce_repeatedly(MPI_Comm comm)
{
    for (int call = 0; call < CALLS; ++call) {
        long value = rank_in(comm) + 1 + call;
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_LONG, MPI_SUM, comm);
        EXPECT(triangle(size_of(comm)) + call * size_of(comm) == value);
    }
}

static void run_session(const char *name, int *rank, int *size)
{
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm all = MPI_COMM_NULL;
    MPI_Comm half = MPI_COMM_NULL;
    EXPECT(MPI_SUCCESS == MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session));
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
    *rank = rank_in(all);
    *size = size_of(all);
    reduce_repeatedly(all);
    for (int turn = 0; turn < DUPLICATES; ++turn) {
        MPI_Comm duplicate = MPI_COMM_NULL;
        MPI_Comm_dup(all, &duplicate);
        MPI_Barrier(duplicate);
        MPI_Comm_free(&duplicate);
    }
    MPI_Comm_split(all, rank_in(all) % 2, 0, &half);
    reduce_repeatedly(half);

    MPI_Comm_free(&half);
    MPI_Comm_free(&all);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}

/* Open MPI 5.0.7 can fail or hang, also without bine, if a rank is back before all have left. */
static void wait_for_all_outside_mpi(int rank, int size)
{
    char name[32];
    snprintf(name, sizeof(name), "left-%d", rank);
    FILE *mark = fopen(name, "w");
    EXPECT(NULL != mark && 0 == fclose(mark));
    for (int other = 0; other < size; ++other) {
        snprintf(name, sizeof(name), "left-%d", other);
        while (0 != access(name, F_OK)) {
            nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        }
    }
    /* The launcher notices a rank's leaving a little later. */
    nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
}

int main(int argc, char **argv)
{
    bool has_world = argc > 1;
    if (has_world) {
        MPI_Init(&argc, &argv);
    }
    int rank = 0;
    int size = 0;
    run_session("first", &rank, &size);
    wait_for_all_outside_mpi(rank, size);
    run_session("second", &rank, &size);
    if (has_world) {
        MPI_Finalize();
    }
    return EXIT_SUCCESS;
}

#else

int main(void)
{
    fputs("this Open MPI has no sessions\n", stderr);
    return EXIT_FAILURE;
}

#endif
