/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/model.h"

#include "mpi/expect.h"

#include <string.h>

/* Names a block of some rank's input. */
typedef struct source_t {
    int rank;
    int block;
} source_t;

static bool only_root_gives(const case_t *c)
{
    return BINE_BCAST == c->collective || BINE_SCATTER == c->collective
           || BINE_SCATTERV == c->collective;
}

static bool only_root_takes(const case_t *c)
{
    return BINE_GATHER == c->collective || BINE_GATHERV == c->collective
           || BINE_REDUCE == c->collective;
}

static size_t bytes_of(const case_t *c, source_t source)
{
    return (size_t) case_block_count(c, source.rank, source.block) * type_size(c->type);
}

static void generate(const case_t *c, source_t source, uint8_t *data)
{
    size_t bytes = bytes_of(c, source);
    uint64_t state = case_hash(case_hash(c->seed, (uint32_t) source.rank), (uint32_t) source.block);
    state += (uint64_t) c->start << 32U;
    state *= 0xd1342543de82ef95U;
    for (size_t at = 0; at < bytes; at += sizeof(state)) {
        state += 0x9e3779b97f4a7c15U;
        uint64_t word = state ^ (state >> 31U);
        if (bytes - at >= sizeof(word)) {
            memcpy(data + at, &word, sizeof(word));
        } else {
            memcpy(data + at, &word, bytes - at);
        }
    }

    const operation_t *operation = &operations[c->op];
    if (bine_collective_reduces(c->collective) && NULL != operation->prepare) {
        for (size_t at = 0; at < bytes; at += type_size(c->type)) {
            operation->prepare(data + at, source.rank);
        }
    }
}

/* Joins `blocks` input blocks: the first, and those that follow it by `step`. */
static content_t join(const case_t *c, int blocks, source_t first, source_t step)
{
    content_t content = {blocks, allocate((size_t) blocks, sizeof(size_t)), 0, NULL};
    for (int i = 0; i < blocks; ++i) {
        source_t source = {first.rank + i * step.rank, first.block + i * step.block};
        content.block_bytes[i] = bytes_of(c, source);
        content.bytes += content.block_bytes[i];
    }
    content.data = allocate(content.bytes, 1);
    size_t at = 0;
    for (int i = 0; i < blocks; ++i) {
        source_t source = {first.rank + i * step.rank, first.block + i * step.block};
        generate(c, source, content.data + at);
        at += content.block_bytes[i];
    }
    return content;
}

static const source_t next_rank = {1, 0};
static const source_t next_block = {0, 1};

static content_t reduce(const case_t *c, int block, int last_rank)
{
    source_t source = {last_rank, block};
    content_t result = join(c, 1, source, next_rank);
    uint8_t *left = allocate(result.bytes, 1);
    while (--source.rank >= 0) {
        generate(c, source, left);
        operations[c->op].combine(left, result.data, result.bytes);
    }
    free(left);
    return result;
}

/* A block from MPI_PROC_NULL has room for data, and keeps the guard value. */
static content_t from_neighbours(const case_t *c, int rank)
{
    neighbours_t own = graph_neighbours(c->graph, c->comm, rank);
    content_t content = {own.indegree, allocate((size_t) own.indegree, sizeof(size_t)), 0, NULL};
    source_t sources[GRAPH_MAX_DEGREE];
    for (int i = 0; i < own.indegree; ++i) {
        sources[i] = (source_t){own.sources[i], case_gives_one_block(c) ? 0 : own.source_blocks[i]};
        content.bytes += content.block_bytes[i] = bytes_of(c, sources[i]);
    }
    uint8_t *data = content.data = allocate(content.bytes, 1);
    memset(data, case_guard(rank), content.bytes);
    for (int i = 0; i < own.indegree; data += content.block_bytes[i++]) {
        if (MPI_PROC_NULL != sources[i].rank) {
            generate(c, sources[i], data);
        }
    }
    return content;
}

/* An exscan must leave it as it is. Half of the cases pass none. */
static content_t first_ranks_buffer(const case_t *c)
{
    content_t content =
        join(c, c->in_place || c->bottom || 0 == c->seed % 2, (source_t){0, 0}, next_rank);
    if (!c->in_place) {
        memset(content.data, case_guard(0), content.bytes);
    }
    return content;
}

content_t model_input(const case_t *c, int rank)
{
    int blocks = case_gives_one_block(c) ? 1 : size_of(c->comm);
    if (bine_collective_has_neighbors(c->collective) && !case_gives_one_block(c)) {
        blocks = graph_neighbours(c->graph, c->comm, rank).outdegree;
    }
    if (BINE_BARRIER == c->collective || (only_root_gives(c) && rank != c->root)) {
        blocks = 0;
    }
    return join(c, blocks, (source_t){rank, 0}, next_block);
}

content_t model_output(const case_t *c, int rank)
{
    int block = case_gives_one_block(c) ? 0 : rank;
    if (BINE_BARRIER == c->collective || (only_root_takes(c) && rank != c->root)) {
        return join(c, 0, (source_t){0, block}, next_rank);
    }
    if (bine_collective_has_neighbors(c->collective)) {
        return from_neighbours(c, rank);
    }
    if (BINE_EXSCAN == c->collective) {
        return 0 == rank ? first_ranks_buffer(c) : reduce(c, block, rank - 1);
    }
    if (bine_collective_reduces(c->collective)) {
        return reduce(c, block, BINE_SCAN == c->collective ? rank : size_of(c->comm) - 1);
    }
    if (only_root_gives(c)) {
        return join(c, 1, (source_t){c->root, block}, next_rank);
    }
    return join(c, size_of(c->comm), (source_t){0, block}, next_rank);
}

void content_free(content_t *content)
{
    free(content->block_bytes);
    free(content->data);
}
