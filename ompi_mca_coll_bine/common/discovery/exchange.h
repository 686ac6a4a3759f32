/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The blocking collectives that bine needs to set itself up. Each takes ceil(log2 p) rounds of
 * messages and allocates nothing. Open MPI's own would not do: han builds sub-communicators at its
 * first call, with collectives that lead back to bine.
 */

#ifndef BINE_COMMON_DISCOVERY_EXCHANGE_H
#define BINE_COMMON_DISCOVERY_EXCHANGE_H

#include "common/host.h"
#include "core/plan/team.h"

#define BINE_MAX_EXCHANGED_WORDS 128

static inline bine_team_t bine_exchange_team(bine_host_comm_t *comm)
{
    return (bine_team_t){.size = bine_host_size(comm), .me = bine_host_rank(comm), .stride = 1};
}

/* An in-place allreduce with MAX over a team. The members may differ in byte order. */
int bine_exchange_among(const bine_team_t *team, uint64_t *words, int count,
                        bine_host_comm_t *comm);

static inline int bine_exchange_maxima(uint64_t *words, int count, bine_host_comm_t *comm)
{
    bine_team_t all = bine_exchange_team(comm);
    return bine_exchange_among(&all, words, count, comm);
}

/* An allgather. Index 0 holds this rank's record, and index i gets that of rank + i, modulo p. */
int bine_exchange_records(void *records, size_t record_bytes, bine_host_comm_t *comm);

/* A word whose maximum over the ranks identifies the lowest rank with `holds`, or is 0 if none. */
static inline uint64_t bine_exchange_claim(bool holds, bine_host_comm_t *comm)
{
    return holds ? (uint64_t) (bine_host_size(comm) - bine_host_rank(comm)) : 0;
}

/* Fails on all ranks if any has too little memory, so that none is left waiting for another. */
int bine_exchange_memory_verdict(bool has_enough, bine_host_comm_t *comm);

#endif
