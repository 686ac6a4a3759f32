/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Keeps a collective waiting, for coll_bine_watchdog to report. It takes a scene, a form and a
 * file, and at least 4 ranks. Call 3 on "rows" waits for rank 2 until that file exists. The
 * world's last rank is not in "rows", and probes meanwhile.
 */

#include "mpi/case/forms.h"
#include "mpi/expect.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ABSENT 2

static const char *release;

static bool is_released(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return 0 == access(release, F_OK);
}

static void stay_away(const char *scene, MPI_Comm columns)
{
    if (0 == strcmp(scene, "stopped")) {
        /* The child sends the signal to go on. */
        pid_t parent = getpid();
        if (0 == fork()) {
            while (!is_released()) {
            }
            _exit(kill(parent, SIGCONT));
        }
        raise(SIGSTOP);
    } else if (0 == strcmp(scene, "receiving")) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, columns, MPI_STATUS_IGNORE); /* receiving */
    } else if (0 == strcmp(scene, "elsewhere")) {
        MPI_Bcast(&(int){0}, 1, MPI_INT, 0, columns); /* elsewhere */
    }
    while (!is_released()) {
    }
}

/* The world's last rank lets the absent one go, where that waits in MPI. */
static void let_go(const char *scene, MPI_Comm columns)
{
    while (!is_released()) {
        for (int poll = 0; poll < 200; ++poll) {
            MPI_Iprobe(MPI_ANY_SOURCE, 1, columns, &(int){0}, MPI_STATUS_IGNORE);
        }
    }
    if (0 == strcmp(scene, "receiving")) {
        MPI_Send(NULL, 0, MPI_INT, 1, 0, columns);
    } else if (0 == strcmp(scene, "elsewhere")) {
        MPI_Bcast(&(int){0}, 1, MPI_INT, 0, columns);
    }
}

static void reduce_in(form_t form, MPI_Comm rows)
{
    MPI_Request request = MPI_REQUEST_NULL;
    long sum = rank_in(rows) + 1;
    CALL_FORM(form, &request, Allreduce, Iallreduce, MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM,
              rows);
    if (FORM_PERSISTENT == form) {
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (FORM_PERSISTENT == form) {
        MPI_Request_free(&request);
    }
    EXPECT(triangle(size_of(rows)) == sum);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    EXPECT(4 == argc);
    const char *scene = argv[1];
    form_t form = 0 == strcmp(argv[2], "blocking")      ? FORM_BLOCKING
                  : 0 == strcmp(argv[2], "nonblocking") ? FORM_NONBLOCKING
                                                        : FORM_PERSISTENT;
    release = argv[3];
    int rank = rank_in(MPI_COMM_WORLD);
    bool is_last = size_of(MPI_COMM_WORLD) - 1 == rank;
    MPI_Comm rows;
    MPI_Comm columns;
    MPI_Comm_split(MPI_COMM_WORLD, is_last, 0, &rows);
    MPI_Comm_split(MPI_COMM_WORLD, is_last || ABSENT == rank, -rank, &columns);
    MPI_Comm_set_name(rows, "rows");
    MPI_Comm_set_name(columns, "columns");
    MPI_Barrier(rows);
    MPI_Bcast(&(int){0}, 1, MPI_INT, 0, rows);
    MPI_Barrier(MPI_COMM_WORLD);
    if (ABSENT == rank) {
        stay_away(scene, columns);
    } else if (is_last) {
        let_go(scene, columns);
    }
    reduce_in(form, rows);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
