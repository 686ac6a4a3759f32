/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* When nonblocking calls start, advance and finish. */

#include "mpi/requests/scenes.h"

#include <unistd.h>

#define THOUSANDS 3000
#define IDUPS 20

/* Each rank starts only once the one before it is back from its own start. */
static void start_in_turn(kind_t kind, int count, int step, MPI_Comm comm)
{
    int before = rank_in(comm) - step;
    int after = rank_in(comm) + step;
    if (before >= 0 && before < size_of(comm)) {
        hear(before);
    }
    call_t call = call_start(kind, count, (int) kind + step + 1, comm);
    if (after >= 0 && after < size_of(comm)) {
        tell(after);
    }
    call_finish(&call);
}

void starts_alone(void)
{
    start_in_turn(ALLREDUCE, LONG, 1, MPI_COMM_WORLD);
    for (int turn = 0; turn < 4 * KINDS; ++turn) {
        MPI_Comm comm = duplicate_world();
        start_in_turn(turn / 4, turn & 1 ? LONG : SHORT, turn & 2 ? 1 : -1, comm);
        MPI_Comm_free(&comm);
    }
}

typedef enum errand_t {
    RECEIVE,
    PROBE,
    POLL,
    OTHER_BARRIER,
    SAME_BARRIER,
    ERRANDS
} errand_t;

/* Rank 0 is back from it only after the last rank has begun it. */
static void run_errand(errand_t errand, MPI_Comm comm)
{
    int last = size_of(comm) - 1;
    if (errand >= OTHER_BARRIER) {
        MPI_Barrier(OTHER_BARRIER == errand ? MPI_COMM_WORLD : comm);
    } else if (last == rank_in(comm)) {
        tell(0);
    } else if (0 == rank_in(comm)) {
        if (PROBE == errand) {
            MPI_Probe(last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        for (int has_come = POLL != errand; !has_come;) {
            MPI_Iprobe(last, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
        }
        hear(last);
    }
}

/* Rank 0 starts first, so its share of the sums is still to do when it goes on its errand. */
void advances_elsewhere(void)
{
    MPI_Comm comm = duplicate_world();
    int rank = rank_in(comm);
    for (int turn = 0; turn < 2 * ERRANDS; ++turn) {
        if (0 != rank) {
            hear(0);
        }
        call_t call = turn & 1 ? call_init(ALLREDUCE, 4 * LONG, turn, comm)
                               : call_start(ALLREDUCE, 4 * LONG, turn, comm);
        if (turn & 1) {
            MPI_Start(&call.request);
        }
        for (int other = 1; 0 == rank && other < size_of(comm); ++other) {
            tell(other);
        }
        if (0 != rank) {
            call_wait(&call);
        }
        run_errand(turn / 2, comm);
        call_finish(&call);
    }
    MPI_Comm_free(&comm);
}

/* On two communicators, which the ranks serve in different orders. Each waits in its own order. */
void thousands(void)
{
    MPI_Comm comms[] = {duplicate_world(), duplicate_world()};
    int rank = rank_in(MPI_COMM_WORLD);
    call_t *calls = allocate(THOUSANDS, sizeof(call_t));
    for (int turn = 0; turn < THOUSANDS; ++turn) {
        int i = (turn + rank % 2 * THOUSANDS / 2) % THOUSANDS;
        int count = 0 == i % 97 ? LONG : 0 == i % 5 ? MEDIUM : SHORT;
        calls[i] = call_start(i % KINDS, count, i, comms[i < THOUSANDS / 2]);
    }
    int *order = shuffled(THOUSANDS, rank);
    for (int i = 0; i < THOUSANDS; ++i) {
        call_finish(&calls[order[i]]);
    }
    free(order);
    free(calls);
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
}

/* The late rank changes, and with it the place of the duplicate's iallreduces among the calls. */
static void duplicate_beside_calls(bool also_starts)
{
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    for (int turn = 0; turn < IDUPS; ++turn) {
        MPI_Comm parent = duplicate_world();
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup(parent, &comm, &request);
        for (int i = 0; i < 1 + turn; ++i) {
            for (int polls = 0, unused; rank == (turn + i) % size && polls < 10; ++polls) {
                usleep(20);
                MPI_Iprobe(MPI_ANY_SOURCE, 0, parent, &unused, MPI_STATUS_IGNORE);
            }
            int sum = (rank + 1) * (i + 1000);
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, parent);
            EXPECT(triangle(size) * (i + 1000) == sum);
            if (also_starts) {
                call_t call = call_start(ALLREDUCE, SHORT, i, parent);
                call_finish(&call);
            }
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        call_t call = call_start(ALLGATHER, SHORT, turn, comm);
        call_finish(&call);
        MPI_Comm_free(&comm);
        MPI_Comm_free(&parent);
    }
}

void beside_idup(void)
{
    duplicate_beside_calls(false);
}

void requests_beside_idup(void)
{
    duplicate_beside_calls(true);
}

#define RING_TAGS 16384

/* Rank 0 starts a whole ring of tags before its peers start any, and the first needs them all. */
void tags_come_round(void)
{
    MPI_Comm comm = duplicate_world();
    int count = RING_TAGS + 100;
    call_t *calls = allocate((size_t) count, sizeof(call_t));
    if (0 != rank_in(comm)) {
        hear(0);
    }
    for (int i = 0; i < count; ++i) {
        calls[i] = call_start(i % RING_TAGS < 3 ? ALLREDUCE : BCAST, 1, i * size_of(comm), comm);
    }
    for (int rank = 1; 0 == rank_in(comm) && rank < size_of(comm); ++rank) {
        tell(rank);
    }
    for (int i = count - 1; i >= 0; --i) {
        call_finish(&calls[i]);
    }
    free(calls);
    MPI_Comm_free(&comm);
}
