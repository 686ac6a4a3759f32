/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Where UCX and OFI differ from ob1, and where Open MPI has uses of its own for a tag. */

#include "mpi/habits/scenes.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

#define MIB_OF_INTS (1 << 18)

/* A new communicator gets one of these blocks, and 4.1 leaves some of its fields as they are. */
static void dirty_the_heap(void)
{
    void *volatile blocks[64];
    for (int i = 0; i < LENGTH(blocks); ++i) {
        size_t bytes = 256 + 8 * (size_t) i;
        blocks[i] = allocate(bytes, 1);
        memset(blocks[i], 0 == me ? 0 : 0xff, bytes);
    }
    for (int i = 0; i < LENGTH(blocks); ++i) {
        free(blocks[i]);
    }
}

void splits_on_a_dirty_heap(void)
{
    for (int turn = 0; turn < 4; ++turn) {
        dirty_the_heap();
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, 0, me, &comm);
        int sum = me + 1;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
        EXPECT(triangle(ranks) == sum);
        MPI_Comm_free(&comm);
    }
}

/* Rank 1 needs rank 0's part in the collective while that is busy with its message. */
static void beside_a_request(bool gathers, bool probes)
{
    int count = gathers ? MIB_OF_INTS : MIB_OF_INTS / 16;
    int *send = counting(2 * count, me);
    int *receive = counting(2 * count, 0);
    int *message = counting(4 * MIB_OF_INTS, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    usleep(1 == me ? 200000 : 0);
    if (gathers) {
        MPI_Igather(send, count, MPI_INT, receive, count, MPI_INT, 0, MPI_COMM_WORLD, &request);
    } else {
        MPI_Ialltoall(send, count, MPI_INT, receive, count, MPI_INT, MPI_COMM_WORLD, &request);
    }
    if (1 == me) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    for (int is_there = 0; probes && 0 == me && !is_there; sched_yield()) {
        MPI_Iprobe(1, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
    }
    if (probes == (1 == me)) {
        MPI_Send(message, 4 * MIB_OF_INTS, MPI_INT, 1 - me, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(message, 4 * MIB_OF_INTS, MPI_INT, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(1 == me || counts_from(receive + count, count, 1));
    free(send);
    free(receive);
    free(message);
}

void long_send_beside_requests(void)
{
    beside_a_request(false, false);
    beside_a_request(true, false);
}

void probes_beside_a_request(void)
{
    beside_a_request(true, true);
}

/* MPI_Dist_graph_create receives two tags from any source (open-mpi/ompi 13918). */
void graphs_beside_a_request(void)
{
    int count = 4 * MIB_OF_INTS;
    int *input = counting(count, 0);
    int *sums = counting(count, 0);
    for (int turn = 0; turn < 250; ++turn) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm graph = MPI_COMM_NULL;
        input[count - 1] = turn;
        MPI_Iallreduce(input, sums, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &me, (int[]){1}, (int[]){(me + 1) % ranks},
                              (int[]){1}, MPI_INFO_NULL, false, &graph);
        EXPECT(MPI_SUCCESS == MPI_Wait(&request, MPI_STATUS_IGNORE));
        EXPECT(ranks == sums[1] && ranks * turn == sums[count - 1]);
        MPI_Comm_free(&graph);
    }
    free(input);
    free(sums);
}
