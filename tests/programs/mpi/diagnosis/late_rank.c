/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Steps of work and collectives, for the profile to explain. It takes a scene, and 4 ranks.
 *
 *   late       rank 2 sleeps before each allreduce
 *   late_root  rank 2 sleeps before each bcast, of which it is the root
 *   in_turn    each rank in turn sleeps before an allreduce
 *   killed     like `late`, until the file in the second argument exists; then all ranks are killed
 */

#include "mpi/expect.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define STEPS 20
#define DELAY_NANOSECONDS 20000000

static __attribute__((noinline)) double solve(MPI_Comm rows, bool broadcasts)
{
    double value = 1;
    if (broadcasts) {
        MPI_Bcast(&value, 1, MPI_DOUBLE, 2, rows); /* late_root */
        return value;
    }
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, rows); /* late */
    return value / 4;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const char *scene = argv[1];
    bool is_killed = 0 == strcmp(scene, "killed");
    MPI_Comm rows;
    MPI_Comm_dup(MPI_COMM_WORLD, &rows);
    MPI_Comm_set_name(rows, "=rows, \"odd\"");
    double slept = 0;
    for (int step = 0; step < STEPS || is_killed; ++step) {
        if (rank_in(rows) == (0 == strcmp(scene, "in_turn") ? step % 4 : 2)) {
            double start = MPI_Wtime();
            nanosleep(&(struct timespec){.tv_nsec = DELAY_NANOSECONDS}, NULL);
            slept += MPI_Wtime() - start;
        }
        EXPECT(1 == solve(rows, 0 == strcmp(scene, "late_root")));
        if (is_killed && step > STEPS && 0 == access(argv[2], F_OK)) {
            raise(SIGKILL);
        }
    }
    printf("slept %f\n", slept);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
