/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What bine keeps for each communicator that derives from MPI_COMM_WORLD. It is found by its handle
 * in a table, and not in an attribute, which would be slower, and which the program's own callbacks
 * might see half made or half freed. Calls on any other communicator go straight to the library.
 */

#ifndef BINE_MPICH_COMMUNICATOR_H
#define BINE_MPICH_COMMUNICATOR_H

#include "common/discovery/census.h"
#include "diagnosis/observed.h"
#include "mpich/context_ids.h"
#include "mpich/handle_table.h"

typedef struct bine_mpich_comm_t {
    bine_handle_entry_t entry;
    bine_host_comm_t host;
    bine_comm_t comm;
    _Atomic int64_t references;
    const bine_constraint_t *obstacle;      /* why bine serves none of its calls, or NULL */
    const bine_constraint_t *call_obstacle; /* the same for the current call */
    bool is_pending; /* it is from MPI_Comm_idup, and `offer` has not been finished */
    bine_offer_t offer;
    unsigned duplicates; /* by MPI_Comm_idup */
    bine_memory_t types; /* for the current call, if it has one for each block */
    bine_discovery_t found;
    bine_grid_t grid;
    bine_observed_t observed;
} bine_mpich_comm_t;

extern BINE_HIDDEN bine_handle_table_t bine_mpich_comms;

/* What MPI_Init has found out about the ranks of MPI_COMM_WORLD. */
extern BINE_HIDDEN bine_census_t bine_mpich_census;

static inline bine_mpich_comm_t *bine_mpich_find(bine_word_t handle)
{
    return (bine_mpich_comm_t *) bine_handle_find(&bine_mpich_comms, (int) handle);
}

/* Makes a structure with the ranks of `like`. NULL if any of them is of another job. */
bine_mpich_comm_t *bine_mpich_comm_create(MPI_Comm like);

/* Puts it into the table. */
void bine_mpich_comm_add(bine_mpich_comm_t *own, MPI_Comm handle);

/* Makes it ready for calls. */
void bine_mpich_comm_open(bine_mpich_comm_t *own, int context_id);

/* Does that for one from MPI_Comm_idup, when it is first needed. */
static inline void bine_mpich_comm_settle(bine_mpich_comm_t *own)
{
    if (BINE_UNLIKELY(own->is_pending)) {
        own->is_pending = false;
        bine_mpich_comm_open(own, bine_context_id_finish(&own->offer));
    }
}

/* Collective: all of the above, for a new communicator. `parent` may be NULL. */
void bine_mpich_adopt(MPI_Comm handle, const bine_mpich_comm_t *parent);

/* Why bine cannot serve one more call of this form, or NULL. */
const bine_constraint_t *bine_mpich_form_obstacle(const bine_host_comm_t *comm, bine_form_t form);

/* Takes it out of the table. It is freed once no request needs it. */
void bine_mpich_comm_remove(bine_mpich_comm_t *own);

#endif
