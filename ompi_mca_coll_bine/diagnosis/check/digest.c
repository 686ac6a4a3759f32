/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/check/digest.h"

#include "core/site/fingerprint.h"

/* MPI asks for MPI_IN_PLACE on all ranks or on none only in these. */
#define ALL_IN_PLACE                                                                               \
    (BINE_BIT(BINE_ALLGATHER) | BINE_BIT(BINE_ALLGATHERV) | BINE_BIT(BINE_ALLREDUCE)               \
     | BINE_BIT(BINE_ALLTOALL) | BINE_BIT(BINE_ALLTOALLV) | BINE_BIT(BINE_ALLTOALLW)               \
     | BINE_BIT(BINE_REDUCE_SCATTER_BLOCK))

typedef struct walk_t {
    bine_digest_t *digest;
    int rank;
    bine_edge_t *edges; /* or NULL */
    size_t edge_count;
} walk_t;

static bine_block_t block_of(const bine_operand_t *operand, int block, uint32_t *is_packed)
{
    size_t count = bine_operand_count(operand, block);
    if (0 == count) {
        return (bine_block_t){0};
    }
    const bine_host_type_t *type = bine_operand_type(operand, block);
    *is_packed |= bine_type_is_packed(type);
    return (bine_block_t){count * bine_type_size(type),
                          bine_signature_repeat(bine_type_signature(type), count).hash};
}

bool bine_digest_operands_differ(const bine_arguments_t *arguments)
{
    if (0 == arguments->send.blocks || 0 == arguments->receive.blocks || NULL != arguments->op
        || bine_collective_has_offsets(arguments->collective)) {
        return false;
    }
    uint32_t is_packed = 0;
    bine_block_t sent = block_of(&arguments->send, 0, &is_packed);
    bine_block_t expected = block_of(&arguments->receive, 0, &is_packed);
    return sent.bytes != expected.bytes || (sent.types != expected.types && 0 == is_packed);
}

static inline uint64_t weight_of(int rank)
{
    return bine_fingerprint_add(0, (uint64_t) rank);
}

void bine_digest_add_terms(bine_digest_t *digest, const bine_terms_t *terms,
                           const bine_host_comm_t *comm)
{
    int rank = bine_host_rank(comm);
    /* The weights of all ranks cancel, so equal hashes add up to 0. */
    uint64_t weight = weight_of(rank) - weight_of(rank + 1 == bine_host_size(comm) ? 0 : rank + 1);
    const uint64_t *of = terms->of;
    uint64_t call = of[BINE_TERM_ROOT] << 9 | of[BINE_TERM_IN_PLACE] << 8 | of[BINE_TERM_FUNCTION];
    digest->common +=
        weight
        * bine_fingerprint_add(bine_fingerprint_add(call, of[BINE_TERM_OP]), of[BINE_TERM_BYTES]);
    digest->types += weight * bine_fingerprint_add(0, of[BINE_TERM_TYPES]);
}

bine_block_t bine_digest_of_edge(const bine_edge_t *edge, int rank)
{
    uint64_t from = (uint64_t) (edge->is_sent ? rank : edge->peer);
    uint64_t to = (uint64_t) (edge->is_sent ? edge->peer : rank);
    uint64_t pair = bine_fingerprint_add(from, to);
    return (bine_block_t){bine_fingerprint_add(pair, edge->block.bytes),
                          bine_fingerprint_add(pair, edge->block.types)};
}

static void add_edge(walk_t *walk, bool is_sent, int peer, const bine_operand_t *operand, int block)
{
    if (BINE_NOBODY == peer || 0 == operand->blocks) {
        return;
    }
    bine_edge_t edge = {peer, is_sent, block_of(operand, block, &walk->digest->packed)};
    if (0 == edge.block.bytes) {
        return;
    }
    bine_block_t hashes = bine_digest_of_edge(&edge, walk->rank);
    walk->digest->lengths += is_sent ? hashes.bytes : -hashes.bytes;
    walk->digest->types += is_sent ? hashes.types : -hashes.types;
    if (NULL != walk->edges) {
        walk->edges[walk->edge_count++] = edge;
    }
}

static void add_edges_of_neighbors(walk_t *walk, const bine_arguments_t *arguments,
                                   const bine_neighbors_t *neighbors)
{
    for (int i = 0; i < neighbors->targets; ++i) {
        add_edge(walk, true, neighbors->ranks[i], &arguments->send,
                 1 == arguments->send.blocks ? 0 : i);
    }
    for (int i = 0; i < neighbors->sources; ++i) {
        add_edge(walk, false, neighbors->ranks[neighbors->targets + i], &arguments->receive, i);
    }
}

static void add_edges_of_root(walk_t *walk, const bine_arguments_t *arguments)
{
    bool root_sends = BINE_SCATTERV == arguments->collective;
    const bine_operand_t *all = root_sends ? &arguments->send : &arguments->receive;
    const bine_operand_t *own = root_sends ? &arguments->receive : &arguments->send;
    add_edge(walk, !root_sends, arguments->root, own, 0);
    for (int peer = 0; peer < all->blocks; ++peer) {
        if (peer != walk->rank || !arguments->in_place) {
            add_edge(walk, root_sends, peer, all, peer);
        }
    }
}

static void add_edges_of_all(walk_t *walk, const bine_arguments_t *arguments)
{
    const bine_operand_t *input = arguments->in_place ? &arguments->receive : &arguments->send;
    int own = arguments->in_place ? walk->rank : 0;
    for (int peer = 0; peer < bine_host_size(arguments->comm); ++peer) {
        add_edge(walk, true, peer, input, BINE_ALLGATHERV == arguments->collective ? own : peer);
        add_edge(walk, false, peer, &arguments->receive,
                 BINE_REDUCE_SCATTER == arguments->collective ? own : peer);
    }
}

size_t bine_digest_most_edges(const bine_arguments_t *arguments, const bine_neighbors_t *neighbors)
{
    return bine_collective_has_neighbors(arguments->collective)
               ? (size_t) neighbors->targets + (size_t) neighbors->sources
           : bine_collective_has_offsets(arguments->collective)
               ? 2 * (size_t) bine_host_size(arguments->comm)
               : 0;
}

/* The functions of the program's own ops cannot be compared, since their addresses differ. */
static uint64_t term_of_op(bine_host_op_t *op)
{
    if (NULL == op || !bine_op_is_predefined(op)) {
        return NULL == op ? 0 : 1 + bine_op_is_commutative(op);
    }
    uint64_t hash = 0;
    for (const char *letter = bine_op_name(op); '\0' != *letter; ++letter) {
        hash = 31 * hash + (unsigned char) *letter;
    }
    return hash;
}

size_t bine_digest_call(const bine_arguments_t *arguments, bine_form_t form,
                        const bine_neighbors_t *neighbors, bine_digest_t *digest,
                        bine_terms_t *terms, bine_edge_t *edges)
{
    bine_collective_t collective = arguments->collective;
    walk_t walk = {digest, bine_host_rank(arguments->comm), edges, 0};
    bine_block_t block = {0};
    *digest = (bine_digest_t){0};
    if (bine_collective_has_neighbors(collective)) {
        add_edges_of_neighbors(&walk, arguments, neighbors);
    } else if (!bine_collective_has_offsets(collective)) {
        block = block_of(bine_digest_operand(arguments), 0, &digest->packed);
    } else if (bine_collective_has_root(collective)) {
        add_edges_of_root(&walk, arguments);
    } else {
        add_edges_of_all(&walk, arguments);
    }
    *terms = (bine_terms_t){{
        [BINE_TERM_FUNCTION] = bine_function(collective, form),
        [BINE_TERM_ROOT] = (uint64_t) arguments->root,
        [BINE_TERM_OP] = term_of_op(arguments->op),
        [BINE_TERM_IN_PLACE] = arguments->in_place && bine_collective_in(collective, ALL_IN_PLACE),
        [BINE_TERM_BYTES] = block.bytes,
        [BINE_TERM_TYPES] = block.types,
    }};
    bine_digest_add_terms(digest, terms, arguments->comm);
    return walk.edge_count;
}
