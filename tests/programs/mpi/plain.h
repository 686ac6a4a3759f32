/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Collectives on ints, for calls that a case cannot describe because they are erroneous: each rank
 * has lengths of its own, and its buffers lie wherever the caller likes. Reductions are sums.
 */

#ifndef TESTS_PLAIN_H
#define TESTS_PLAIN_H

#include "mpi/expect.h"
#include "core/plan/collective.h"

typedef struct plain_t {
    bine_collective_t collective;
    MPI_Comm comm;
    int root;
    int send_count; /* in a block */
    int recv_count;
    int seed;
} plain_t;

/* The collectives that need no topology. */
extern const bine_collective_t plain_collectives[17];

/* The blocks in this rank's buffers. The root of a broadcast only sends. */
int plain_send_blocks(const plain_t *call);
int plain_recv_blocks(const plain_t *call);

/* The rank that a received block comes from, unless the call reduces. */
int plain_sender(const plain_t *call, int block);

void plain_fill(const plain_t *call, int *send);

/* An item of a received block, if its sender's blocks have `sent_count` items. */
int plain_expected(const plain_t *call, int block, int item, int sent_count);

/* Returns MPI's error class. */
int plain_call(const plain_t *call, int *send, int *recv);

/* Makes a call whose lengths agree, into memory never written, and expects the right result. */
void plain_check(bine_collective_t collective, int count, int root, MPI_Comm comm);

/* A duplicate of the world that returns errors, and has made that many barriers. */
MPI_Comm plain_duplicate(int barriers);

#endif
