/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * bine's own context ids. A new communicator needs one that is free on all its ranks. Each rank
 * offers those of one word of its bitmap, and an allreduce finds the ones that all have offered.
 * Offered ids are held back meanwhile, so that two threads never end with the same.
 */

#ifndef BINE_MPICH_CONTEXT_IDS_H
#define BINE_MPICH_CONTEXT_IDS_H

#include "mpich/library.h"

/* MPICH itself has no more. */
#define BINE_CONTEXT_IDS 2048
#define BINE_NO_CONTEXT_ID (-1)

/* MPI_COMM_WORLD has id 0. Only ids below `count` are ever given out. */
void bine_context_ids_open(int count);

/* Collective over the new communicator. May return BINE_NO_CONTEXT_ID, but then on all ranks. */
int bine_context_id_agree(MPI_Comm comm);

/* The same for MPI_Comm_idup, which cannot try again. */
typedef struct bine_offer_t {
    MPI_Request request;
    int word;
    uint64_t offered;
    uint64_t agreed;
} bine_offer_t;

/* Collective over the parent. `turn` is equal on all ranks, and differs between pending offers. */
void bine_context_id_start(bine_offer_t *offer, unsigned turn, MPI_Comm parent);
int bine_context_id_finish(bine_offer_t *offer);

void bine_context_id_free(int id);

#endif
