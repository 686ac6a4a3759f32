/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Collectives beside point-to-point messages, on 2 ranks.
 *
 * usage: progress pending|eager|eager-with-threads
 *   pending  a rank that only calls collectives, and never has to wait in one, receives a message
 *   eager    a rank that only sends in a short collective leaves it before its peer enters
 */

#include "mpi/case/watchdog.h"
#include "mpi/plain.h"
#include "tools/host.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* Without single copy, UCX moves as little as 8 KiB in a progress call, and every 8th turn has one.
 */
static int most_turns(void)
{
    const char *pml = getenv("OMPI_MCA_pml");
    return !BINE_FOR_MPICH && (NULL == pml || 0 == strcmp(pml, "ob1")) ? 300 : 5000;
}

/* The ranks keep step through these, since any MPI call might drive progress. */
typedef struct signals_t {
    atomic_int offered;   /* the turn that the sender is in */
    atomic_int last;      /* the turn in which it found its send complete */
    atomic_int completed; /* the turn that the receiver has left */
} signals_t;

static signals_t *signals;
static int turn;

static void send_between_calls(bine_collective_t collective, int root, MPI_Comm comm, char *message,
                               int bytes)
{
    while (signals->completed < turn) {
        usleep(10);
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(message, bytes, MPI_BYTE, 1, 0, comm, &request);
    int is_sent = false;
    for (int turns = 0; !is_sent; ++turns) {
        EXPECT(turns < most_turns());
        do {
            MPI_Test(&request, &is_sent, MPI_STATUS_IGNORE);
        } while (signals->completed < turn);
        ++turn;
        signals->last = is_sent ? turn : 0;
        signals->offered = turn;
        plain_check(collective, 1, root, comm);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* It always comes last to the collective. */
static void receive_during_calls(bine_collective_t collective, int root, MPI_Comm comm,
                                 char *message, int bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(message, bytes, MPI_BYTE, 0, 0, comm, &request);
    for (bool is_last = false; !is_last;) {
        signals->completed = turn++;
        do {
            usleep(200);
        } while (signals->offered < turn);
        is_last = signals->last == turn;
        plain_check(collective, 1, root, comm);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void pass_message(bine_collective_t collective, int root, int bytes, int barriers)
{
    watchdog_watch_briefly("%s from root %d after %d barriers, with %d bytes pending",
                           bine_collective_name(collective), root, barriers, bytes);
    MPI_Comm comm = plain_duplicate(barriers);
    char *message = allocate((size_t) bytes, 1);
    ++turn;
    if (0 == rank_in(comm)) {
        message[bytes - 1] = 'x';
        send_between_calls(collective, root, comm, message, bytes);
    } else {
        receive_during_calls(collective, root, comm, message, bytes);
    }
    EXPECT('x' == message[bytes - 1]);
    free(message);
    MPI_Comm_free(&comm);
}

static void run_pending(void)
{
    MPI_Win window = MPI_WIN_NULL;
    MPI_Aint bytes = sizeof(signals_t);
    int unit = 1;
    MPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &signals, &window);
    memset(signals, 0, sizeof(*signals));
    MPI_Win_shared_query(window, 0, &bytes, &unit, &signals);
    MPI_Barrier(MPI_COMM_WORLD);

    for (int i = 0; i < LENGTH(plain_collectives); ++i) {
        for (int root = 0; root <= bine_collective_has_root(plain_collectives[i]); ++root) {
            for (int barriers = 100; barriers >= 0; barriers -= 100) {
                pass_message(plain_collectives[i], root, 8 << 10, barriers);
                pass_message(plain_collectives[i], root, 4 << 20, barriers);
            }
        }
    }
    MPI_Win_free(&window);
}

/* Erroneous, since a collective may synchronise, but Open MPI's own do not. */
static void leave_early(bine_collective_t collective, int root, MPI_Comm comm, const char *name)
{
    for (int call = 1; call <= 100; ++call) {
        watchdog_watch_briefly("%s number %d on %s", bine_collective_name(collective), call, name);
        if (0 == rank_in(comm)) {
            plain_check(collective, 1, root, comm);
            MPI_Send(NULL, 0, MPI_BYTE, 1, 0, comm);
        } else {
            MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
            plain_check(collective, 1, root, comm);
        }
    }
}

static void run_eager(void)
{
    const bine_collective_t collectives[] = {BINE_BCAST,  BINE_SCATTER, BINE_SCATTERV, BINE_SCAN,
                                             BINE_EXSCAN, BINE_GATHER,  BINE_GATHERV,  BINE_REDUCE};
    leave_early(BINE_BCAST, 0, MPI_COMM_WORLD, "the world");
    for (int i = 0; i < LENGTH(collectives); ++i) {
        MPI_Comm comm = plain_duplicate(0);
        int root = i >= 5; /* so that rank 0 only sends */
        leave_early(collectives[i], root, comm, "a duplicate");
        MPI_Comm_free(&comm);
        MPI_Comm_split(MPI_COMM_WORLD, 0, -rank_in(MPI_COMM_WORLD), &comm);
        leave_early(collectives[i], root, comm, "the world reversed");
        MPI_Comm_free(&comm);
    }
}

int main(int argc, char **argv)
{
    EXPECT(2 == argc);
    int level = NULL != strstr(argv[1], "threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided = 0;
    MPI_Init_thread(NULL, NULL, level, &provided);
    EXPECT(provided >= level && 2 == size_of(MPI_COMM_WORLD));
    watchdog_install();
    (0 == strcmp(argv[1], "pending") ? run_pending : run_eager)();
    watchdog_rest();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
