/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/pending.h"

#include "mpi/expect.h"

/* Long enough to wait for the receiver. */
#define WORDS 10000

/* Every message goes to the next rank. */
static int neighbour(const case_t *c, int step)
{
    return (rank_in(c->comm) + size_of(c->comm) + step) % size_of(c->comm);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not follow requests between functions

void pending_start(pending_t *pending, const case_t *c)
{
    MPI_Comm comm = case_communicator(c);
    uint32_t *sent = allocate(3 * (size_t) WORDS, sizeof(uint32_t));
    *pending = (pending_t){.c = c, .memory = sent};
    uint32_t first = case_hash(c->seed, (uint32_t) rank_in(c->comm));
    for (uint32_t i = 0; i < WORDS; ++i) {
        sent[i] = first + i;
    }
    MPI_Irecv(sent + WORDS, WORDS, MPI_UINT32_T, neighbour(c, -1), CASE_TAG_LONG, comm,
              &pending->others[0]);
    MPI_Irecv(&pending->word, 1, MPI_UINT32_T, MPI_ANY_SOURCE, MPI_ANY_TAG, comm,
              &pending->wildcard);
    MPI_Isend(sent, WORDS, MPI_UINT32_T, neighbour(c, 1), CASE_TAG_LONG, comm, &pending->others[1]);
    MPI_Isend(sent, WORDS, MPI_UINT32_T, case_world_rank(c, neighbour(c, 1)), CASE_TAG_LONG,
              MPI_COMM_WORLD, &pending->others[2]);
}

const char *pending_finish(pending_t *pending)
{
    const case_t *c = pending->c;
    int previous = neighbour(c, -1);
    MPI_Status status;
    MPI_Send(pending->memory, 1, MPI_UINT32_T, neighbour(c, 1), CASE_TAG_WILDCARD,
             case_communicator(c));
    MPI_Recv(pending->memory + 2 * (size_t) WORDS, WORDS, MPI_UINT32_T,
             case_world_rank(c, previous), CASE_TAG_LONG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    int wildcard_error = MPI_Wait(&pending->wildcard, &status);
    bool is_intact =
        MPI_SUCCESS == MPI_Waitall(LENGTH(pending->others), pending->others, MPI_STATUSES_IGNORE);

    uint32_t first = case_hash(c->seed, (uint32_t) previous);
    for (uint32_t i = 0; i < 2 * WORDS; ++i) {
        is_intact &= first + i % WORDS == pending->memory[WORDS + i];
    }
    free(pending->memory);
    if (MPI_SUCCESS != wildcard_error || CASE_TAG_WILDCARD != status.MPI_TAG
        || previous != status.MPI_SOURCE || first != pending->word) {
        return "a receive with MPI_ANY_TAG got another message";
    }
    return is_intact ? NULL : "a pending message was damaged";
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
