/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The last rank dies, or revokes the communicator, while the others wait for it in a collective.
 * They must get that error, and then a right sum on the shrunken communicator.
 *
 * usage: survivors die|revoke|both allreduce|bcast|reduce COUNT WARM_UP world|duplicate|reversed
 *
 * With `both`, it dies, and the others revoke. They work between their calls, and so learn of the
 * fault outside bine.
 *
 * After a fault on another communicator than the world, its context id is used again.
 */

#include "mpi/expect.h"

#ifdef OPEN_MPI
#    include <mpi-ext.h>
#endif

#ifdef OMPI_HAVE_MPI_EXT_FTMPI

#    include <limits.h>
#    include <signal.h>
#    include <string.h>
#    include <unistd.h>

/* Long enough for the others to be waiting. If they are not, they get the same error. */
#    define DELAY_MICROSECONDS 300000

static const char *collective;
static int count;
static int turn; /* makes old data wrong */

/* A call that succeeds must be right, even if a rank has failed. Rank 0 is the root. */
static int call(MPI_Comm comm)
{
    int *values = allocate(2 * (size_t) count, sizeof(*values));
    int *results = values + count;
    int expected = triangle(size_of(comm)) + ++turn * size_of(comm);
    for (int i = 0; i < count; ++i) {
        values[i] = rank_in(comm) + 1 + turn;
        results[i] = 0 == rank_in(comm) && 0 == strcmp(collective, "bcast") ? expected : 0;
    }
    int error;
    if (0 == strcmp(collective, "bcast")) {
        error = MPI_Bcast(results, count, MPI_INT, 0, comm);
    } else if (0 == strcmp(collective, "reduce")) {
        error = MPI_Reduce(values, results, count, MPI_INT, MPI_SUM, 0, comm);
        expected = 0 == rank_in(comm) ? expected : 0;
    } else {
        error = MPI_Allreduce(values, results, count, MPI_INT, MPI_SUM, comm);
    }
    for (int i = 0; i < count && MPI_SUCCESS == error; ++i) {
        EXPECT(expected == results[i]);
    }
    free(values);
    return error_class(error);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    EXPECT(6 == argc);
    bool dies = 0 != strcmp(argv[1], "revoke");
    bool works = 0 == strcmp(argv[1], "both");
    collective = argv[2];
    count = number_from(argv[3]);
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    if (0 == strcmp(argv[5], "duplicate")) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    } else if (0 == strcmp(argv[5], "reversed")) {
        /* Rank 0, which prints the report, must survive. */
        MPI_Comm_split(MPI_COMM_WORLD, 0, 0 == rank_in(comm) ? INT_MIN : -rank_in(comm), &comm);
    }
    for (int i = number_from(argv[4]); i > 0; --i) {
        EXPECT(MPI_SUCCESS == call(comm));
    }
    int flag = 1;
    EXPECT(MPI_SUCCESS == MPIX_Comm_agree(comm, &flag));

    if (size_of(comm) - 1 == rank_in(comm)) {
        usleep(DELAY_MICROSECONDS);
        if (dies) {
            raise(SIGKILL);
        }
        MPIX_Comm_revoke(comm);
    }
    int error;
    do {
        /* Rank 1 falls behind the root of a bcast, and leaves its data unread. */
        usleep(1 == rank_in(comm) ? 60000 : works ? 25000 : 0);
        if (works) {
            int is_there;
            MPI_Iprobe(0, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
        }
        error = call(comm);
    } while (MPI_SUCCESS == error);
    if (works) {
        EXPECT(MPIX_ERR_PROC_FAILED == error || MPIX_ERR_REVOKED == error);
        MPIX_Comm_revoke(comm);
    } else {
        EXPECT((dies ? MPIX_ERR_PROC_FAILED : MPIX_ERR_REVOKED) == error);
        EXPECT(error == call(comm));
    }
    turn = -1000;

    MPI_Comm rest = MPI_COMM_NULL;
    EXPECT(MPI_SUCCESS == MPIX_Comm_shrink(comm, &rest));
    /* Before any other call, so that what the root has left is still in its mailboxes. */
    if (MPI_COMM_WORLD != comm) {
        MPI_Comm_free(&comm);
        EXPECT(MPI_SUCCESS == MPI_Comm_dup(rest, &comm));
        for (int i = 0; i < 50; ++i) {
            EXPECT(MPI_SUCCESS == call(comm));
        }
        MPI_Comm_free(&comm);
    }
    EXPECT(MPI_SUCCESS == call(rest));
    printf("survivors %d\n", size_of(rest));
    fflush(stdout);
    MPI_Comm_free(&rest);
    MPI_Finalize();
    return EXIT_SUCCESS;
}

#else

int main(void)
{
    fputs("this Open MPI has no fault tolerance\n", stderr);
    return EXIT_FAILURE;
}

#endif
