/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Calls that a rank leaves out, or that fail. Neither may disturb the calls that follow. */

#include "mpi/habits/scenes.h"

#include <malloc.h>
#include <unistd.h>

#define MOST_RANKS 16

/* More than ob1 has context ids. */
#define MANY_COMMUNICATORS 70000

static void expect_later_calls_right(MPI_Comm comm)
{
    for (int value = 1; value <= 3; ++value) {
        int sum = 0;
        int values[MOST_RANKS];
        EXPECT(MPI_SUCCESS == MPI_Reduce(&value, &sum, 1, MPI_INT, MPI_SUM, 0, comm));
        EXPECT(0 != me || ranks * value == sum);
        EXPECT(MPI_SUCCESS
               == MPI_Allgather(&(int){me + value}, 1, MPI_INT, values, 1, MPI_INT, comm));
        EXPECT(counts_from(values, ranks, value));
    }
}

/* Rank r has the value turn + r, and the root is rank 0. The ranks in `empty` make no call. */
static void move_by_root(bool gathers, unsigned empty, int turn)
{
    int counts[MOST_RANKS];
    int starts[MOST_RANKS];
    int values[MOST_RANKS];
    for (int rank = 0; rank < MOST_RANKS; ++rank) {
        counts[rank] = 0 == (empty >> rank & 1);
        starts[rank] = rank;
        values[rank] = gathers && 0 != counts[rank] ? -1 : turn + rank;
    }
    int own = gathers ? turn + me : -1;
    if (0 == counts[me] && (0 != me || ~0U == empty)) {
        return;
    }
    EXPECT(MPI_SUCCESS
           == (gathers ? MPI_Gatherv(&own, counts[me], MPI_INT, values, counts, starts, MPI_INT, 0,
                                     MPI_COMM_WORLD)
                       : MPI_Scatterv(values, counts, starts, MPI_INT, &own, counts[me], MPI_INT, 0,
                                      MPI_COMM_WORLD)));
    EXPECT(turn + me == own && (0 != me || counts_from(values, ranks, turn)));
}

/* Each rank but the root is left out in turn (ornladios/ADIOS2 396). */
static void skip_in_turn(bool gathers)
{
    for (int rank = 1; rank < ranks; ++rank) {
        move_by_root(gathers, 1U << rank, 100 * rank);
        expect_later_calls_right(MPI_COMM_WORLD);
        move_by_root(gathers, 0, 1000 * rank);
    }
}

void skipped_gatherv(void)
{
    skip_in_turn(true);
}

void skipped_scatterv(void)
{
    skip_in_turn(false);
}

void skipped_by_the_root(void)
{
    if (0 != me) {
        EXPECT(MPI_SUCCESS
               == MPI_Gatherv(NULL, 0, MPI_INT, NULL, NULL, NULL, MPI_INT, 0, MPI_COMM_WORLD));
    }
    expect_later_calls_right(MPI_COMM_WORLD);
    move_by_root(true, 0, 5);
}

/* A directed ring of the first ranks. The others have no edges. */
static MPI_Comm ring_of(int members)
{
    int degree = me < members;
    MPI_Comm ring = MPI_COMM_NULL;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, &(int){(me + members - 1) % members},
                                   (int[]){1}, degree, &(int){(me + 1) % members}, (int[]){1},
                                   MPI_INFO_NULL, false, &ring);
    return ring;
}

void skipped_without_edges(void)
{
    int members = ranks - 1;
    MPI_Comm ring = ring_of(members);
    for (int turn = 0; turn < 3; ++turn) {
        int received = -1;
        if (me < members) {
            MPI_Neighbor_alltoallv(&(int){turn + me}, (int[]){1}, (int[]){0}, MPI_INT, &received,
                                   (int[]){1}, (int[]){0}, MPI_INT, ring);
            EXPECT(turn + (me + members - 1) % members == received);
        }
        expect_later_calls_right(ring);
    }
    MPI_Comm_free(&ring);
}

void one_truncation(void)
{
    MPI_Comm ring = ring_of(ranks);
    int received[2];
    int count = 0 == me ? 1 : 2;
    int error =
        MPI_Neighbor_alltoall((int[]){1, 2}, count, MPI_INT, received, count, MPI_INT, ring);
    EXPECT((0 == me) == (MPI_SUCCESS != error));
    for (int late = 0; late < ranks; ++late) {
        usleep(late == me ? 20000 : 0);
        EXPECT(MPI_SUCCESS
               == MPI_Neighbor_alltoall((int[]){late + me, late + me + 1}, 2, MPI_INT, received, 2,
                                        MPI_INT, ring));
        EXPECT(counts_from(received, 2, late + (me + ranks - 1) % ranks));
    }
    MPI_Comm_free(&ring);
}

void truncation_into_gaps(void)
{
    static int sent[1 << 20];
    MPI_Datatype every_other;
    EXPECT(MPI_SUCCESS == MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &every_other));
    EXPECT(MPI_SUCCESS == MPI_Type_commit(&every_other));
    int received[8] = {[7] = 7};
    int error = MPI_Gatherv(sent, me << 20, MPI_INT, received, (int[]){0, 4}, (int[]){0, 0},
                            every_other, 0, MPI_COMM_WORLD);
    EXPECT((0 == me ? MPI_ERR_TRUNCATE : MPI_SUCCESS) == error_class(error));
    EXPECT(7 == received[7]);
    MPI_Type_free(&every_other);
}

/* Each communicator has one call that fails, and one that must not. */
static void fail_on_many_communicators(bool reduces)
{
    size_t held = 0;
    for (int turn = 0; turn < MANY_COMMUNICATORS; ++turn) {
        held = 1000 == turn ? mallinfo2().uordblks : held;
        MPI_Comm comm = MPI_COMM_NULL;
        EXPECT(MPI_SUCCESS == MPI_Comm_dup(MPI_COMM_WORLD, &comm));
        int values[2] = {turn, turn};
        int count = 0 == me ? 2 : 1;
        int error = reduces ? MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT, MPI_SUM, comm)
                            : MPI_Bcast(values, count, MPI_INT, 0, comm);
        EXPECT((!reduces && 0 == me ? MPI_SUCCESS : MPI_ERR_TRUNCATE) == error_class(error));
        if (0 == turn % 2) {
            EXPECT(MPI_SUCCESS == MPI_Allreduce(&turn, values, 1, MPI_INT, MPI_SUM, comm));
            EXPECT(ranks * turn == values[0]);
        }
        MPI_Comm_free(&comm);
    }
    EXPECT(mallinfo2().uordblks < held + MANY_COMMUNICATORS * (size_t) 8);
}

void truncations_leave_nothing(void)
{
    fail_on_many_communicators(false);
}

void mismatches_leave_nothing(void)
{
    fail_on_many_communicators(true);
}

void alltoall_of_two_lengths(void)
{
    for (int odd_one = 0; odd_one < ranks; ++odd_one) {
        int count = odd_one == me ? 10 : 100000;
        int *send = counting(ranks * count, 0);
        int *receive = counting(ranks * 100000, 0);
        int error = MPI_Alltoall(send, count, MPI_INT, receive, count, MPI_INT, MPI_COMM_WORLD);
        EXPECT(odd_one != me || MPI_ERR_TRUNCATE == error_class(error));
        expect_later_calls_right(MPI_COMM_WORLD);
        free(send);
        free(receive);
    }
}

/* Between nodes short blocks are combined, and the receivers' room would not count as short. */
void roomy_alltoallv(void)
{
    for (int room = 4; room <= 400; room *= 10) {
        int sent[MOST_RANKS];
        int rooms[MOST_RANKS];
        int starts[MOST_RANKS];
        for (int rank = 0; rank < ranks; ++rank) {
            sent[rank] = 1 + (me + rank) % 3;
            /* Open MPI checks a rank's own block. */
            rooms[rank] = rank == me ? sent[rank] : room;
            starts[rank] = rank * room;
        }
        int *send = counting(ranks * room, 10000 * me);
        int *receive = allocate((size_t) ranks * (size_t) room, sizeof(int));
        EXPECT(MPI_SUCCESS
               == MPI_Alltoallv(send, sent, starts, MPI_INT, receive, rooms, starts, MPI_INT,
                                MPI_COMM_WORLD));
        for (int rank = 0; rank < ranks; ++rank) {
            EXPECT(counts_from(receive + starts[rank], sent[rank], 10000 * rank + me * room));
            EXPECT(0 == receive[starts[rank] + sent[rank]]);
        }
        free(send);
        free(receive);
    }
}
