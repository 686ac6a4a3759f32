/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Calls whose ranks disagree about the length, on new communicators and on a warm one. Every rank
 * must return, with the right data or MPI_ERR_TRUNCATE, and write nothing else. Good calls follow.
 *
 * usage: lengths roomy|truncated|reductions|rooted SHORTER,LONGER...
 *   roomy       receivers expect more than is sent, which is no error
 *   truncated   some expect less
 *   reductions  the counts differ
 *   rooted      the first two, in gatherv and scatterv
 *
 * Lengths count the ints in a block.
 */

#include "mpi/case/watchdog.h"
#include "mpi/plain.h"

#include <string.h>

#define GUARD (-7)

/* The ranks, as bits, that pass the longer length. */
typedef struct mismatch_t {
    unsigned senders;
    unsigned receivers;
} mismatch_t;

static int shorter;
static int longer;

static int length_on(unsigned ranks, int rank)
{
    return 0 != (ranks >> (unsigned) rank & 1U) ? longer : shorter;
}

static bool expects_less_than_is_sent(const plain_t *call, mismatch_t mismatch)
{
    for (int block = 0; block < plain_recv_blocks(call); ++block) {
        if (length_on(mismatch.senders, plain_sender(call, block)) > call->recv_count) {
            return true;
        }
    }
    return false;
}

static void expect_blocks(const plain_t *call, mismatch_t mismatch, const int *recv)
{
    for (int block = 0; block < plain_recv_blocks(call); ++block) {
        int sent = length_on(mismatch.senders, plain_sender(call, block));
        for (int i = 0; i < call->recv_count; ++i) {
            EXPECT((i < sent ? plain_expected(call, block, i, sent) : GUARD) == *recv++);
        }
    }
}

/* There is no right sum of items that some rank lacks. */
static void expect_sums(const plain_t *call, const int *recv)
{
    int count = plain_recv_blocks(call) * call->recv_count;
    int blocks = plain_send_blocks(call);
    EXPECT((blocks > 1 ? rank_in(call->comm) + 1 : 1) * count <= blocks * shorter);
    for (int i = 0; i < count; ++i) {
        EXPECT(plain_expected(call, 0, i, count) == recv[i]);
    }
}

/* Returns whether this rank reported truncation. */
static int disagree(plain_t call, mismatch_t mismatch)
{
    call.send_count = length_on(mismatch.senders, rank_in(call.comm));
    call.recv_count = length_on(mismatch.receivers, rank_in(call.comm));
    int room = size_of(call.comm) * longer;
    int *send = allocate((size_t) room, sizeof(int));
    int *memory = allocate((size_t) room + 32, sizeof(int));
    int *recv = memory + 16;
    plain_fill(&call, send);
    for (int i = 0; i < room + 32; ++i) {
        memory[i] = GUARD;
    }

    int error = plain_call(&call, send, recv);
    EXPECT(MPI_SUCCESS == error || MPI_ERR_TRUNCATE == error);
    if (MPI_SUCCESS == error && bine_collective_reduces(call.collective)) {
        expect_sums(&call, recv);
    } else if (MPI_SUCCESS == error) {
        EXPECT(!expects_less_than_is_sent(&call, mismatch));
        expect_blocks(&call, mismatch, recv);
    }
    int end = plain_recv_blocks(&call) * call.recv_count;
    for (int i = -16; i < room + 16; ++i) {
        EXPECT((0 <= i && i < end) || GUARD == recv[i]);
    }
    free(send);
    free(memory);
    return MPI_ERR_TRUNCATE == error;
}

static MPI_Comm warm;

static void run(bine_collective_t collective, mismatch_t mismatch, bool is_error)
{
    static int seed;
    for (int is_warm = 0; is_warm < 2; ++is_warm) {
        watchdog_watch_briefly(
            "%s %s on rank %d: %d ints, but ranks 0x%x send %d, and 0x%x expect that",
            is_warm ? "warm" : "cold", bine_collective_name(collective), rank_in(warm), shorter,
            mismatch.senders, longer, mismatch.receivers);
        MPI_Comm comm = is_warm ? warm : plain_duplicate(0);
        plain_t call = {.collective = collective, .comm = comm, .seed = ++seed};
        int truncated = disagree(call, mismatch);
        plain_check(collective, is_warm ? longer : shorter, 0, comm);
        EXPECT(MPI_SUCCESS == MPI_Allreduce(MPI_IN_PLACE, &truncated, 1, MPI_INT, MPI_SUM, comm));
        EXPECT((truncated > 0) == is_error);
        if (!is_warm) {
            MPI_Comm_free(&comm);
        }
    }
}

static const bine_collective_t moves[] = {BINE_BCAST,     BINE_SCATTER,   BINE_GATHER,
                                          BINE_ALLGATHER, BINE_ALLTOALL,  BINE_SCATTERV,
                                          BINE_GATHERV,   BINE_ALLTOALLV, BINE_ALLTOALLW};

/* In all of these, the root is rank 0. */
static void run_roomy(unsigned all)
{
    for (int i = 0; i < LENGTH(moves); ++i) {
        run(moves[i], (mismatch_t){0, all}, false);
    }
    for (unsigned one = 1; one < all; one *= 2) {
        run(BINE_BCAST, (mismatch_t){0, one}, false);
        run(BINE_SCATTER, (mismatch_t){0, one}, false);
    }
}

static void run_truncated(unsigned all)
{
    for (int i = 0; i < LENGTH(moves); ++i) {
        run(moves[i], (mismatch_t){all, 0}, true);
        /* Rank 0 has one count and the others another, whichever way truncates. */
        bool gathers = BINE_GATHER == moves[i] || BINE_GATHERV == moves[i];
        unsigned side = gathers ? all - 1 : 1;
        run(moves[i], (mismatch_t){side, side}, true);
        for (unsigned one = 1; one < all; one *= 2) {
            bool receives = BINE_BCAST == moves[i] ? 1 != one : !gathers || 1 == one;
            if (receives) {
                run(moves[i], (mismatch_t){all, all - one}, true);
            }
        }
    }
}

static void run_reductions(unsigned all)
{
    const bine_collective_t reductions[] = {BINE_ALLREDUCE, BINE_REDUCE, BINE_REDUCE_SCATTER_BLOCK};
    const unsigned sides[] = {1, all - 1, all / 2, all - all / 2};
    for (int i = 0; i < LENGTH(reductions); ++i) {
        for (int j = 0; j < LENGTH(sides); ++j) {
            run(reductions[i], (mismatch_t){sides[j], sides[j]}, true);
        }
    }
}

static void run_rooted(unsigned all)
{
    run(BINE_GATHERV, (mismatch_t){0, all}, false);
    run(BINE_SCATTERV, (mismatch_t){0, all}, false);
    for (unsigned one = 2; one < all; one *= 2) {
        run(BINE_GATHERV, (mismatch_t){one, all}, false);
        run(BINE_GATHERV, (mismatch_t){one, 0}, true);
        run(BINE_SCATTERV, (mismatch_t){0, one}, false);
        run(BINE_SCATTERV, (mismatch_t){all, all - one}, true);
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc > 2);
    MPI_Init(NULL, NULL);
    watchdog_install();
    warm = plain_duplicate(200);
    unsigned all = (1U << (unsigned) size_of(warm)) - 1;
    for (int i = 2; i < argc; ++i) {
        char *comma = strchr(argv[i], ',');
        EXPECT(NULL != comma);
        *comma = '\0';
        shorter = number_from(argv[i]);
        longer = number_from(comma + 1);
        (0 == strcmp(argv[1], "roomy")       ? run_roomy
         : 0 == strcmp(argv[1], "rooted")    ? run_rooted
         : 0 == strcmp(argv[1], "truncated") ? run_truncated
                                             : run_reductions)(all);
    }
    watchdog_rest();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
