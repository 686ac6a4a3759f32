/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/context_ids.h"

#include "mpich/messages.h"

#define WORD_BITS 64
#define WORDS (BINE_CONTEXT_IDS / WORD_BITS)

/* Pending offers may hold ids for long, so each gets few, and only of the bitmap's upper half. */
#define OFFER_BITS 8
#define OFFERS (BINE_CONTEXT_IDS / 2 / OFFER_BITS)

static _Atomic uint64_t free_ids[WORDS];

void bine_context_id_free(int id)
{
    free_ids[id / WORD_BITS] |= UINT64_C(1) << id % WORD_BITS;
}

void bine_context_ids_open(int count)
{
    for (int id = 1; id < count; ++id) {
        bine_context_id_free(id);
    }
}

static void start(bine_offer_t *offer, int word, uint64_t bits, MPI_Comm comm)
{
    *offer = (bine_offer_t){.request = MPI_REQUEST_NULL,
                            .word = word,
                            .offered = atomic_fetch_and(&free_ids[word], ~bits) & bits};
    bine_pmpi.Iallreduce(&offer->offered, &offer->agreed, 1, MPI_UINT64_T, MPI_BAND, comm,
                         &offer->request);
}

int bine_context_id_finish(bine_offer_t *offer)
{
    bool has_failed = MPI_SUCCESS != bine_mpich_wait(&offer->request, MPI_STATUS_IGNORE);
    uint64_t lowest = has_failed ? 0 : offer->agreed & -offer->agreed;
    free_ids[offer->word] |= offer->offered & ~lowest;
    return 0 == lowest ? BINE_NO_CONTEXT_ID : offer->word * WORD_BITS + __builtin_ctzll(lowest);
}

int bine_context_id_agree(MPI_Comm comm)
{
    int id = BINE_NO_CONTEXT_ID;
    /* A second pass finds the words that another thread was holding in the first. */
    for (int round = 0; round < 2 * WORDS && BINE_NO_CONTEXT_ID == id; ++round) {
        bine_offer_t offer;
        start(&offer, round % WORDS, UINT64_MAX, comm);
        id = bine_context_id_finish(&offer);
    }
    return id;
}

void bine_context_id_start(bine_offer_t *offer, unsigned turn, MPI_Comm parent)
{
    int first = BINE_CONTEXT_IDS / 2 + (int) (turn % OFFERS) * OFFER_BITS;
    start(offer, first / WORD_BITS, ((UINT64_C(1) << OFFER_BITS) - 1) << first % WORD_BITS, parent);
}
