/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/check/overlap.h"

#include <stdlib.h>

/* These bound the time of a check. Further runs and older requests are not compared. */
#define MOST_RUNS 16384
#define MOST_REQUESTS 64

typedef struct run_t {
    bine_reach_t reach;
    bool is_written;
} run_t;

typedef struct runs_t {
    run_t *at;
    size_t count;
    size_t limit;
    bool is_written; /* for those that are being added */
} runs_t;

static bool add_run(uintptr_t address, size_t bytes, void *state)
{
    runs_t *runs = state;
    if (0 != bytes && runs->count < runs->limit) {
        runs->at[runs->count++] = (run_t){{address, address + bytes}, runs->is_written};
    }
    return runs->count < runs->limit;
}

/* `peers` may be NULL. A block for a neighbour that does not exist is never touched. */
static void add_operand(runs_t *runs, const bine_operand_t *operand, const int *peers)
{
    bool has_displacements = BINE_NO_ARRAY != operand->displacements || NULL != operand->types;
    char *next = operand->address;
    for (int block = 0; block < operand->blocks; ++block) {
        const bine_host_type_t *type = bine_operand_type(operand, block);
        size_t count = bine_operand_count(operand, block);
        uintptr_t origin =
            (uintptr_t) (has_displacements ? bine_operand_block(operand, block) : next);
        if (0 == count || 0 == bine_type_size(type)) {
            continue;
        }
        next = bine_displace(next, (ptrdiff_t) count * bine_type_extent(type));
        if (NULL != peers && BINE_NOBODY == peers[block]) {
            continue;
        }
        if (bine_type_is_dense(type, count)) {
            add_run(origin + (uintptr_t) bine_type_true_lb(type), count * bine_type_size(type),
                    runs);
        } else {
            bine_type_visit_runs(type, origin, count, add_run, runs);
        }
    }
}

static int compare_starts(const void *a, const void *b)
{
    const run_t *left = a;
    const run_t *right = b;
    return (left->reach.low > right->reach.low) - (left->reach.low < right->reach.low);
}

static const char *find_overlap(runs_t *runs)
{
    qsort(runs->at, runs->count, sizeof(*runs->at), compare_starts);
    uintptr_t ends[2] = {0, 0}; /* of what is read, and of what is written */
    for (const run_t *run = runs->at; run < runs->at + runs->count; ++run) {
        if (run->reach.low < ends[!run->is_written]) {
            return "the send and receive buffers overlap, without MPI_IN_PLACE";
        }
        if (run->is_written && run->reach.low < ends[true]) {
            return "blocks of the receive buffer overlap";
        }
        ends[run->is_written] =
            run->reach.high > ends[run->is_written] ? run->reach.high : ends[run->is_written];
    }
    return NULL;
}

const char *bine_overlap_inside(const bine_arguments_t *arguments,
                                const bine_description_t *description,
                                const bine_neighbors_t *neighbors)
{
    if (!bine_collective_has_offsets(arguments->collective) && !description->copies_input) {
        return NULL;
    }
    size_t limit = description->input_is_noncontiguous || description->output_is_noncontiguous
                       ? MOST_RUNS
                       : (size_t) arguments->send.blocks + (size_t) arguments->receive.blocks + 1;
    runs_t runs = {.at = malloc(2 * limit * sizeof(run_t)), .limit = limit};
    if (NULL == runs.at) {
        return NULL;
    }
    bool has_neighbors = bine_collective_has_neighbors(arguments->collective);
    add_operand(&runs, &arguments->send, has_neighbors ? neighbors->ranks : NULL);
    runs.limit += limit;
    runs.is_written = true;
    add_operand(&runs, &arguments->receive,
                has_neighbors ? neighbors->ranks + neighbors->targets : NULL);
    const char *fault = find_overlap(&runs);
    free(runs.at);
    return fault;
}

static bine_reach_t dense_reach(const bine_operand_t *operand)
{
    return BINE_NO_ARRAY == operand->displacements && NULL == operand->types
                   && !bine_operand_is_noncontiguous(operand)
               ? bine_operand_reach(operand)
               : (bine_reach_t){0, 0};
}

void bine_overlap_reach(const bine_arguments_t *arguments, bine_reach_t *input,
                        bine_reach_t *output)
{
    *input = *output = (bine_reach_t){0, 0};
    if (bine_collective_has_neighbors(arguments->collective)) {
        return;
    }
    /* In place, a part of the receive buffer may be only read, except in an allreduce. */
    if (arguments->in_place && 0 == arguments->send.blocks
        && BINE_ALLREDUCE != arguments->collective) {
        *input = dense_reach(&arguments->receive);
    } else {
        *input = dense_reach(&arguments->send);
        *output = dense_reach(&arguments->receive);
    }
}

static bool overlap(bine_reach_t a, bine_reach_t b)
{
    return a.low < a.high && b.low < b.high && a.low < b.high && b.low < a.high;
}

bool bine_overlap_with_request(const bine_arguments_t *arguments, bine_function_t *function,
                               bine_caller_t *caller)
{
    bine_lock(&bine_observed_lock);
    const bine_followed_t *other = TAILQ_FIRST(&bine_followed_requests);
    bine_reach_t input;
    bine_reach_t output;
    bool is_found = false;
    if (NULL != other) {
        bine_overlap_reach(arguments, &input, &output);
    }
    for (int i = 0; NULL != other && i < MOST_REQUESTS && !is_found;
         ++i, other = TAILQ_NEXT(other, link)) {
        is_found = (overlap(output, other->input) || overlap(output, other->output)
                    || overlap(input, other->output))
                   && bine_host_is_active(other->request) && !bine_host_test(other->request);
        if (is_found) {
            *function = other->function;
            *caller = other->caller;
        }
    }
    bine_unlock(&bine_observed_lock);
    return is_found;
}
