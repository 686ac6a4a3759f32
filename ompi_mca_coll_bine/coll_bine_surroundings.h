/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Where a communicator's ranks are, and whether bine is safe there. */

#ifndef MCA_COLL_BINE_SURROUNDINGS_H
#define MCA_COLL_BINE_SURROUNDINGS_H

#include "runtime/discovery.h"
#include "select/constraints.h"

/* Starts zeroed. */
typedef struct mca_coll_bine_surroundings_t {
    atomic_bool is_known;
    const bine_constraint_t *hazard; /* why bine must serve no call, or NULL */
    const bine_grid_t *grid;
    uint64_t fingerprint;
    bine_discovery_t found;
    bine_grid_t grid_storage;
} mca_coll_bine_surroundings_t;

/* Once for the process, before and after all communicators. */
void mca_coll_bine_prepare_surroundings(void);
void mca_coll_bine_forget_world(void);

/* Collective, in MPI_Init. Stops the job if it fails. */
void mca_coll_bine_discover_world(void);

const mca_coll_bine_surroundings_t *mca_coll_bine_world(void);

/* Whether mca_coll_bine_discover() has to ask the communicator's other ranks. */
bool mca_coll_bine_needs_exchange(const ompi_communicator_t *comm);

/* Whether it would have to, in a call that may not wait for them or that some may never see. */
static inline bool mca_coll_bine_cannot_ask(bine_collective_t collective, bine_form_t form,
                                            const ompi_communicator_t *comm)
{
    return (BINE_BLOCKING == form ? bine_collective_in(collective, BINE_SKIPPABLE)
                                  : BINE_NONBLOCKING == form)
           && mca_coll_bine_needs_exchange(comm);
}

/* When a module is enabled: does what takes time for every rank. A failure is left to the next. */
void mca_coll_bine_anticipate(ompi_communicator_t *comm,
                              mca_coll_bine_surroundings_t *surroundings);

/* At the first call, since a Cartesian communicator has no grid before. */
int mca_coll_bine_discover(ompi_communicator_t *comm, mca_coll_bine_surroundings_t *surroundings);

#endif
