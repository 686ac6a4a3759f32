/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/workload.h"

#include "core/plan/arithmetic.h"
#include "tools/bench/datatype.h"
#include "tools/bench/job.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define PAGE_BYTES 4096

/* What a rank's result consists of. In a neighbourhood, "all" are its neighbours. */
typedef enum result_t {
    UNKNOWN,
    NOTHING,
    ROOTS_VECTOR,
    ROOTS_BLOCK,     /* this rank's block of the root's input */
    ALL_INPUTS,      /* which are one block each */
    ALL_OWN_BLOCKS,  /* this rank's block of every input */
    REDUCTION,       /* of whole vectors; in a scan, of those up to this rank's */
    REDUCTION_BLOCK, /* this rank's block of that */
} result_t;

static const result_t results[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = ALL_INPUTS,
    [BINE_ALLGATHERV] = ALL_INPUTS,
    [BINE_ALLREDUCE] = REDUCTION,
    [BINE_ALLTOALL] = ALL_OWN_BLOCKS,
    [BINE_ALLTOALLV] = ALL_OWN_BLOCKS,
    [BINE_ALLTOALLW] = ALL_OWN_BLOCKS,
    [BINE_BARRIER] = NOTHING,
    [BINE_BCAST] = ROOTS_VECTOR,
    [BINE_EXSCAN] = REDUCTION,
    [BINE_GATHER] = ALL_INPUTS,
    [BINE_GATHERV] = ALL_INPUTS,
    [BINE_NEIGHBOR_ALLGATHER] = ALL_INPUTS,
    [BINE_NEIGHBOR_ALLGATHERV] = ALL_INPUTS,
    [BINE_NEIGHBOR_ALLTOALL] = ALL_OWN_BLOCKS,
    [BINE_NEIGHBOR_ALLTOALLV] = ALL_OWN_BLOCKS,
    [BINE_NEIGHBOR_ALLTOALLW] = ALL_OWN_BLOCKS,
    [BINE_REDUCE] = REDUCTION,
    [BINE_REDUCE_SCATTER] = REDUCTION_BLOCK,
    [BINE_REDUCE_SCATTER_BLOCK] = REDUCTION_BLOCK,
    [BINE_SCAN] = REDUCTION,
    [BINE_SCATTER] = ROOTS_BLOCK,
    [BINE_SCATTERV] = ROOTS_BLOCK,
};

static result_t result_of(const bench_workload_t *workload)
{
    return results[workload->call.collective];
}

int bench_workload_blocks(bine_collective_t collective, int ranks)
{
    int neighbors[2];
    return bine_collective_has_neighbors(collective) ? bench_neighbors_of(0, ranks, neighbors)
           : bine_collective_has_blocks(collective)  ? ranks
                                                     : 1;
}

static size_t input_blocks(const bench_workload_t *workload)
{
    return ALL_INPUTS == result_of(workload) ? 1 : (size_t) workload->blocks;
}

/* The blocks in a root's receive buffer. In place, the input must fit there too. */
static size_t output_blocks(const bench_workload_t *workload)
{
    result_t result = result_of(workload);
    return ROOTS_BLOCK == result || (REDUCTION_BLOCK == result && !workload->variant.in_place)
               ? 1
               : (size_t) workload->blocks;
}

static size_t block_extent(const bench_workload_t *workload)
{
    return (size_t) workload->count * bench_layouts[workload->variant.datatype].extent;
}

size_t bench_workload_bytes(bine_collective_t collective, const bench_variant_t *variant,
                            size_t wanted_bytes)
{
    size_t grain = (size_t) bench_workload_blocks(collective, bench_team_size(variant->teams))
                   * bench_layouts[variant->datatype].size;
    return BINE_BARRIER == collective ? 0 : bine_max_size(wanted_bytes / grain, 1) * grain;
}

const char *bench_workload_obstacle(bench_function_t function, const bench_variant_t *variant,
                                    size_t bytes)
{
    if (UNKNOWN == results[function.collective]) {
        return "bine-bench cannot call this collective";
    }
    const bench_layout_t *layout = &bench_layouts[variant->datatype];
    if (BINE_ALLTOALLW == function.collective && bytes / layout->size * layout->extent > INT_MAX) {
        return "the displacements of an alltoallw end at 2 GiB";
    }
    return BINE_PERSISTENT == function.form && 0 != variant->count_spread
               ? "a persistent request cannot change its count"
               : NULL;
}

static void describe_call(bench_workload_t *workload, size_t bytes)
{
    const bench_variant_t *variant = &workload->variant;
    bine_collective_t collective = workload->function.collective;
    size_t element_bytes = bench_layouts[variant->datatype].size;
    bine_call_t *call = &workload->call;
    *call = (bine_call_t){.collective = collective,
                          .size = bench_team_size(variant->teams),
                          .count = 1,
                          .commutative = BENCH_NONCOMMUTATIVE != variant->op};
    workload->is_idle = bench_team_of(variant->teams, &call->rank) < 0;
    int degree = bench_neighbors_of(call->rank, call->size, workload->neighbor_ranks);
    bench_neighbors_of(call->rank, call->size, workload->neighbor_ranks + degree);
    workload->neighbors =
        (bine_neighbors_t){.targets = degree, .sources = degree, .ranks = workload->neighbor_ranks};
    call->neighbors = variant->teams.is_ring ? &workload->neighbors : NULL;
    workload->blocks = bench_workload_blocks(collective, call->size);
    size_t block_bytes = bytes / (size_t) workload->blocks;
    if (BINE_BARRIER != collective) {
        call->unit_bytes = bine_collective_reduces(collective) ? element_bytes : 1;
        call->count = block_bytes / call->unit_bytes;
    }
    workload->full_count = (int) (block_bytes / element_bytes);
    workload->least_count =
        workload->full_count - (int) (workload->full_count * variant->count_spread);
}

/* On a page boundary, so that the figures do not depend on what malloc() handed out before. */
static char *allocate_pages(size_t bytes)
{
    return aligned_alloc(PAGE_BYTES, (bytes / PAGE_BYTES + 1) * PAGE_BYTES);
}

bool bench_workload_create(bench_workload_t *workload, bench_function_t function,
                           const bench_variant_t *variant, size_t bytes)
{
    *workload = (bench_workload_t){.function = function,
                                   .variant = bench_variant_for(*variant, function.collective),
                                   .bytes = bytes,
                                   .type = bench_datatype_handle(variant->datatype),
                                   .op = bench_op_handle(variant->op)};
    describe_call(workload, bytes);
    int ranks = workload->call.size;
    int reduced_ranks = bine_collective_is_prefix(function.collective)
                            ? workload->call.rank + (BINE_SCAN == function.collective)
                            : ranks;
    workload->values = bench_values_create(&workload->variant, ranks, reduced_ranks);
    workload->counts = bench_resize(NULL, (size_t) ranks, sizeof(int));
    workload->displacements = bench_resize(NULL, (size_t) ranks, sizeof(int));
    workload->byte_displacements = bench_resize(NULL, (size_t) ranks, sizeof(int));
    workload->wide_displacements = bench_resize(NULL, (size_t) ranks, sizeof(MPI_Aint));
    workload->types = bench_resize(NULL, (size_t) ranks, sizeof(MPI_Datatype));
    for (int block = 0; block < ranks; ++block) {
        workload->types[block] = workload->type;
    }
    bench_workload_set_count(workload, workload->full_count);

    workload->request_count = (size_t) bench_variant_communicators(variant) * (size_t) ranks;
    workload->requests = bench_resize(NULL, workload->request_count, sizeof(MPI_Request));
    for (size_t i = 0; i < workload->request_count; ++i) {
        workload->requests[i] = MPI_REQUEST_NULL;
    }
    workload->receive_bytes = output_blocks(workload) * block_extent(workload);
    workload->send = allocate_pages(
        ROOTS_VECTOR == result_of(workload) ? 0 : input_blocks(workload) * block_extent(workload));
    workload->receive = allocate_pages(workload->receive_bytes);
    if (bench_any(NULL == workload->send || NULL == workload->receive)) {
        bench_workload_destroy(workload);
        return bench_complain("not enough memory for %s of %zu bytes",
                              bench_function_name(function), bytes);
    }
    return true;
}

void bench_workload_destroy(bench_workload_t *workload)
{
    free(workload->send);
    free(workload->receive);
    free(workload->counts);
    free(workload->displacements);
    free(workload->byte_displacements);
    free(workload->wide_displacements);
    free(workload->types);
    free(workload->requests);
}

void bench_workload_set_count(bench_workload_t *workload, int count)
{
    workload->count = count;
    if (bine_collective_has_offsets(workload->call.collective)) {
        for (int block = 0; block < workload->blocks; ++block) {
            workload->counts[block] = count;
            workload->displacements[block] = block * count;
            workload->wide_displacements[block] =
                (MPI_Aint) ((size_t) block * block_extent(workload));
            workload->byte_displacements[block] = (int) workload->wide_displacements[block];
        }
    }
}

static void write_input(const bench_workload_t *workload, char *elements)
{
    bench_series_write(bench_values_input(&workload->values, workload->call.rank, 0),
                       workload->variant.datatype, elements,
                       input_blocks(workload) * (size_t) workload->count);
}

void bench_workload_rewrite(bench_workload_t *workload, int root)
{
    result_t result = result_of(workload);
    size_t rank = (size_t) workload->call.rank;
    ++workload->values.salt;
    workload->first_root = root;
    if (ROOTS_VECTOR == result || ROOTS_BLOCK == result) {
        if (workload->call.rank == root) {
            write_input(workload, ROOTS_VECTOR == result ? workload->receive : workload->send);
        }
    } else if (bench_workload_is_in_place(workload, root)) {
        write_input(workload,
                    workload->receive + (ALL_INPUTS == result ? rank * block_extent(workload) : 0));
    } else {
        write_input(workload, workload->send);
    }
}

void bench_workload_reset(bench_workload_t *workload, int first_root)
{
    memset(workload->receive, 0, workload->receive_bytes);
    bench_workload_rewrite(workload, first_root);
    /* Later calls have other roots, and then this rank sends from here. */
    bool is_root = workload->call.rank == first_root;
    if (ROOTS_BLOCK == result_of(workload)
            ? !is_root
            : workload->variant.in_place && bine_collective_has_root(workload->call.collective)) {
        write_input(workload, workload->send);
    }
}

static bool block_holds(const bench_workload_t *workload, const char *buffer, int block,
                        bench_series_t series)
{
    return bench_series_is_in(series, workload->variant.datatype,
                              buffer + (size_t) block * block_extent(workload),
                              (size_t) workload->count);
}

static bool has_block_of_every_source(const bench_workload_t *workload, bool is_personal)
{
    bool is_ring = workload->variant.teams.is_ring;
    for (int block = 0; block < workload->blocks; ++block) {
        int source = is_ring ? workload->neighbor_ranks[block] : block;
        /* This rank is the second neighbour of its first neighbour, and the other way round. */
        int position = is_ring ? workload->blocks - 1 - block : workload->call.rank;
        size_t element = is_personal ? (size_t) position * (size_t) workload->count : 0;
        if (!block_holds(workload, workload->receive, block,
                         bench_values_input(&workload->values, source, element))) {
            return false;
        }
    }
    return true;
}

bool bench_workload_is_right(const bench_workload_t *workload, int last_root, bool was_a_root)
{
    const bench_values_t *values = &workload->values;
    const char *receive = workload->receive;
    int rank = workload->call.rank;
    size_t own_block = (size_t) rank * (size_t) workload->count;
    bool has_result = was_a_root || !bine_collective_has_root(workload->call.collective);

    switch (result_of(workload)) {
    case ROOTS_VECTOR:
        /* Each later root passes on what it received. */
        return block_holds(workload, receive, 0,
                           bench_values_input(values, workload->first_root, 0));
    case ROOTS_BLOCK: {
        bool stays = bench_workload_is_in_place(workload, last_root);
        return block_holds(workload, stays ? workload->send : receive, stays ? rank : 0,
                           bench_values_input(values, last_root, own_block));
    }
    case ALL_INPUTS:
        return !has_result || has_block_of_every_source(workload, false);
    case ALL_OWN_BLOCKS:
        return has_block_of_every_source(workload, true);
    case REDUCTION:
        return !has_result || 0 == values->reduced_ranks
               || block_holds(workload, receive, 0, bench_values_reduced(values, 0));
    case REDUCTION_BLOCK:
        return block_holds(workload, receive, 0, bench_values_reduced(values, own_block));
    default:
        return true;
    }
}
