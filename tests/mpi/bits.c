/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Repeats each reduction of inexact doubles on a new communicator, until well after that has earned
 * its shared memory, and expects the bits of the first call every time. Each rank prints
 * "digest RANKS COLLECTIVE RANK HASH" of its results.
 *
 * usage: bits RANKS...
 */

#include "mpi/case/case.h"
#include "mpi/expect.h"

#include <string.h>

#define REPEATS 19

static const bine_collective_t reductions[] = {BINE_ALLREDUCE, BINE_REDUCE, BINE_REDUCE_SCATTER,
                                               BINE_REDUCE_SCATTER_BLOCK};

/* Of the whole vector. The method changes after 256. */
static const int lengths[] = {20, 256, 257, 7001};

/* Magnitudes differ so much that nearly every addition rounds. */
static double inexact(int rank, int index)
{
    uint32_t hash = case_hash((uint32_t) rank, (uint32_t) index);
    return ((double) hash - 2e9) / 3 * (double) (1U << hash % 23);
}

static void reduce(bine_collective_t collective, const double *input, double *output, int length,
                   MPI_Comm comm)
{
    int size = size_of(comm);
    if (BINE_ALLREDUCE == collective) {
        MPI_Allreduce(input, output, length, MPI_DOUBLE, MPI_SUM, comm);
    } else if (BINE_REDUCE == collective) {
        MPI_Reduce(input, output, length, MPI_DOUBLE, MPI_SUM, size - 2, comm);
    } else if (BINE_REDUCE_SCATTER_BLOCK == collective) {
        MPI_Reduce_scatter_block(input, output, length / size, MPI_DOUBLE, MPI_SUM, comm);
    } else {
        int *counts = allocate((size_t) size, sizeof(int));
        for (int rank = 0; rank < size; ++rank) {
            counts[rank] = rank % 3 * (length / size);
        }
        MPI_Reduce_scatter(input, output, counts, MPI_DOUBLE, MPI_SUM, comm);
        free(counts);
    }
}

static uint32_t digest_of(bine_collective_t collective, int length, MPI_Comm parent)
{
    size_t bytes = (size_t) length * sizeof(double);
    double *input = allocate(bytes, 1);
    uint32_t *first = allocate(bytes, 1);
    double *output = allocate(bytes, 1);
    for (int i = 0; i < length; ++i) {
        input[i] = inexact(rank_in(parent), i);
    }

    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(parent, &comm);
    for (int call = 0; call < REPEATS; ++call) {
        memset(output, 0, bytes);
        reduce(collective, input, output, length, comm);
        if (0 == call) {
            memcpy(first, output, bytes);
        } else if (0 != memcmp(first, (const void *) output, bytes)) {
            fprintf(stderr, "%s of %d doubles on %d ranks: other bits in call %d\n",
                    bine_collective_name(collective), length, size_of(comm), call);
            _Exit(EXIT_FAILURE);
        }
    }
    MPI_Comm_free(&comm);

    uint32_t digest = 0;
    for (size_t i = 0; i < bytes / sizeof(uint32_t); ++i) {
        digest = case_hash(digest, first[i]);
    }
    free(input);
    free(first);
    free(output);
    return digest;
}

static void print_digests(MPI_Comm comm)
{
    for (int i = 0; i < LENGTH(reductions); ++i) {
        uint32_t digest = 0;
        for (int j = 0; j < LENGTH(lengths); ++j) {
            digest = case_hash(digest, digest_of(reductions[i], lengths[j], comm));
        }
        printf("digest %d %s %d %u\n", size_of(comm), bine_collective_name(reductions[i]),
               rank_in(comm), digest);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    for (int i = 1; i < argc; ++i) {
        bool is_member = rank_in(MPI_COMM_WORLD) < number_from(argv[i]);
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, is_member ? 0 : MPI_UNDEFINED, 0, &comm);
        if (is_member) {
            print_digests(comm);
            MPI_Comm_free(&comm);
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
