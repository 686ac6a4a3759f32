/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Element i of rank r's input is pattern(i) * weight(r), modulo 2^32. Sums are then exact in any
 * order, and can be checked in one pass.
 */

#include "tools/bench/workload.h"

#include "plan/arithmetic.h"
#include "tools/bench/job.h"

#include <stdlib.h>
#include <string.h>

#define ELEMENT MPI_UINT32_T
#define PAGE_BYTES 4096

static uint32_t pattern(const bench_workload_t *workload, size_t index)
{
    return ((uint32_t) index + workload->salt) * 0x9e3779b1U;
}

/* Odd, so that no product is lost, and not linear, so that two mistakes do not cancel. */
static uint32_t weight(int rank)
{
    uint32_t mixed = ((uint32_t) rank + 1) * 0x85ebca6bU;
    return (mixed ^ mixed >> 15) * 0xc2b2ae35U | 1;
}

static uint32_t total_weight(int ranks)
{
    uint32_t total = 0;
    for (int rank = 0; rank < ranks; ++rank) {
        total += weight(rank);
    }
    return total;
}

static size_t block_count(bine_collective_t collective)
{
    return bine_collective_has_blocks(collective) ? (size_t) bench_ranks() : 1;
}

static size_t send_length(const bench_workload_t *workload)
{
    bine_call_t at_root = workload->call;
    at_root.root = at_root.rank;
    return bine_call_input(&at_root).length * at_root.unit_bytes / sizeof(uint32_t);
}

static size_t receive_length(const bench_workload_t *workload)
{
    bine_call_t at_root = workload->call;
    at_root.root = at_root.rank;
    return bine_call_output(&at_root).length * at_root.unit_bytes / sizeof(uint32_t);
}

size_t bench_workload_bytes(bine_collective_t collective, size_t wanted_bytes)
{
    size_t grain = block_count(collective) * sizeof(uint32_t);
    return BINE_BARRIER == collective ? 0 : bine_max_size(wanted_bytes / grain, 1) * grain;
}

static bine_call_t describe_call(bine_collective_t collective, size_t block_bytes)
{
    bine_call_t call = {.collective = collective,
                        .rank = bench_rank(),
                        .size = bench_ranks(),
                        .count = 1,
                        .commutative = true};
    if (BINE_BARRIER != collective) {
        call.unit_bytes = bine_collective_reduces(collective) ? sizeof(uint32_t) : 1;
        call.count = block_bytes / call.unit_bytes;
    }
    return call;
}

/* On a page boundary, so that the figures do not depend on what malloc() handed out before. */
static uint32_t *allocate_elements(size_t length)
{
    return aligned_alloc(PAGE_BYTES, (length * sizeof(uint32_t) / PAGE_BYTES + 1) * PAGE_BYTES);
}

bool bench_workload_create(bench_workload_t *workload, bine_collective_t collective, size_t bytes)
{
    int ranks = bench_ranks();
    size_t block_bytes = bytes / block_count(collective);
    *workload = (bench_workload_t){.call = describe_call(collective, block_bytes),
                                   .count = (int) (block_bytes / sizeof(uint32_t))};
    workload->counts = bench_resize(NULL, (size_t) ranks, sizeof(int));
    workload->displacements = bench_resize(NULL, (size_t) ranks, sizeof(int));
    for (int block = 0; block < (int) block_count(collective); ++block) {
        workload->counts[block] = workload->count;
        workload->displacements[block] = block * workload->count;
    }
    workload->send = allocate_elements(BINE_BCAST == collective ? 0 : send_length(workload));
    workload->receive = allocate_elements(receive_length(workload));
    if (bench_any(NULL == workload->send || NULL == workload->receive)) {
        bench_workload_destroy(workload);
        return bench_complain("not enough memory for %s of %zu bytes",
                              bine_collective_name(collective), bytes);
    }
    return true;
}

void bench_workload_destroy(bench_workload_t *workload)
{
    free(workload->send);
    free(workload->receive);
    free(workload->counts);
    free(workload->displacements);
}

static void fill(const bench_workload_t *workload, uint32_t *elements, size_t length)
{
    uint32_t own_weight = weight(workload->call.rank);
    for (size_t i = 0; i < length; ++i) {
        elements[i] = pattern(workload, i) * own_weight;
    }
}

void bench_workload_reset(bench_workload_t *workload, int first_root)
{
    ++workload->salt;
    workload->first_root = first_root;
    memset(workload->receive, 0, receive_length(workload) * sizeof(uint32_t));
    if (BINE_BCAST != workload->call.collective) {
        fill(workload, workload->send, send_length(workload));
    } else if (workload->call.rank == first_root) {
        fill(workload, workload->receive, receive_length(workload));
    }
}

void bench_workload_call(const bench_workload_t *workload, MPI_Comm comm, int root)
{
    const uint32_t *send = workload->send;
    uint32_t *receive = workload->receive;
    const int *counts = workload->counts;
    const int *starts = workload->displacements;
    int count = workload->count;

    switch (workload->call.collective) {
    case BINE_ALLGATHER:
        MPI_Allgather(send, count, ELEMENT, receive, count, ELEMENT, comm);
        break;
    case BINE_ALLGATHERV:
        MPI_Allgatherv(send, count, ELEMENT, receive, counts, starts, ELEMENT, comm);
        break;
    case BINE_ALLREDUCE:
        MPI_Allreduce(send, receive, count, ELEMENT, MPI_SUM, comm);
        break;
    case BINE_ALLTOALL:
        MPI_Alltoall(send, count, ELEMENT, receive, count, ELEMENT, comm);
        break;
    case BINE_ALLTOALLV:
        MPI_Alltoallv(send, counts, starts, ELEMENT, receive, counts, starts, ELEMENT, comm);
        break;
    case BINE_BARRIER:
        MPI_Barrier(comm);
        break;
    case BINE_BCAST:
        MPI_Bcast(receive, count, ELEMENT, root, comm);
        break;
    case BINE_GATHER:
        MPI_Gather(send, count, ELEMENT, receive, count, ELEMENT, root, comm);
        break;
    case BINE_REDUCE:
        MPI_Reduce(send, receive, count, ELEMENT, MPI_SUM, root, comm);
        break;
    case BINE_REDUCE_SCATTER:
        MPI_Reduce_scatter(send, receive, counts, ELEMENT, MPI_SUM, comm);
        break;
    case BINE_REDUCE_SCATTER_BLOCK:
        MPI_Reduce_scatter_block(send, receive, count, ELEMENT, MPI_SUM, comm);
        break;
    case BINE_SCATTER:
        MPI_Scatter(send, count, ELEMENT, receive, count, ELEMENT, root, comm);
        break;
    case BINE_COLLECTIVE_COUNT:
        break;
    }
}

/* Whether the result's block `block` is the inputs' block `source_block` times `factor`. */
static bool block_is(const bench_workload_t *workload, int block, int source_block, uint32_t factor)
{
    size_t count = (size_t) workload->count;
    const uint32_t *result = workload->receive + (size_t) block * count;
    size_t source = (size_t) source_block * count;
    uint32_t difference = 0;
    for (size_t i = 0; i < count; ++i) {
        difference |= result[i] ^ pattern(workload, source + i) * factor;
    }
    return 0 == difference;
}

static bool has_block_of_every_rank(const bench_workload_t *workload, int source_block)
{
    for (int rank = 0; rank < workload->call.size; ++rank) {
        if (!block_is(workload, rank, source_block, weight(rank))) {
            return false;
        }
    }
    return true;
}

bool bench_workload_is_right(const bench_workload_t *workload, int last_root, bool was_a_root)
{
    int rank = workload->call.rank;
    int ranks = workload->call.size;

    switch (workload->call.collective) {
    case BINE_ALLGATHER:
    case BINE_ALLGATHERV:
        return has_block_of_every_rank(workload, 0);
    case BINE_GATHER:
        return !was_a_root || has_block_of_every_rank(workload, 0);
    case BINE_ALLTOALL:
    case BINE_ALLTOALLV:
        return has_block_of_every_rank(workload, rank);
    case BINE_ALLREDUCE:
        return block_is(workload, 0, 0, total_weight(ranks));
    case BINE_REDUCE:
        return !was_a_root || block_is(workload, 0, 0, total_weight(ranks));
    case BINE_REDUCE_SCATTER:
    case BINE_REDUCE_SCATTER_BLOCK:
        return block_is(workload, 0, rank, total_weight(ranks));
    case BINE_BCAST:
        /* Each later root passes on what it received. */
        return block_is(workload, 0, 0, weight(workload->first_root));
    case BINE_SCATTER:
        return block_is(workload, 0, rank, weight(last_root));
    default:
        return true;
    }
}
