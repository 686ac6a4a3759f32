/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Says in one message how the ranks' calls differ, from the accounts that rank 0 has gathered. */

#ifndef BINE_DIAGNOSIS_CHECK_MISMATCH_H
#define BINE_DIAGNOSIS_CHECK_MISMATCH_H

#include "diagnosis/check/digest.h"

/* The blocks that one rank sends to another. */
typedef struct bine_pair_t {
    uint64_t bytes;
    bine_block_t hashes;
} bine_pair_t;

/* What a rank has found wrong by itself. */
typedef struct bine_own_fault_t {
    char text[6 * BINE_NAME_BYTES]; /* empty if nothing */
    bine_caller_t request;          /* the caller of a request that the text names, if any */
} bine_own_fault_t;

/* A rank's call. Plain data, which ranks send to each other. */
typedef struct bine_account_t {
    bine_terms_t terms;
    bine_caller_t caller;
    bine_name_t op;
    char data[2 * BINE_NAME_BYTES]; /* such as "4 x MPI_INT (16 bytes)" */

    bine_own_fault_t fault;

    /* The first peer whose blocks are not what this rank expects, or BINE_NOBODY. */
    int sender;
    uint64_t sent_bytes;
    uint64_t expected_bytes;
} bine_account_t;

/* Fills in the op and the data. */
void bine_account_describe(bine_account_t *account, const bine_arguments_t *arguments);

/* Describes the fault that bine_digest_operands_differ() finds. */
void bine_fault_of_operands(bine_own_fault_t *fault, const bine_arguments_t *arguments);

/* Adds the edges that are sent, or those that are expected, to a zeroed table by peer. */
void bine_pairs_add(bine_pair_t *pairs, const bine_edge_t *edges, size_t edge_count, bool is_sent,
                    int rank);

/* Fills in the account's last three fields. */
void bine_account_compare_pairs(bine_account_t *account, const bine_pair_t *sent,
                                const bine_pair_t *expected, int size, bool compares_types);

void bine_mismatch_show(bine_host_comm_t *comm, uint64_t call, const bine_account_t *accounts,
                        bool compares_types);

#endif
