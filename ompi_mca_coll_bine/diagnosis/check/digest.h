/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A call as four words, whose sums over the ranks are all 0 if the calls match.
 *
 * For each block, its sender adds a hash of (sender, receiver, length), and its receiver subtracts
 * the hash of what it expects. What must be equal on all ranks is hashed and multiplied by a
 * weight, and the weights add up to 0. So one short allreduce compares any collective, pair by
 * pair.
 */

#ifndef BINE_DIAGNOSIS_CHECK_DIGEST_H
#define BINE_DIAGNOSIS_CHECK_DIGEST_H

#include "diagnosis/observed.h"
#include "engine/buffers/description.h"

typedef struct bine_digest_t {
    uint64_t common;  /* for all of bine_terms_t but the types */
    uint64_t lengths; /* of blocks that may differ from pair to pair */
    uint64_t types;
    uint32_t faulty; /* counts the ranks that have found a fault by themselves */
    uint32_t packed; /* counts the ranks that use MPI_PACKED, which makes `types` meaningless */
} bine_digest_t;

static inline bool bine_digest_is_clean(const bine_digest_t *sum)
{
    return 0 == (sum->common | sum->lengths | sum->faulty) && (0 == sum->types || 0 != sum->packed);
}

typedef struct bine_block_t {
    uint64_t bytes;
    uint64_t types; /* the hash of its signature */
} bine_block_t;

/* What all ranks must agree on, in the order in which a difference is reported. */
typedef enum bine_term_t {
    BINE_TERM_FUNCTION,
    BINE_TERM_ROOT,
    BINE_TERM_OP,
    BINE_TERM_IN_PLACE,
    BINE_TERM_BYTES, /* these two are of one block, where all blocks are equal */
    BINE_TERM_TYPES,
    BINE_TERM_COUNT
} bine_term_t;

typedef struct bine_terms_t {
    uint64_t of[BINE_TERM_COUNT];
} bine_terms_t;

/* A block that a rank sends or expects, in a collective whose blocks may differ. */
typedef struct bine_edge_t {
    int peer;
    bool is_sent;
    bine_block_t block;
} bine_edge_t;

/* The operand that stands for all blocks, in a collective whose blocks are equal. */
static inline const bine_operand_t *bine_digest_operand(const bine_arguments_t *arguments)
{
    return 0 != arguments->receive.blocks ? &arguments->receive : &arguments->send;
}

/* Whether a rank's own two operands differ, in a collective whose blocks are equal. */
bool bine_digest_operands_differ(const bine_arguments_t *arguments);

/* Adds a rank's terms to its digest. */
void bine_digest_add_terms(bine_digest_t *digest, const bine_terms_t *terms,
                           const bine_host_comm_t *comm);

/* The most edges that bine_digest_call() lists. */
size_t bine_digest_most_edges(const bine_arguments_t *arguments, const bine_neighbors_t *neighbors);

/* Makes the digest and the terms of a call. It lists the edges unless `edges` is NULL, and counts
 * them. */
size_t bine_digest_call(const bine_arguments_t *arguments, bine_form_t form,
                        const bine_neighbors_t *neighbors, bine_digest_t *digest,
                        bine_terms_t *terms, bine_edge_t *edges);

/* The hashes of an edge's length and types, which add up over the edges of a pair. */
bine_block_t bine_digest_of_edge(const bine_edge_t *edge, int rank);

#endif
