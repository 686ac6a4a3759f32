/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "select/candidates.h"

#include "compose/hierarchy.h"
#include "select/defaults.h"

#include <limits.h>

/* A longer segment would take much memory to reduce or to pack in. */
#define LONGEST_SEGMENT_BYTES (4 * BINE_MIB)
#define SHORTEST_SEGMENT_BYTES (2 * BINE_KIB)
#define MOST_SEGMENTS 64

typedef struct classic_t {
    const char *name;
    int most_ranks;
} classic_t;

/* On more ranks, none may have a message or a round for each of the others. */
#define LINEAR(name)                                                                               \
    {                                                                                              \
        name, 64                                                                                   \
    }
#define LOG(name)                                                                                  \
    {                                                                                              \
        name, INT_MAX                                                                              \
    }

typedef struct classics_t {
    classic_t fewest_messages;
    classic_t for_short; /* these two are from coll/tuned's repertoire */
    classic_t for_long;
    classic_t on_nodes; /* with whole messages between the nodes, as coll/han sends them */
} classics_t;

static const classics_t classics[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = {LOG("GB"), LOG("bruck"), LINEAR("NTSLR_NB"), LINEAR("smp_simple")},
    [BINE_ALLGATHERV] = {LOG("GB"), LOG("circulant"), LINEAR("NTSLR_NB"), {0}},
    [BINE_ALLREDUCE] = {LOG("redbcast"), LOG("recursive_doubling"), LOG("rabenseifner"),
                        LOG("smp_binomial")},
    [BINE_ALLTOALL] = {LOG("bruck"), LINEAR("simple"), LINEAR("pairwise"), {0}},
    [BINE_BARRIER] = {LOG("redbcast"), LOG("bine"), {0}, {0}},
    [BINE_BCAST] = {LOG("binomial_tree"), LINEAR("flattree"), LINEAR("NTSL"), LOG("SMP_binomial")},
    [BINE_EXSCAN] = {LINEAR("chain"), LOG("recursive_doubling"), LOG("recursive_doubling"), {0}},
    [BINE_GATHER] = {LOG("binomial"), LINEAR("linear"), LINEAR("linear"), {0}},
    [BINE_REDUCE] = {LOG("binomial"), LINEAR("flat_tree"), LINEAR("NTSL"), {0}},
    [BINE_REDUCE_SCATTER] = {LOG("nonoverlapping"), LINEAR("direct"), LINEAR("ring"), {0}},
    [BINE_REDUCE_SCATTER_BLOCK] = {LOG("nonoverlapping"), LINEAR("direct"), LINEAR("ring"), {0}},
    [BINE_SCAN] = {LINEAR("chain"), LOG("recursive_doubling"), LOG("recursive_doubling"), {0}},
    [BINE_SCATTER] = {LOG("binomial"), LINEAR("linear"), LINEAR("linear"), {0}},
};

bool bine_has_candidates(const bine_call_t *call)
{
    /* Two ranks that only move data have one way to do it. */
    return bine_call_spans_nodes(call) && !bine_collective_has_edges(call->collective)
           && (call->size > 2
               || (bine_collective_reduces(call->collective) && BINE_EXSCAN != call->collective));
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
                                                       .uses_shared_memory = true};
    decision.bound = candidate->bound;
    if (0 != candidate->segment_bytes) {
        decision.segment_bytes = candidate->segment_bytes;
    }
    return decision;
}

/* A plan with levels or segments also follows the prices in ways that its decision does not show.
 */
static bool are_alike(const bine_call_t *call, const bine_candidate_t *a, const bine_candidate_t *b)
{
    bine_decision_t first = bine_candidate_decide(call, a);
    bine_decision_t second = bine_candidate_decide(call, b);
    bool is_direct = bine_collective_is(call->collective, BINE_HAS_BLOCKS)
                     && bine_collective_is(call->collective, BINE_HAS_ROOT | BINE_IS_PERSONALISED);
    bool follows_prices =
        0 != (first.algorithm->tags & BINE_TAG_HIERARCHICAL)
        || (call->size > 2 && !is_direct && bine_call_bytes(call) > SHORTEST_SEGMENT_BYTES);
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

static int add_classic(const bine_call_t *call, classic_t classic, size_t segment_bytes,
                       bine_candidate_t *list, int count)
{
    if (call->size > classic.most_ranks) {
        return count;
    }
    const bine_algorithm_t *algorithm = bine_algorithm_by_name(call->collective, classic.name);
    if (NULL != bine_constraint_broken(algorithm, call)) {
        return count;
    }
    return add(call, (bine_candidate_t){algorithm->number, BINE_AS_MODELLED, segment_bytes}, list,
               count);
}

int bine_algorithm_candidates(const bine_call_t *call, bine_candidate_t *list)
{
    int count = 0;
    for (bine_bound_t bound = 0; bound < BINE_BOUND_COUNT; ++bound) {
        count = add(call, (bine_candidate_t){BINE_AUTO, bound, 0}, list, count);
    }
    bool is_short = bine_vector_is_short(call);
    if (2 == call->size && bine_call_bytes(call) < SHORTEST_SEGMENT_BYTES) {
        return count;
    }
    const classics_t *names = &classics[call->collective];
    size_t whole = is_short ? 0 : LONGEST_SEGMENT_BYTES;
    count = add_classic(call, is_short ? names->for_short : names->for_long, 0, list, count);
    /* Only a relayed block would make this one send more bytes than the default. */
    if (is_short || !bine_collective_is_personalised(call->collective)) {
        count = add_classic(call, names->fewest_messages, whole, list, count);
    }
    bool shares_nodes = bine_call_clusters(call, BINE_NODE) < call->size;
    return shares_nodes ? add_classic(call, names->on_nodes, whole, list, count) : count;
}

int bine_segment_candidates(const bine_call_t *call, bine_candidate_t base, bine_candidate_t *list)
{
    int count = 0;
    list[count++] = base;
    size_t bytes = bine_call_bytes(call);
    /* Nobody passes a long block of these on. */
    if (bytes < 4 * SHORTEST_SEGMENT_BYTES || bine_collective_is_personalised(call->collective)
        || BINE_GATHER == call->collective || BINE_SCATTER == call->collective) {
        return count;
    }
    /* The first leaves any vector of the call's size class whole. */
    size_t whole = LONGEST_SEGMENT_BYTES;
    while (whole / 2 >= bytes) {
        whole /= 2;
    }
    size_t eager =
        bine_min_size(bine_network_prices(call).eager_bytes / BINE_KIB * BINE_KIB, whole / 2);
    /* The last is well below the eager limit, or well above it. */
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
