/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* One collective at one size: its buffers, its inputs and the check of its result. */

#ifndef BINE_BENCH_WORKLOAD_H
#define BINE_BENCH_WORKLOAD_H

#include "core/plan/call.h"
#include "tools/bench/function.h"
#include "tools/bench/values.h"

#include <mpi.h>

/* Keeps every count and displacement within an int. */
#define BENCH_MAX_BYTES ((size_t) 4 << 30)

typedef struct bench_workload_t {
    bench_function_t function;
    bench_variant_t variant;
    bine_call_t call; /* as the component sees it, but for the root, and at the full count */
    size_t bytes;
    bine_neighbors_t neighbors; /* which the call points to */
    int neighbor_ranks[4];
    int blocks;
    bool is_idle;   /* this rank is in no team */
    int full_count; /* elements in a block, or in the vector if there are no blocks */
    int least_count;
    int count; /* of the next call */
    MPI_Datatype type;
    MPI_Op op;
    char *send;
    char *receive;
    size_t receive_bytes;
    int *counts;
    int *displacements;
    int *byte_displacements; /* like the types, for alltoallw */
    MPI_Aint *wide_displacements;
    MPI_Datatype *types;
    MPI_Request *requests; /* by communicator, then by root */
    size_t request_count;
    bench_values_t values;
    int first_root; /* since the inputs were written */
} bench_workload_t;

/* The number of blocks in a call's size: one for each rank or neighbour, or just one. */
int bench_workload_blocks(bine_collective_t collective, int ranks);

/* The size that is really run: whole elements, equal blocks, and at least one element in each. */
size_t bench_workload_bytes(bine_collective_t collective, const bench_variant_t *variant,
                            size_t wanted_bytes);

/* Why the function cannot be run in this way, or NULL. */
const char *bench_workload_obstacle(bench_function_t function, const bench_variant_t *variant,
                                    size_t bytes);

/* Collective. Complains and returns false if some rank lacks the memory. */
bool bench_workload_create(bench_workload_t *workload, bench_function_t function,
                           const bench_variant_t *variant, size_t bytes);
void bench_workload_destroy(bench_workload_t *workload);

void bench_workload_set_count(bench_workload_t *workload, int count);

/* Whether this rank passes MPI_IN_PLACE. */
static inline bool bench_workload_is_in_place(const bench_workload_t *workload, int root)
{
    return workload->variant.in_place
           && (workload->call.rank == root || !bine_collective_has_root(workload->call.collective));
}

/* Before a batch: inputs that no earlier batch had, and outputs that are wrong. */
void bench_workload_reset(bench_workload_t *workload, int first_root);

/* Before a call: new inputs, on the ranks whose input it reads. */
void bench_workload_rewrite(bench_workload_t *workload, int root);

/* Whether this rank holds the right result. Reads all of it. */
bool bench_workload_is_right(const bench_workload_t *workload, int last_root, bool was_a_root);

#endif
