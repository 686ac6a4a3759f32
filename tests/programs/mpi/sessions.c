/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Opens a session twice, and reduces over all processes and over halves. With an argument it calls
 * MPI_Init first, and otherwise never.
 */

#include "mpi/expect.h"

#include <time.h>

#if OMPI_MAJOR_VERSION >= 5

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

static void run_session(const char *name)
{
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm all = MPI_COMM_NULL;
    MPI_Comm half = MPI_COMM_NULL;
    EXPECT(MPI_SUCCESS == MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session));
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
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

int main(int argc, char **argv)
{
    bool has_world = argc > 1;
    if (has_world) {
        MPI_Init(&argc, &argv);
    }
    run_session("first");
    /* Open MPI 5.0.7 can fail or hang, also without bine, if a rank is back before all have left.
     */
    nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
    run_session("second");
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
