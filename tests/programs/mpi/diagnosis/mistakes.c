/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Makes one mistake, for coll_bine_check to name. It takes the mistake and the form, and 5 ranks.
 * The mistake is in call 8 on "rows", and mostly on rank 3. Each call that is to be named has a
 * comment with the name of its mistake, by which the test finds its line.
 */

#include "mpi/case/forms.h"
#include "mpi/expect.h"

#include <string.h>

#define RANKS 5
#define LONG_COUNT 50000

static MPI_Comm rows;
static int rank;
static bool is_odd; /* this rank makes the mistake */
static form_t form;
static MPI_Request request = MPI_REQUEST_NULL;
static int in[LONG_COUNT];
static int out[LONG_COUNT];
static int counts[RANKS] = {2, 2, 2, 2, 2};
static int other_counts[RANKS] = {2, 2, 2, 2, 2};
static int offsets[RANKS] = {0, 4, 8, 12, 16};
static int byte_offsets[RANKS] = {0, 16, 32, 48, 64};

#define CALL(name, nonblocking, ...) CALL_FORM(form, &request, name, nonblocking, __VA_ARGS__, rows)

static void complete(void)
{
    if (FORM_PERSISTENT == form) {
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (FORM_PERSISTENT == form) {
        MPI_Request_free(&request);
    }
}

static void mistake_call(void)
{
    if (is_odd) {
        CALL(Bcast, Ibcast, out, 4, MPI_INT, 0); /* call */
    } else {
        CALL(Allreduce, Iallreduce, in, out, 4, MPI_INT, MPI_SUM);
    }
}

static void mistake_root(void)
{
    CALL(Reduce, Ireduce, in, out, 4, MPI_INT, MPI_SUM, is_odd ? 4 : 2); /* root */
}

/* This looks like a call with which Open MPI makes a communicator. */
static void mistake_op(void)
{
    CALL(Allreduce, Iallreduce, in, out, 1, MPI_INT, is_odd ? MPI_MAX : MPI_SUM); /* op */
}

static void mistake_count(void)
{
    CALL(Bcast, Ibcast, out, is_odd ? 3 : LONG_COUNT, MPI_INT, 0); /* count */
}

static void mistake_type(void)
{
    CALL(Bcast, Ibcast, out, 4, is_odd ? MPI_FLOAT : MPI_INT, 0); /* type */
}

/* The same basic types, in another order. */
static void mistake_struct(void)
{
    MPI_Datatype members[] = {MPI_INT, MPI_FLOAT, MPI_INT};
    MPI_Datatype pair;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, members + is_odd, &pair);
    MPI_Type_commit(&pair);
    CALL(Allgather, Iallgather, in, 2, pair, out, 2, pair); /* struct */
}

static void mistake_in_place(void)
{
    const void *input = is_odd ? MPI_IN_PLACE : in;
    CALL(Allreduce, Iallreduce, input, out, 4, MPI_INT, MPI_SUM); /* in_place */
}

static void mistake_own_block(void)
{
    CALL(Allgather, Iallgather, in, is_odd ? 1 : 2, MPI_INT, out, 2, MPI_INT); /* own_block */
}

static void mistake_pair(void)
{
    int *sent = other_counts;
    sent[1] += is_odd;
    CALL(Alltoallv, Ialltoallv, in, sent, offsets, MPI_INT, out, counts, offsets,
         MPI_INT); /* pair */
}

static void mistake_pair_type(void)
{
    MPI_Datatype t[RANKS] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    MPI_Datatype sent[RANKS] = {MPI_INT, is_odd ? MPI_FLOAT : MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    const int *at = byte_offsets;
    CALL(Alltoallw, Ialltoallw, in, counts, at, sent, out, counts, at, t); /* pair_type */
}

static void mistake_gatherv(void)
{
    CALL(Gatherv, Igatherv, in, 2 + is_odd, MPI_INT, out, counts, offsets, MPI_INT,
         1); /* gatherv */
}

static void mistake_counts(void)
{
    counts[1] += is_odd;
    CALL(Reduce_scatter, Ireduce_scatter, in, out, counts, MPI_INT, MPI_SUM); /* counts */
}

static void mistake_neighbor(void)
{
    other_counts[0] += is_odd;
    const int *sent = other_counts;
#define NEIGHBORS(...) CALL(Neighbor_alltoallv, Ineighbor_alltoallv, __VA_ARGS__)
    NEIGHBORS(in, sent, offsets, MPI_INT, out, counts, offsets, MPI_INT); /* neighbor */
}

static void mistake_overlap(void)
{
    CALL(Allreduce, Iallreduce, is_odd ? out + 3 : in, out, 4, MPI_INT, MPI_SUM); /* overlap */
}

static void mistake_blocks(void)
{
    offsets[2] -= 3 * is_odd;
    CALL(Allgatherv, Iallgatherv, in, 2, MPI_INT, out, counts, offsets, MPI_INT); /* blocks */
}

/* The others start the first call late, so that it is still pending on the odd rank. */
static void mistake_busy(void)
{
    MPI_Request first;
    if (!is_odd) {
        MPI_Recv(NULL, 0, MPI_INT, 3, 0, rows, MPI_STATUS_IGNORE);
    }
    MPI_Iallreduce(in, out, 4, MPI_INT, MPI_SUM, rows, &first);
    MPI_Iallreduce(in, is_odd ? out : out + 4, 4, MPI_INT, MPI_SUM, rows, &request); /* busy */
    for (int other = 0; is_odd && other < RANKS; ++other) {
        MPI_Send(NULL, 0, MPI_INT, other == rank ? MPI_PROC_NULL : other, 0, rows);
    }
    MPI_Wait(&first, MPI_STATUS_IGNORE);
}

static void mistake_pending(void)
{
    CALL_FORM(form, &request, Barrier, Ibarrier, rows); /* pending */
    if (is_odd) {
        if (FORM_PERSISTENT == form) {
            MPI_Start(&request);
        }
        MPI_Finalize();
    }
}

/* The odd rank goes on to free the communicator, and to a call on the world. */
static void mistake_skip(void)
{
    if (is_odd) {
        MPI_Comm_free(&rows);
        MPI_Barrier(MPI_COMM_WORLD); /* skip */
    }
    CALL(Allreduce, Iallreduce, in, out, 4, MPI_INT, MPI_SUM);
}

static void mistake_finalize(void)
{
    if (is_odd) {
        MPI_Finalize(); /* finalize */
    }
    rows = MPI_COMM_WORLD;
    CALL(Allreduce, Iallreduce, in, out, 4, MPI_INT, MPI_SUM);
}

/* All of this is legal, however much it looks like a mistake. */
static void mistake_none(void)
{
    MPI_Datatype every_other;
    MPI_Datatype two_ints;
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_contiguous(2, MPI_INT, &two_ints);
    MPI_Type_commit(&every_other);
    MPI_Type_commit(&two_ints);
    MPI_Datatype alike[RANKS] = {MPI_INT, every_other, two_ints, MPI_2INT, MPI_INT};
    CALL(Bcast, Ibcast, out, MPI_INT == alike[rank] ? 6 : 3, alike[rank], 1);
    complete();
    CALL(Bcast, Ibcast, out, is_odd ? 8 : 2, is_odd ? MPI_PACKED : MPI_INT, 3);
    complete();
    /* The two buffers interleave. */
    MPI_Datatype comb;
    MPI_Type_create_resized(every_other, 0, 4 * sizeof(int), &comb);
    MPI_Type_commit(&comb);
    CALL(Alltoall, Ialltoall, out, 1, comb, out + 1, 1, comb);
    complete();
    MPI_Type_free(&comb);
    MPI_Type_free(&every_other);
    MPI_Type_free(&two_ints);
    CALL(Scan, Iscan, is_odd ? MPI_IN_PLACE : in, out, 4, MPI_INT, MPI_SUM);
    complete();
    /* The ends of the line have no neighbour, and so may name any block. */
    int blocks[] = {0, 0 == rank || RANKS - 1 == rank ? 0 : 2};
    CALL(Neighbor_allgatherv, Ineighbor_allgatherv, in, 2, MPI_INT, out, counts, blocks, MPI_INT);
    complete();

    /* Neither a start nor a test waits for the other ranks. */
    MPI_Request early;
    if (is_odd) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, rows, MPI_STATUS_IGNORE);
    }
    MPI_Ibcast(in, 1, MPI_INT, 0, rows, &early);
    if (0 == rank) {
        MPI_Test(&early, &(int){0}, MPI_STATUS_IGNORE);
        MPI_Send(NULL, 0, MPI_INT, 3, 0, rows);
    }
    MPI_Wait(&early, MPI_STATUS_IGNORE);
    CALL_FORM(form, &request, Barrier, Ibarrier, rows);
}

int main(int argc, char **argv)
{
#define SCENE(name)                                                                                \
    {                                                                                              \
#        name, mistake_##name                                                                      \
    }
    static const struct {
        const char *name;
        void (*make)(void);
    } mistakes[] = {SCENE(call),     SCENE(root),      SCENE(op),       SCENE(count),
                    SCENE(type),     SCENE(struct),    SCENE(in_place), SCENE(own_block),
                    SCENE(pair),     SCENE(pair_type), SCENE(gatherv),  SCENE(counts),
                    SCENE(neighbor), SCENE(overlap),   SCENE(blocks),   SCENE(busy),
                    SCENE(pending),  SCENE(skip),      SCENE(finalize), SCENE(none)};
    MPI_Init(&argc, &argv);
    EXPECT(3 == argc && RANKS == size_of(MPI_COMM_WORLD));
    form = 0 == strcmp(argv[2], "blocking")      ? FORM_BLOCKING
           : 0 == strcmp(argv[2], "nonblocking") ? FORM_NONBLOCKING
                                                 : FORM_PERSISTENT;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &rows);
    MPI_Comm_set_name(rows, "rows");
    rank = rank_in(rows);
    is_odd = 3 == rank;
    for (int call = 1; call < 8; ++call) {
        MPI_Barrier(rows);
    }
    for (int i = 0; i < LENGTH(mistakes); ++i) {
        if (0 == strcmp(argv[1], mistakes[i].name)) {
            mistakes[i].make();
        }
    }
    complete();
    puts("went on");
    fflush(stdout);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
