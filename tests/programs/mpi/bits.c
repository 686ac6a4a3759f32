/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Repeats each reduction of inexact doubles on a new communicator, until after its first timed
 * trial, in the three forms in turn, and expects the bits of the first call every time. Each rank
 * prints "digest RANKS COLLECTIVE RANK HASH" of its results.
 *
 * usage: bits [--ties|--hold] RANKS...
 *   --ties  also NaNs and signed zeros, whose bits show the order of the operands, and in place too
 *   --hold  keep 60 other communicators in use
 */

#include "mpi/case/forms.h"
#include "mpi/plain.h"

#include <math.h>
#include <string.h>

/* Long enough for the first trial of two copies against a single copy. */
#define REPEATS 24

static const bine_collective_t reductions[] = {BINE_ALLREDUCE,      BINE_REDUCE,
                                               BINE_REDUCE_SCATTER, BINE_REDUCE_SCATTER_BLOCK,
                                               BINE_SCAN,           BINE_EXSCAN};

/* Of the whole vector. The method changes after 256. */
static const int lengths[] = {20, 256, 257, 7001};

/* A pair keeps all but the last whole. That has several pieces in each member's slice. */
static const int lengths_with_ties[] = {7, 203, 7003, 100003};

typedef struct variant_t {
    int length;
    MPI_Op op;
    bool in_place;
    bool has_ties;
} variant_t;

/* Magnitudes differ so much that nearly every addition rounds. */
static double inexact(int rank, int index)
{
    uint32_t hash = case_hash((uint32_t) rank, (uint32_t) index);
    return ((double) hash - 2e9) / 3 * (double) (1U << hash % 23);
}

static double tie(int rank, int index)
{
    const double values[] = {0.0, -0.0, NAN, -NAN, -1.0};
    return values[(case_hash((uint32_t) rank, (uint32_t) index) >> 8) % LENGTH(values)];
}

static void reduce(bine_collective_t collective, const double *input, double *output,
                   variant_t variant, form_t form, MPI_Comm comm)
{
    int size = size_of(comm);
    int length = variant.length;
    if (variant.in_place && (BINE_REDUCE != collective || rank_in(comm) == size - 2)) {
        memcpy(output, input, (size_t) length * sizeof(double));
        input = MPI_IN_PLACE;
    }
    int *counts = allocate((size_t) size, sizeof(int));
    for (int rank = 0; rank < size; ++rank) {
        counts[rank] = rank % 3 * (length / size);
    }
    MPI_Request request = MPI_REQUEST_NULL;
    if (BINE_ALLREDUCE == collective) {
        CALL_FORM(form, &request, Allreduce, Iallreduce, input, output, length, MPI_DOUBLE,
                  variant.op, comm);
    } else if (BINE_REDUCE == collective) {
        CALL_FORM(form, &request, Reduce, Ireduce, input, output, length, MPI_DOUBLE, variant.op,
                  size - 2, comm);
    } else if (BINE_SCAN == collective) {
        CALL_FORM(form, &request, Scan, Iscan, input, output, length, MPI_DOUBLE, variant.op, comm);
    } else if (BINE_EXSCAN == collective) {
        CALL_FORM(form, &request, Exscan, Iexscan, input, output, length, MPI_DOUBLE, variant.op,
                  comm);
    } else if (BINE_REDUCE_SCATTER_BLOCK == collective) {
        CALL_FORM(form, &request, Reduce_scatter_block, Ireduce_scatter_block, input, output,
                  length / size, MPI_DOUBLE, variant.op, comm);
    } else {
        CALL_FORM(form, &request, Reduce_scatter, Ireduce_scatter, input, output, counts,
                  MPI_DOUBLE, variant.op, comm);
    }
    if (FORM_PERSISTENT == form) {
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    if (FORM_PERSISTENT == form) {
        MPI_Request_free(&request);
    }
    free(counts);
}

static uint32_t digest_of(bine_collective_t collective, variant_t variant, MPI_Comm parent)
{
    int length = variant.length;
    size_t bytes = (size_t) length * sizeof(double);
    double *input = allocate(bytes, 1);
    uint32_t *first = allocate(bytes, 1);
    double *output = allocate(bytes, 1);
    for (int i = 0; i < length; ++i) {
        input[i] = (variant.has_ties ? tie : inexact)(rank_in(parent), i);
    }

    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(parent, &comm);
    for (int call = 0; call < REPEATS; ++call) {
        memset(output, 0, bytes);
        reduce(collective, input, output, variant, (form_t) (call % FORM_COUNT), comm);
        /* In place, what follows a scattered result is undefined. */
        int share = length / size_of(comm);
        int kept = BINE_REDUCE_SCATTER == collective ? rank_in(comm) % 3 * share : share;
        if (bine_collective_has_blocks(collective)) {
            memset(output + kept, 0, bytes - (size_t) kept * sizeof(double));
        }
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

static void print_digests(bool with_ties, MPI_Comm comm)
{
    for (int i = 0; i < LENGTH(reductions); ++i) {
        uint32_t digest = 0;
        for (int j = 0; j < LENGTH(lengths); ++j) {
            digest =
                case_hash(digest, digest_of(reductions[i],
                                            (variant_t){lengths[j], MPI_SUM, false, false}, comm));
        }
        for (int j = 0; j < LENGTH(lengths_with_ties) && with_ties; ++j) {
            int length = lengths_with_ties[j];
            const variant_t variants[] = {{length, MPI_MAX, false, true},
                                          {length, MPI_MIN, true, true},
                                          {length, MPI_SUM, false, true},
                                          {length, MPI_SUM, true, false}};
            for (int k = 0; k < LENGTH(variants); ++k) {
                digest = case_hash(digest, digest_of(reductions[i], variants[k], comm));
            }
        }
        printf("digest %d %s %d %u\n", size_of(comm), bine_collective_name(reductions[i]),
               rank_in(comm), digest);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    bool with_ties = argc > 1 && 0 == strcmp(argv[1], "--ties");
    bool holds = argc > 1 && 0 == strcmp(argv[1], "--hold");
    for (int i = 0; i < 60 && holds; ++i) {
        plain_duplicate(20);
    }
    for (int i = 1 + (with_ties || holds); i < argc; ++i) {
        bool is_member = rank_in(MPI_COMM_WORLD) < number_from(argv[i]);
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, is_member ? 0 : MPI_UNDEFINED, 0, &comm);
        if (is_member) {
            print_digests(with_ties, comm);
            MPI_Comm_free(&comm);
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
