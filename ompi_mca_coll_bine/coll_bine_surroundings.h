/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Where a communicator's ranks are, and whether bine is safe there. */

#ifndef MCA_COLL_BINE_SURROUNDINGS_H
#define MCA_COLL_BINE_SURROUNDINGS_H

#include "coll_bine.h"
#include "runtime/group_cache.h"

/* Starts zeroed. */
typedef struct mca_coll_bine_surroundings_t {
    atomic_bool is_known;
    const bine_constraint_t *hazard; /* why bine must serve no call, or NULL */
    const bine_grid_t *grid;
    const bine_model_t *model;
    uint64_t fingerprint;
    bine_discovery_t found;
    bine_known_group_t *group; /* held, if that is where `found` comes from */
    bine_grid_t grid_storage;
} mca_coll_bine_surroundings_t;

static inline void mca_coll_bine_place_call(const mca_coll_bine_surroundings_t *surroundings,
                                            bine_call_t *call)
{
    call->model = surroundings->model;
    call->bound = BINE_AS_MODELLED;
    call->topology = surroundings->found.topology;
    call->grid = surroundings->grid;
    call->lacks_shared_memory = surroundings->found.lacks_shared_memory;
}

/* Once for the process, before and after all communicators. */
void mca_coll_bine_prepare_surroundings(void);
void mca_coll_bine_forget_world(void);

/* Collective, in MPI_Init. Stops the job if it fails. */
void mca_coll_bine_discover_world(void);

/* NULL before then. */
const bine_known_group_t *mca_coll_bine_world(void);

/* Whether mca_coll_bine_discover() has to ask the communicator's other ranks. */
bool mca_coll_bine_needs_exchange(const ompi_communicator_t *comm);

/*
 * Whether it would have to, in a call that may not wait for them. By default a call may only if it
 * waits for all ranks anyway. With an algorithm forced, all do that can.
 */
static inline bool mca_coll_bine_cannot_ask(const mca_coll_bine_surroundings_t *surroundings,
                                            bine_collective_t collective, bine_form_t form,
                                            const ompi_communicator_t *comm)
{
    /* MPI_Comm_idup's calls may come before the exchange on one rank, and after it on another. */
    if (BINE_NONBLOCKING == form) {
        return mca_coll_bine_needs_exchange(comm);
    }
    if (atomic_load_explicit(&surroundings->is_known, memory_order_acquire)
        || !mca_coll_bine_needs_exchange(comm)) {
        return false;
    }
    int forced = mca_coll_bine_forced(collective);
    if (BINE_AUTO == forced || BINE_FALLBACK == forced) {
        return BINE_BLOCKING != form || !bine_collective_in(collective, BINE_SYNCHRONISING);
    }
    return BINE_BLOCKING == form && bine_collective_in(collective, BINE_SKIPPABLE);
}

/* When a module is enabled: does all that needs no other rank. False if out of memory. */
bool mca_coll_bine_open_surroundings(ompi_communicator_t *comm,
                                     mca_coll_bine_surroundings_t *surroundings);
void mca_coll_bine_close_surroundings(mca_coll_bine_surroundings_t *surroundings);

/* At the first call, since a Cartesian communicator has no grid before. */
int mca_coll_bine_discover(ompi_communicator_t *comm, mca_coll_bine_surroundings_t *surroundings);

#endif
