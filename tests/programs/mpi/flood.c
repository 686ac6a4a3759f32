/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Small broadcasts or reduces with one late receiver, whose queue of unexpected messages grows
 * unless something holds the senders back. Each rank prints its peak resident size in KiB.
 *
 * usage: flood bcast|reduce CALLS [asleep]
 *
 * With `asleep`, the receiver is late outside MPI, and there are no heartbeats.
 */

#include "mpi/expect.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define HEARTBEAT_CALLS 1000
#define PATIENCE_POLLS 20000

/*
 * Takes in messages without making any call, until the pacemaker has made all of its own or has
 * stalled. That is the worst that a slow rank can do. Returns the heartbeats still to come.
 */
static int lag(int pacemaker, int heartbeats)
{
    for (int polls = 0; heartbeats > 0 && polls < PATIENCE_POLLS; ++polls) {
        int arrived = 0;
        MPI_Iprobe(pacemaker, 0, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
        if (arrived) {
            MPI_Recv(NULL, 0, MPI_BYTE, pacemaker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            --heartbeats;
            polls = 0;
        }
    }
    return heartbeats;
}

static void call(bool broadcasts, int number, MPI_Comm comm)
{
    bool is_root = 0 == rank_in(comm);
    int result = is_root ? number : -1;
    if (broadcasts) {
        MPI_Bcast(&result, 1, MPI_INT, 0, comm);
        EXPECT(number == result);
    } else {
        MPI_Reduce(&number, &result, 1, MPI_INT, MPI_SUM, 0, comm);
        EXPECT(!is_root || number * size_of(comm) == result);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(argc >= 3);
    bool is_asleep = argc > 3;
    bool broadcasts = 0 == strcmp(argv[1], "bcast");
    int calls = number_from(argv[2]);
    int rank = rank_in(MPI_COMM_WORLD);
    int slow = broadcasts ? 1 : 0;
    int pacemaker = 1 - slow;

    /* On its own communicator, the flood is not searched for heartbeats. */
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);

    usleep(is_asleep && rank == slow ? 500000 : 0);
    int heartbeats = rank == slow && !is_asleep ? lag(pacemaker, calls / HEARTBEAT_CALLS) : 0;
    for (int number = 1; number <= calls; ++number) {
        call(broadcasts, number, comm);
        if (rank == pacemaker && !is_asleep && 0 == number % HEARTBEAT_CALLS) {
            MPI_Send(NULL, 0, MPI_BYTE, slow, 0, MPI_COMM_WORLD);
        }
    }
    for (; heartbeats > 0; --heartbeats) {
        MPI_Recv(NULL, 0, MPI_BYTE, pacemaker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak %ld\n", usage.ru_maxrss);
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
