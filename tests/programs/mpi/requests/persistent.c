/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The order and the number of persistent requests. */

#include "mpi/requests/scenes.h"

#define MANY 8300
#define AT_ONCE (MANY / 10)

static void start_shuffled(call_t *calls, int count, int seed, bool is_at_once)
{
    int *order = shuffled(count, seed);
    MPI_Request *requests = allocate((size_t) count, sizeof(MPI_Request));
    for (int i = 0; i < count; ++i) {
        call_refill(&calls[order[i]]);
        requests[i] = calls[order[i]].request;
        if (!is_at_once) {
            MPI_Start(&requests[i]);
        }
    }
    if (is_at_once) {
        MPI_Startall(count, requests);
    }
    for (int i = count - 1; i >= 0; --i) {
        call_wait(&calls[order[i]]);
    }
    free(requests);
    free(order);
}

/* Requests come in twins of one shape, whose messages only a channel can tell apart. */
void any_start_order(void)
{
    static const int counts[] = {SHORT, SHORT, MEDIUM, MEDIUM, LONG, LONG};
    MPI_Comm comm = duplicate_world();
    call_t calls[KINDS * LENGTH(counts)];
    for (int i = 0; i < LENGTH(calls); ++i) {
        calls[i] = call_init(i / LENGTH(counts), counts[i % LENGTH(counts)], i, comm);
    }
    for (int turn = 0; turn < 4; ++turn) {
        int rank = rank_in(comm);
        start_shuffled(calls, LENGTH(calls), 100 * turn + rank, 0 == (turn + turn / 2 * rank) % 2);
    }
    for (int i = 0; i < LENGTH(calls); ++i) {
        call_free(&calls[i]);
    }
    MPI_Comm_free(&comm);
}

/* Only some ranks have freed `lingering` while the others are made. */
void many_in_turn(void)
{
    MPI_Comm comm = duplicate_world();
    call_t calls[2] = {call_init(ALLREDUCE, SHORT, 0, comm)};
    call_t lingering = call_init(ALLREDUCE, SHORT, 0, comm);
    bool frees_early = 0 == rank_in(comm) % 2;
    if (frees_early) {
        call_free(&lingering);
    }
    for (int i = 1; i <= MANY; ++i) {
        calls[1] = call_init(ALLREDUCE, SHORT, i, comm);
        if (i < 100 || i > MANY - 200) {
            start_shuffled(calls, 2, i + rank_in(comm), true);
        }
        call_free(&calls[1]);
    }
    if (!frees_early) {
        call_free(&lingering);
    }
    call_free(&calls[0]);
    MPI_Comm_free(&comm);
}

void many_at_once(void)
{
    MPI_Comm comm = duplicate_world();
    call_t *calls = allocate(MANY, sizeof(call_t));
    for (int i = 0; i < MANY; ++i) {
        calls[i] = call_init(ALLREDUCE, SHORT, i, comm);
    }
    for (int first = 0; first < MANY; first += AT_ONCE) {
        start_shuffled(calls + first, AT_ONCE, rank_in(comm), true);
    }
    for (int i = 0; i < MANY; ++i) {
        call_free(&calls[i]);
    }
    calls[0] = call_init(BCAST, SHORT, 0, comm);
    start_shuffled(calls, 1, 0, false);
    call_free(&calls[0]);
    free(calls);
    MPI_Comm_free(&comm);
}
