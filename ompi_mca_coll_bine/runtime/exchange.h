/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The two collectives that ranks need before bine can serve any. Each takes ceil(log2 p) rounds on
 * the PML and allocates nothing. The module underneath would not do: han builds sub-communicators
 * at its first call, with collectives that lead back to bine.
 */

#ifndef BINE_RUNTIME_EXCHANGE_H
#define BINE_RUNTIME_EXCHANGE_H

#include "runtime/compat.h"

#define BINE_MAX_EXCHANGED_WORDS 32

/* Replaces each word with its maximum over all ranks, whatever their byte orders. */
int bine_exchange_maxima(uint64_t *words, int count, ompi_communicator_t *comm);

/* Starts with this rank's record at index 0, and ends with that of rank + i, modulo p, at i. */
int bine_exchange_records(void *records, size_t record_bytes, ompi_communicator_t *comm);

/* A word whose maximum names the lowest rank at which a condition holds, or is 0. */
static inline uint64_t bine_exchange_claim(bool holds, ompi_communicator_t *comm)
{
    return holds ? (uint64_t) (ompi_comm_size(comm) - ompi_comm_rank(comm)) : 0;
}

#endif
