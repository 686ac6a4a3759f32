/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Calls that look like the one before, but differ in one thing that must not be overlooked. */

#include "mpi/plain.h"

#include <string.h>

#define MOST_RANKS 8
#define ROOM 64

static int rank;
static int size;

static void sum_into(int *send, int *receive, int count, MPI_Op op, MPI_Comm comm)
{
    for (int again = 0; again < 3; ++again) {
        for (int i = 0; i < count; ++i) {
            (MPI_IN_PLACE == send ? receive : send)[i] = (rank + 1) * (i + again);
        }
        MPI_Allreduce(send, receive, count, MPI_INT, op, comm);
        for (int i = 0; i < count; ++i) {
            EXPECT((MPI_SUM == op ? triangle(size) : size) * (i + again) == receive[i]);
        }
    }
}

/* From apart, through every overlap, to apart on the other side. */
static void move_buffers(void)
{
    int memory[ROOM];
    for (int distance = -6; distance <= 6; ++distance) {
        sum_into(memory, memory + ROOM / 2, 4, MPI_SUM, MPI_COMM_WORLD);
        if (0 != distance) {
            sum_into(memory + 16, memory + 16 + distance, 4, MPI_SUM, MPI_COMM_WORLD);
        }
    }
}

static void change_scalars(void)
{
    int send[ROOM];
    int receive[ROOM];
    for (int turn = 0; turn < 48; ++turn) {
        sum_into(0 == turn % 3 ? MPI_IN_PLACE : send, receive, 3 + turn / 2 % 2,
                 0 == turn / 4 % 2 ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
        float value = 1;
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
        EXPECT((float) size == value);
        sum_into(MPI_IN_PLACE, receive, 1, MPI_SUM, MPI_COMM_WORLD);
    }
}

/* The arrays stay where they are. Only their last entries change. */
static void change_arrays(void)
{
    int counts[MOST_RANKS];
    int displacements[MOST_RANKS];
    for (int turn = 0; turn < 32; ++turn) {
        for (int i = 0; i < size; ++i) {
            counts[i] = 1 + (i == size - 1 && 0 != (turn & 4));
            displacements[i] = 2 * i + (i == size - 1 && 0 != (turn & 8));
        }
        int all[ROOM];
        int own[2] = {rank + turn, -1};
        memset(all, 0x7f, sizeof(all));
        MPI_Allgatherv(own, counts[rank], MPI_INT, all, counts, displacements, MPI_INT,
                       MPI_COMM_WORLD);
        for (int i = 0; i < size; ++i) {
            EXPECT(i + turn == all[displacements[i]]
                   && (2 == counts[i]) == (-1 == all[displacements[i] + 1]));
        }
        own[0] = own[1] = 0;
        MPI_Scatterv(all, counts, displacements, MPI_INT, own, counts[rank], MPI_INT, 0,
                     MPI_COMM_WORLD);
        EXPECT(rank + turn == own[0] && 1 - counts[rank] == own[1]);
    }
}

/* Each new object is likely to get the address of the last. */
static void reuse_handles(void)
{
    for (int turn = 1; turn <= 8; ++turn) {
        MPI_Comm comm;
        MPI_Datatype type;
        MPI_Comm_split(MPI_COMM_WORLD, 0, 0 == turn % 2 ? rank : -rank, &comm);
        MPI_Type_contiguous(turn, MPI_INT, &type);
        MPI_Type_commit(&type);
        for (int again = 0; again < 3; ++again) {
            int values[ROOM] = {0};
            values[0] = rank;
            MPI_Bcast(values, 1, MPI_INT, 0, comm);
            EXPECT((0 == turn % 2 ? 0 : size - 1) == values[0]);
            values[turn - 1] = rank + 1;
            MPI_Bcast(values, 1, type, 0, MPI_COMM_WORLD);
            EXPECT(1 == values[turn - 1]);
        }
        MPI_Type_free(&type);
        MPI_Comm_free(&comm);
    }
}

/* The fourth call is too long for one rank, and the later ones must not mind. */
static void fail_once(void)
{
    MPI_Comm comm = plain_duplicate(0);
    for (int turn = 0; turn < 7; ++turn) {
        int own[2] = {turn, turn};
        int counts[MOST_RANKS] = {1, 1, 1, 1, 1, 1, 1, 1};
        int displacements[MOST_RANKS] = {0, 2, 4, 6, 8, 10, 12, 14};
        int all[ROOM] = {0};
        int error = MPI_Gatherv(own, 1 + (3 == turn && size - 1 == rank), MPI_INT, all, counts,
                                displacements, MPI_INT, 0, comm);
        EXPECT((MPI_SUCCESS != error) == (3 == turn && 0 == rank));
        EXPECT(0 != rank || MPI_SUCCESS != error || turn == all[displacements[size - 1]]);
    }
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    EXPECT(size <= MOST_RANKS);
    move_buffers();
    change_scalars();
    change_arrays();
    reuse_handles();
    if (2 == argc && 0 == strcmp(argv[1], "--truncate")) {
        fail_once();
    }
    return MPI_Finalize();
}
