/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The messages and collectives that ranks need before bine can serve any. These do wait. Each
 * collective takes ceil(log2 p) rounds on the PML and allocates nothing. The module underneath
 * would not do: han builds sub-communicators at its first call, with collectives that lead back to
 * bine.
 */

#ifndef BINE_OPEN_MPI_DISCOVERY_EXCHANGE_H
#define BINE_OPEN_MPI_DISCOVERY_EXCHANGE_H

#include "core/plan/team.h"
#include "engine/host.h"

#define BINE_MAX_EXCHANGED_WORDS 128

static inline bine_team_t bine_exchange_team(ompi_communicator_t *comm)
{
    return (bine_team_t){.size = ompi_comm_size(comm), .me = ompi_comm_rank(comm), .stride = 1};
}

/* Raises each word to the highest among the members, whatever their byte orders. */
int bine_exchange_among(const bine_team_t *team, uint64_t *words, int count,
                        ompi_communicator_t *comm);

static inline int bine_exchange_maxima(uint64_t *words, int count, ompi_communicator_t *comm)
{
    bine_team_t all = bine_exchange_team(comm);
    return bine_exchange_among(&all, words, count, comm);
}

/* Starts with this rank's record at index 0, and ends with that of rank + i, modulo p, at i. */
int bine_exchange_records(void *records, size_t record_bytes, ompi_communicator_t *comm);

/* A word whose maximum names the lowest rank at which a condition holds, or is 0. */
static inline uint64_t bine_exchange_claim(bool holds, ompi_communicator_t *comm)
{
    return holds ? (uint64_t) (ompi_comm_size(comm) - ompi_comm_rank(comm)) : 0;
}

#endif
