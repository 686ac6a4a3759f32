/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the engine keeps for each communicator. */

#ifndef BINE_ENGINE_CALLS_COMMUNICATOR_H
#define BINE_ENGINE_CALLS_COMMUNICATOR_H

#include "core/compose/model.h"
#include "core/select/tuner.h"
#include "engine/calls/channels.h"
#include "engine/calls/trials.h"

typedef struct bine_comm_t {
    bine_host_comm_t *host;

    /* bine_host_prepare() fills these in at the first call that allows it, and sets `is_known`. */
    atomic_bool is_known;
    const bine_model_t *model;
    const bine_topology_t *topology;
    const bine_grid_t *grid;
    uint64_t fingerprint; /* a hash of the model, the topology and the grid */
    bool lacks_shared_memory;
    bine_shm_access_t shm_access;
    /* It fills in these two at the first neighbourhood collective. */
    bine_neighbors_t neighbors;
    uint64_t neighbors_fingerprint;

    bine_channels_t channels;
    uint64_t serial; /* see engine/calls/repeat.h */
    bine_trials_t *trials;
    uint64_t calls_to_agreement; /* counts down the synchronising calls; see core/select/tuner.h */
    uint64_t requests;           /* how many requests so far might follow the tuner */
    bool is_tuning;
    bine_tuner_t *tuner; /* NULL until tuning starts, or if memory ran out */
} bine_comm_t;

/* `comm` must be zeroed. The host opens the channels itself, unless it hands all calls over. */
void bine_comm_open(bine_comm_t *comm, bine_host_comm_t *host);
void bine_comm_close(bine_comm_t *comm);

/* Makes the communicator forget its repeated calls, since they might now be served differently. */
void bine_comm_forget_repeats(bine_comm_t *comm);

/* Adds to a call where its ranks are, and what their network costs. */
static inline void bine_comm_locate(const bine_comm_t *comm, bine_call_t *call)
{
    call->model = comm->model;
    call->bound = BINE_AS_MODELLED;
    call->topology = comm->topology;
    call->grid = comm->grid;
    call->fingerprint = comm->fingerprint;
    call->lacks_shared_memory = comm->lacks_shared_memory;
}

#endif
