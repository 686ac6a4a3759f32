/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Random collectives with random roots, lengths and delays, on communicators that overlap and are
 * replaced now and then, while long point-to-point messages are pending. No check synchronises, so
 * ranks run as far ahead as the component lets them. Each rank prints "calls N".
 *
 * usage: mixed CALLS SEED
 */

#include "mpi/case/case.h"
#include "mpi/expect.h"

#include <sched.h>

#define COMMUNICATORS 5
#define LONGEST_BLOCK 70000
#define LETTER_WORDS 20000
#define CALLS_PER_LETTER 500
#define CALLS_PER_REPLACEMENT 5000
#define UNWRITTEN 0xdeadbeefU

typedef struct call_t {
    uint32_t key;
    bine_collective_t collective;
    MPI_Comm comm;
    int root;
    int count;
} call_t;

/* The others with edges run the same programs as alltoallv and neighbor_allgather. */
static const bine_collective_t collectives[] = {
    BINE_ALLGATHER,
    BINE_ALLGATHERV,
    BINE_ALLREDUCE,
    BINE_ALLTOALL,
    BINE_ALLTOALLV,
    BINE_BARRIER,
    BINE_BCAST,
    BINE_EXSCAN,
    BINE_GATHER,
    BINE_GATHERV,
    BINE_NEIGHBOR_ALLGATHER,
    BINE_REDUCE,
    BINE_REDUCE_SCATTER,
    BINE_REDUCE_SCATTER_BLOCK,
    BINE_SCAN,
    BINE_SCATTER,
    BINE_SCATTERV,
};

static unsigned *input;
static unsigned *output;
static int *counts;
static int *displacements;
static int *own_counts; /* all what this rank gets from each */
static int *own_displacements;

static int draw(uint32_t key, uint32_t question, int limit)
{
    return (int) (case_hash(key, question) % (uint32_t) limit);
}

/* Linear in rank + 1, so that a sum is the word of one more rank. */
static unsigned word(uint32_t key, int rank, int index)
{
    return (key + (unsigned) index) * (unsigned) (rank + 1);
}

static void expect_words(const unsigned *words, int count, uint32_t key, int rank, int first)
{
    for (int i = 0; i < count; ++i) {
        EXPECT(word(key, rank, first + i) == words[i]);
    }
}

/* Mostly short, since those calls race the most; some fill several cells, or take a single copy. */
static int draw_count(uint32_t key)
{
    int kind = draw(key, 4, 1000);
    return 1 + draw(key, 5, kind < 600 ? 16 : kind < 960 ? 300 : kind < 999 ? 5000 : LONGEST_BLOCK);
}

static void make_call(const call_t *c)
{
    MPI_Datatype type = MPI_UNSIGNED;
    int n = c->count;
    switch (c->collective) {
    case BINE_ALLGATHER:
        MPI_Allgather(input, n, type, output, n, type, c->comm);
        break;
    case BINE_ALLGATHERV:
        MPI_Allgatherv(input, counts[rank_in(c->comm)], type, output, counts, displacements, type,
                       c->comm);
        break;
    case BINE_ALLREDUCE:
        MPI_Allreduce(input, output, n, type, MPI_SUM, c->comm);
        break;
    case BINE_ALLTOALL:
        MPI_Alltoall(input, n, type, output, n, type, c->comm);
        break;
    case BINE_ALLTOALLV:
        MPI_Alltoallv(input, counts, displacements, type, output, own_counts, own_displacements,
                      type, c->comm);
        break;
    case BINE_GATHERV:
        MPI_Gatherv(input, own_counts[0], type, output, counts, displacements, type, c->root,
                    c->comm);
        break;
    case BINE_SCATTERV:
        MPI_Scatterv(input, counts, displacements, type, output, own_counts[0], type, c->root,
                     c->comm);
        break;
    case BINE_SCAN:
        MPI_Scan(input, output, n, type, MPI_SUM, c->comm);
        break;
    case BINE_EXSCAN:
        MPI_Exscan(input, output, n, type, MPI_SUM, c->comm);
        break;
    case BINE_NEIGHBOR_ALLGATHER:
        MPI_Neighbor_allgather(input, n, type, output, n, type, c->comm);
        break;
    case BINE_BCAST:
        MPI_Bcast(c->root == rank_in(c->comm) ? input : output, n, type, c->root, c->comm);
        break;
    case BINE_GATHER:
        MPI_Gather(input, n, type, output, n, type, c->root, c->comm);
        break;
    case BINE_REDUCE:
        MPI_Reduce(input, output, n, type, MPI_SUM, c->root, c->comm);
        break;
    case BINE_REDUCE_SCATTER:
        MPI_Reduce_scatter(input, output, counts, type, MPI_SUM, c->comm);
        break;
    case BINE_REDUCE_SCATTER_BLOCK:
        MPI_Reduce_scatter_block(input, output, n, type, MPI_SUM, c->comm);
        break;
    case BINE_SCATTER:
        MPI_Scatter(input, n, type, output, n, type, c->root, c->comm);
        break;
    default:
        MPI_Barrier(c->comm);
        break;
    }
}

static void check_call(const call_t *c)
{
    int rank = rank_in(c->comm);
    int size = size_of(c->comm);
    int sum = triangle(size) - 1;
    bool has_root = bine_collective_has_root(c->collective);
    bool is_root = rank == c->root;
    switch (c->collective) {
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
    case BINE_ALLTOALL:
    case BINE_GATHER:
    case BINE_GATHERV:
        for (int from = 0; from < size && (is_root || !has_root); ++from) {
            expect_words(output + displacements[from], counts[from], c->key, from,
                         BINE_ALLTOALL == c->collective ? displacements[rank] : 0);
        }
        break;
    case BINE_ALLTOALLV:
        for (int from = 0; from < size; ++from) {
            expect_words(output + own_displacements[from], counts[rank], c->key, from,
                         displacements[rank]);
        }
        break;
    case BINE_NEIGHBOR_ALLGATHER:
        expect_words(output, c->count, c->key, (rank + size - 1) % size, 0);
        expect_words(output + c->count, c->count, c->key, (rank + 1) % size, 0);
        break;
    case BINE_SCAN:
        expect_words(output, c->count, c->key, triangle(rank + 1) - 1, 0);
        break;
    case BINE_EXSCAN:
        expect_words(output, 0 == rank ? 0 : c->count, c->key, triangle(rank) - 1, 0);
        break;
    case BINE_ALLREDUCE:
    case BINE_REDUCE:
        expect_words(output, is_root || BINE_REDUCE != c->collective ? c->count : 0, c->key, sum,
                     0);
        break;
    case BINE_BCAST:
        expect_words(is_root ? input : output, c->count, c->key, c->root, 0);
        break;
    case BINE_REDUCE_SCATTER:
    case BINE_REDUCE_SCATTER_BLOCK:
    case BINE_SCATTER:
    case BINE_SCATTERV:
        expect_words(output, counts[rank], c->key, has_root ? c->root : sum, displacements[rank]);
        break;
    default:
        break;
    }
}

static void run_call(uint32_t key, MPI_Comm comm)
{
    int rank = rank_in(comm);
    int size = size_of(comm);
    call_t c = {key, collectives[draw(key, 2, LENGTH(collectives))], comm, draw(key, 3, size),
                draw_count(key)};
    for (int i = 0; i < size; ++i) {
        bool is_uneven = bine_collective_has_offsets(c.collective);
        counts[i] = is_uneven ? draw(key + (uint32_t) i, 6, 3) * c.count / 2 : c.count;
        displacements[i + 1] = displacements[i] + counts[i];
    }
    for (int i = 0; i < size; ++i) {
        own_counts[i] = counts[rank];
        own_displacements[i] = i * counts[rank];
    }
    for (int i = 0; i < c.count * size; ++i) {
        input[i] = word(key, rank, i);
        output[i] = UNWRITTEN;
    }
    make_call(&c);
    check_call(&c);
}

static void dawdle(uint32_t key)
{
    int kind = draw(key, 7, 100);
    if (0 == kind) {
        sched_yield();
    }
    for (volatile int spins = kind < 10 ? draw(key, 8, 3000) : 0; spins > 0; spins = spins - 1) {
    }
}

/* The world twice, its two halves with one context id, and all ranks but the first or the last.
 * Each is a ring. */
static MPI_Comm create_communicator(int index)
{
    int rank = rank_in(MPI_COMM_WORLD);
    int colours[COMMUNICATORS] = {0, 0, rank % 2, 0 == rank ? MPI_UNDEFINED : 0,
                                  size_of(MPI_COMM_WORLD) - 1 == rank ? MPI_UNDEFINED : 0};
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, colours[index], 1 == index ? -rank : rank, &comm);
    MPI_Comm ring = MPI_COMM_NULL;
    if (MPI_COMM_NULL != comm) {
        MPI_Cart_create(comm, 1, (int[]){size_of(comm)}, (int[]){true}, false, &ring);
        MPI_Comm_free(&comm);
    }
    return ring;
}

static void free_communicator(MPI_Comm *comm)
{
    if (MPI_COMM_NULL != *comm) {
        MPI_Comm_free(comm);
    }
}

/*
 * Letters go round a ring, on a communicator that also has collectives. Odd ranks take no part in
 * those until theirs is in, so its sender must make progress while it waits for them.
 */
static int run_with_letters(const MPI_Comm *comms, uint32_t key)
{
    static unsigned letter[LETTER_WORDS];
    static unsigned received[LETTER_WORDS];
    int rank = rank_in(comms[0]);
    int size = size_of(comms[0]);
    for (int i = 0; i < LETTER_WORDS; ++i) {
        letter[i] = word(key, rank, i);
    }
    MPI_Request requests[2];
    MPI_Irecv(received, LETTER_WORDS, MPI_UNSIGNED, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[0],
              &requests[0]);
    MPI_Isend(letter, LETTER_WORDS, MPI_UNSIGNED, (rank + 1) % size, 0, comms[0], &requests[1]);
    if (1 == rank % 2) {
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }

    int calls = 0;
    for (uint32_t i = 0; i < CALLS_PER_LETTER; ++i) {
        uint32_t call_key = case_hash(key, i);
        MPI_Comm comm = comms[draw(call_key, 1, COMMUNICATORS)];
        if (MPI_COMM_NULL != comm) {
            dawdle(call_key + (uint32_t) rank);
            run_call(call_key, comm);
            ++calls;
        }
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    expect_words(received, LETTER_WORDS, key, (rank + size - 1) % size, 0);
    return calls;
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(3 == argc);
    size_t size = (size_t) size_of(MPI_COMM_WORLD);
    input = allocate(size * LONGEST_BLOCK, sizeof(unsigned));
    output = allocate(size * LONGEST_BLOCK, sizeof(unsigned));
    counts = allocate(size, sizeof(int));
    displacements = allocate(size + 1, sizeof(int));
    own_counts = allocate(size, sizeof(int));
    own_displacements = allocate(size, sizeof(int));
    MPI_Comm comms[COMMUNICATORS];
    for (int i = 0; i < COMMUNICATORS; ++i) {
        comms[i] = create_communicator(i);
    }

    int calls = 0;
    for (int done = 0; done < number_from(argv[1]); done += CALLS_PER_LETTER) {
        uint32_t key = case_hash((uint32_t) number_from(argv[2]), (uint32_t) done);
        if (0 == done % CALLS_PER_REPLACEMENT) {
            int index = draw(key, 0, COMMUNICATORS);
            free_communicator(&comms[index]);
            comms[index] = create_communicator(index);
        }
        calls += run_with_letters(comms, key);
    }
    printf("calls %d\n", calls);

    for (int i = 0; i < COMMUNICATORS; ++i) {
        free_communicator(&comms[i]);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
