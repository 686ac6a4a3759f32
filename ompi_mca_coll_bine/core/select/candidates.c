/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/candidates.h"

#include "core/compose/hierarchy.h"
#include "core/select/defaults.h"

#include <string.h>

/* A longer segment would take much memory to reduce or to pack in. */
#define LONGEST_SEGMENT_BYTES (4 * BINE_MIB)
#define SHORTEST_SEGMENT_BYTES (2 * BINE_KIB)
#define MOST_SEGMENTS 64

/* On more ranks, no candidate may have a message or a round for each of the others. */
#define MOST_LINEAR_RANKS 64

typedef struct classics_t {
    const char *fewest_messages;
    const char *for_short; /* these two are from coll/tuned's repertoire */
    const char *for_long;
    const char *on_nodes; /* with whole messages between the nodes, as coll/han sends them */
} classics_t;

static const classics_t classics[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = {"knomial", "bruck", "NTSLR_NB", "smp_simple"},
    [BINE_ALLGATHERV] = {"knomial", "circulant", "NTSLR_NB", NULL},
    [BINE_ALLREDUCE] = {"knomial", "recursive_doubling", "rabenseifner", "smp_binomial"},
    [BINE_ALLTOALL] = {"bruck", "simple", "pairwise", NULL},
    [BINE_BARRIER] = {"knomial", "bine", NULL, NULL},
    [BINE_BCAST] = {"knomial", "binomial_tree", "NTSL", "SMP_binomial"},
    [BINE_EXSCAN] = {"chain", "recursive_doubling", "recursive_doubling", NULL},
    [BINE_GATHER] = {"knomial", "binomial", "linear", NULL},
    [BINE_REDUCE] = {"knomial", "binomial", "NTSL", NULL},
    [BINE_REDUCE_SCATTER] = {"knomial", "recursive_halving", "ring", NULL},
    [BINE_REDUCE_SCATTER_BLOCK] = {"knomial", "recursive_halving", "ring", NULL},
    [BINE_SCAN] = {"chain", "recursive_doubling", "recursive_doubling", NULL},
    [BINE_SCATTER] = {"knomial", "binomial", "linear", NULL},
};

static bool is_linear(const char *name)
{
    static const char *const names[] = {"NTSL",     "NTSLR_NB", "chain",  "linear",
                                        "pairwise", "ring",     "simple", "smp_simple"};
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); ++i) {
        if (0 == strcmp(name, names[i])) {
            return true;
        }
    }
    return false;
}

bool bine_has_candidates(const bine_call_t *call)
{
    if (!bine_call_spans_nodes(call)) {
        return false;
    }
    /* Applications skip such calls on ranks without data, so tune only if the default needs all. */
    if (bine_collective_has_edges(call->collective)) {
        return BINE_USE_BINE_HIER == bine_default(call).algorithm->number;
    }
    /* Two ranks have one way to move data, and one to reduce a vector that cannot be cut. */
    return call->size > 2
           || (bine_collective_reduces(call->collective) && BINE_EXSCAN != call->collective
               && bine_call_bytes(call) >= SHORTEST_SEGMENT_BYTES);
}

bine_decision_t bine_candidate_decide(const bine_call_t *call, const bine_candidate_t *candidate)
{
    bine_call_t bounded = *call;
    bounded.bound = candidate->bound;
    bine_decision_t decision = BINE_AUTO == candidate->algorithm
                                   ? bine_default(&bounded)
                                   : (bine_decision_t){.algorithm = bine_algorithm_by_number(
                                                           call->collective, candidate->algorithm),
                                                       .why = "timing has chosen it",
                                                       .radix = candidate->radix,
                                                       .uses_shared_memory = true};
    decision.bound = candidate->bound;
    if (0 != candidate->segment_bytes) {
        decision.segment_bytes = candidate->segment_bytes;
    }
    return decision;
}

/* Whether each block has one target. Relaying then only adds bytes, and cutting only messages. */
static bool moves_personal_blocks(const bine_call_t *call)
{
    return bine_collective_has_blocks(call->collective)
           && bine_collective_is(call->collective, BINE_HAS_ROOT | BINE_IS_PERSONALISED);
}

/* Whether two candidates give one plan. With levels or segments, that also depends on the bound. */
static bool are_alike(const bine_call_t *call, const bine_candidate_t *a, const bine_candidate_t *b)
{
    bine_decision_t first = bine_candidate_decide(call, a);
    bine_decision_t second = bine_candidate_decide(call, b);
    bool follows_prices = 0 != (first.algorithm->tags & BINE_TAG_HIERARCHICAL)
                          || (call->size > 2 && !moves_personal_blocks(call)
                              && bine_call_bytes(call) > SHORTEST_SEGMENT_BYTES);
    return first.algorithm == second.algorithm && first.radix == second.radix
           && (!follows_prices || (a->bound == b->bound && a->segment_bytes == b->segment_bytes));
}

static int add(const bine_call_t *call, bine_candidate_t candidate, bine_candidate_t *list,
               int count)
{
    for (int i = 0; i < count; ++i) {
        if (are_alike(call, &list[i], &candidate)) {
            return count;
        }
    }
    list[count] = candidate;
    return count + 1;
}

static int add_classic(const bine_call_t *call, const char *name, bine_candidate_t candidate,
                       bine_candidate_t *list, int count)
{
    if (NULL == name || (call->size > MOST_LINEAR_RANKS && is_linear(name))) {
        return count;
    }
    const bine_algorithm_t *algorithm = bine_algorithm_by_name(call->collective, name);
    if (NULL != bine_constraint_broken(algorithm, call)) {
        return count;
    }
    candidate.algorithm = algorithm->number;
    candidate.radix = 0 != (algorithm->tags & BINE_TAG_RADIX) ? candidate.radix : 0;
    return add(call, candidate, list, count);
}

int bine_algorithm_candidates(const bine_call_t *call, bine_candidate_t *list)
{
    int count = 0;
    list[count++] = (bine_candidate_t){0};
    if (bine_collective_has_edges(call->collective)) {
        return add_classic(call, "direct", (bine_candidate_t){0}, list, count);
    }
    for (bine_bound_t bound = 1; bound < BINE_BOUND_COUNT; ++bound) {
        count = add(call, (bine_candidate_t){.bound = bound}, list, count);
    }
    const classics_t *names = &classics[call->collective];
    bool is_short = bine_vector_is_short(call);
    bool shares_nodes = bine_call_clusters(call, BINE_NODE) < call->size;
    count = add_classic(call, is_short ? names->for_short : names->for_long,
                        (bine_candidate_t){.radix = 2}, list, count);
    /* A binomial tree spares its root, and stays inside nodes where a wide one would not. */
    bine_candidate_t whole = {.radix = is_short && !shares_nodes ? BINE_FAN_RADIX : 2,
                              .segment_bytes = is_short ? 0 : LONGEST_SEGMENT_BYTES};
    if (call->size > 2 && (is_short || !moves_personal_blocks(call))) {
        count = add_classic(call, names->fewest_messages, whole, list, count);
    }
    return shares_nodes ? add_classic(call, names->on_nodes, whole, list, count) : count;
}

int bine_segment_candidates(const bine_call_t *call, bine_candidate_t base, bine_candidate_t *list)
{
    int count = 0;
    list[count++] = base;
    size_t bytes = bine_call_bytes(call);
    if (bytes < 4 * SHORTEST_SEGMENT_BYTES || moves_personal_blocks(call)) {
        return count;
    }
    /*
     * `whole` is a segment size that leaves the vectors of the call's size class uncut, if it can.
     */
    size_t whole = LONGEST_SEGMENT_BYTES;
    while (whole / 2 >= bytes) {
        whole /= 2;
    }
    size_t eager =
        bine_min_size(bine_network_prices(call).eager_bytes / BINE_KIB * BINE_KIB, whole / 2);
    /* The third size is well below the eager limit, or well above it. */
    const size_t segments[] = {whole, eager,
                               16 * eager > whole ? eager / 4 / BINE_KIB * BINE_KIB : whole / 4};
    for (size_t i = 0; i < sizeof(segments) / sizeof(segments[0]); ++i) {
        if (segments[i] >= bine_max_size(SHORTEST_SEGMENT_BYTES,
                                         bine_min_size(bytes, whole) / MOST_SEGMENTS)
            && bine_min_size(base.segment_bytes, bytes) != bine_min_size(segments[i], bytes)) {
            list[count] = base;
            list[count++].segment_bytes = segments[i];
        }
    }
    return count;
}
