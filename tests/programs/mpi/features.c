/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The parts of MPI that `--mca coll bine,tuned` leaves to components which it does not name, and
 * those that call collectives inside Open MPI. Needs 5 ranks.
 *
 * usage: features FILE_TO_CREATE
 */

#include "mpi/expect.h"

#ifdef OPEN_MPI
#    include <mpi-ext.h>
#endif

#define RANKS 5

static int rank;

static int left_of(int r)
{
    return (r + RANKS - 1) % RANKS;
}

static int right_of(int r)
{
    return (r + 1) % RANKS;
}

static void comm_self(void)
{
    int mine = rank + 1;
    int results[4] = {0};
    MPI_Barrier(MPI_COMM_SELF);
    MPI_Allreduce(&mine, &results[0], 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
    MPI_Alltoall(&mine, 1, MPI_INT, &results[1], 1, MPI_INT, MPI_COMM_SELF);
    MPI_Scan(&mine, &results[2], 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Igather(&mine, 1, MPI_INT, &results[3], 1, MPI_INT, 0, MPI_COMM_SELF, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < LENGTH(results); ++i) {
        EXPECT(mine == results[i]);
    }
}

static void other_blocking_collectives(void)
{
    int mine = rank + 1;
    int sum = 0;
    MPI_Scan(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(triangle(rank + 1) == sum);
    MPI_Exscan(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(0 == rank || triangle(rank) == sum);

    int ones[RANKS];
    int reversed[RANKS];
    int byte_offsets[RANKS];
    int sent[RANKS];
    int received[RANKS] = {0};
    MPI_Datatype types[RANKS];
    for (int i = 0; i < RANKS; ++i) {
        ones[i] = 1;
        reversed[i] = RANKS - 1 - i;
        byte_offsets[i] = i * (int) sizeof(int);
        sent[i] = 10 * rank + i;
        types[i] = MPI_INT;
    }
    MPI_Gatherv(&mine, 1, MPI_INT, received, ones, reversed, MPI_INT, 1, MPI_COMM_WORLD);
    EXPECT(1 != rank || (RANKS == received[0] && 1 == received[RANKS - 1]));
    MPI_Scatterv(sent, ones, reversed, MPI_INT, &mine, 1, MPI_INT, 1, MPI_COMM_WORLD);
    EXPECT(10 + reversed[rank] == mine);
    MPI_Alltoallw(sent, ones, byte_offsets, types, received, ones, byte_offsets, types,
                  MPI_COMM_WORLD);
    for (int i = 0; i < RANKS; ++i) {
        EXPECT(10 * i + rank == received[i]);
    }
}

/* Ranks 0, 2 and 4 face ranks 1 and 3. */
static void intercommunicators(void)
{
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm merged = MPI_COMM_NULL;
    bool odd = 1 == rank % 2;
    MPI_Comm_split(MPI_COMM_WORLD, odd, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, odd ? 0 : 1, 7, &inter);

    int sum = 0;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, inter);
    EXPECT((odd ? 0 + 2 + 4 : 1 + 3) == sum);

    int value = rank;
    int root_on_odd_side = 3 == rank ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Bcast(&value, 1, MPI_INT, odd ? root_on_odd_side : 1, inter);
    EXPECT((odd ? rank : 3) == value);

    int others[3] = {0};
    MPI_Allgather(&rank, 1, MPI_INT, others, 1, MPI_INT, inter);
    EXPECT((odd ? 2 : 3) == others[1]);
    MPI_Barrier(inter);

    MPI_Intercomm_merge(inter, odd, &merged);
    int order[RANKS] = {0};
    MPI_Allgather(&rank, 1, MPI_INT, order, 1, MPI_INT, merged);
    EXPECT(4 == order[2] && 1 == order[3]);

    MPI_Comm_free(&merged);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

/* A blocking collective runs while the others are in flight, as does a wildcard receive. */
static void nonblocking_collectives(void)
{
    int mine = rank + 1;
    int sum = 0;
    int value = mine;
    int largest = 0;
    int message = -1;
    MPI_Request requests[3];
    MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
    MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[1]);
    MPI_Ibcast(&value, 1, MPI_INT, 2, MPI_COMM_WORLD, &requests[2]);
    MPI_Allreduce(&mine, &largest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, right_of(rank), 0, MPI_COMM_WORLD);
    MPI_Waitall(LENGTH(requests), requests, MPI_STATUSES_IGNORE);
    EXPECT(triangle(RANKS) == sum && 3 == value && RANKS == largest && left_of(rank) == message);
}

static void persistent_collectives(void)
{
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#    define MPI_Allreduce_init MPIX_Allreduce_init
#endif
    int mine = 0;
    int sum = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Allreduce_init(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int factor = 1; factor <= 3; ++factor) {
        mine = factor * (rank + 1);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT(factor * triangle(RANKS) == sum);
    }
    MPI_Request_free(&request);
}

static void neighbourhood_collectives(void)
{
    MPI_Comm ring = MPI_COMM_NULL;
    int neighbours[2] = {-1, -1};
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, neighbours, 1, MPI_INT, ring);
    EXPECT(left_of(rank) == neighbours[0] && right_of(rank) == neighbours[1]);
    MPI_Comm_free(&ring);

    MPI_Comm graph = MPI_COMM_NULL;
    int one = 1;
    int target = right_of(rank);
    int received = -1;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &one, &target, &one, MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_alltoall(&rank, 1, MPI_INT, &received, 1, MPI_INT, graph);
    EXPECT(left_of(rank) == received);
    MPI_Comm_free(&graph);
}

static void windows(void)
{
    int *cell = NULL;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, (void *) &cell,
                     &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, right_of(rank), 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    EXPECT(left_of(rank) == *cell);
    MPI_Win_free(&window);
}

static void files(const char *path)
{
    MPI_File file = MPI_FILE_NULL;
    int stored[RANKS] = {0};
    int mine = 100 + rank;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * (MPI_Offset) sizeof(int), &mine, 1, MPI_INT,
                          MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read_at_all(file, 0, stored, RANKS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    for (int i = 0; i < RANKS; ++i) {
        EXPECT(100 + i == stored[i]);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(2 == argc && RANKS == size_of(MPI_COMM_WORLD));
    rank = rank_in(MPI_COMM_WORLD);

    comm_self();
    other_blocking_collectives();
    intercommunicators();
    nonblocking_collectives();
    persistent_collectives();
    neighbourhood_collectives();
    windows();
    files(argv[1]);

    MPI_Finalize();
    return EXIT_SUCCESS;
}
