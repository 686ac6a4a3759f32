/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/communicator.h"

#include "common/discovery/placement.h"
#include "common/messages.h"
#include "diagnosis/lifetime.h"
#include "mpich/bell_thread.h"
#include "mpich/messages.h"
#include "mpich/progress.h"
#include "mpich/topology.h"

#include <stdlib.h>

static const bine_constraint_t free_context_id = {
    .reason = "bine had no context id left when the communicator was made"};
static const bine_constraint_t hook = {
    .reason = "this MPI library has no MPIX_Async_start, so bine could not advance the request"};
static const bine_constraint_t free_tag = {.reason = "the communicator has no tag left for it"};
static const bine_constraint_t no_stock_profile = {.reason = "BINE_PROFILE_STOCK is set"};

bine_handle_table_t bine_mpich_comms = {.lock = BINE_UNLOCKED};
bine_census_t bine_mpich_census;

static bine_mpich_comm_t *owner_of(const bine_host_comm_t *host)
{
    return (bine_mpich_comm_t *) ((char *) host - offsetof(bine_mpich_comm_t, host));
}

/* The other ranks would serve the communicator's calls, and wait for this one. */
static _Noreturn void stop_for_memory(void)
{
    bine_show_help("no-discovery", "out of memory");
    bine_abort_job();
    abort();
}

/* False if a rank is of another job. Leaves the group NULL if it is that of the world. */
static bool translate_ranks(MPI_Comm handle, bine_host_comm_t *host)
{
    size_t bytes = (size_t) host->size * sizeof(int);
    bine_host_group_t *group = malloc(sizeof(*group) + bytes);
    int *ranks = malloc(bytes);
    if (NULL == group || NULL == ranks) {
        stop_for_memory();
    }
    for (int rank = 0; rank < host->size; ++rank) {
        ranks[rank] = rank;
    }
    MPI_Group groups[2];
    bine_pmpi.Comm_group(handle, &groups[0]);
    bine_pmpi.Comm_group(MPI_COMM_WORLD, &groups[1]);
    bine_pmpi.Group_translate_ranks(groups[0], host->size, ranks, groups[1], group->world_ranks);
    bine_pmpi.Group_free(&groups[0]);
    bine_pmpi.Group_free(&groups[1]);

    bool is_in_world = true;
    for (int rank = 0; rank < host->size; ++rank) {
        is_in_world &= MPI_UNDEFINED != group->world_ranks[rank];
    }
    bool is_world =
        host->size == bine_host_process_count() && 0 == memcmp(ranks, group->world_ranks, bytes);
    free(ranks);
    if (is_world || !is_in_world) {
        free(group);
    } else {
        group->references = 1;
        host->group = group;
    }
    return is_in_world;
}

bine_mpich_comm_t *bine_mpich_comm_create(MPI_Comm like)
{
    bine_host_comm_t host = {.handle = MPI_COMM_NULL, .next_tag = BINE_HOST_SPARE_TAG - 1};
    bine_pmpi.Comm_rank(like, &host.rank);
    bine_pmpi.Comm_size(like, &host.size);
    if (!translate_ranks(like, &host)) {
        return NULL;
    }
    bine_mpich_read_degrees(like, &host);
    bine_mpich_comm_t *own = calloc(1, sizeof(*own));
    if (NULL == own) {
        stop_for_memory();
    }
    own->host = host;
    own->references = 1;
    bine_comm_open(&own->comm, &own->host);
    bine_channels_open(&own->comm.channels, &own->host);
    return own;
}

void bine_mpich_comm_add(bine_mpich_comm_t *own, MPI_Comm handle)
{
    own->host.handle = handle;
    bine_handle_add(&bine_mpich_comms, &own->entry, handle);
}

void bine_mpich_comm_open(bine_mpich_comm_t *own, int context_id)
{
    own->host.context_id = context_id;
    own->obstacle =
        BINE_NO_CONTEXT_ID == context_id ? &free_context_id : bine_mpich_census.obstacle;
    if (NULL == own->obstacle) {
        bine_mpich_enter();
        if (!bine_discovery_derive(&own->host, &bine_mpich_census.found, &own->found)) {
            stop_for_memory();
        }
        bine_mpich_leave();
    }
    if (bine_is_observing() && BINE_NO_CONTEXT_ID != context_id) {
        bine_diagnosis_add(&own->observed, &own->comm, true, true);
    }
}

void bine_mpich_adopt(MPI_Comm handle, const bine_mpich_comm_t *parent)
{
    bine_mpich_comm_t *own = bine_mpich_comm_create(handle);
    if (NULL != own) {
        own->host.was_made_fatal = NULL != parent && parent->host.was_made_fatal;
        bine_mpich_comm_add(own, handle);
        bine_mpich_comm_open(own, bine_context_id_agree(handle));
    }
}

void bine_mpich_comm_remove(bine_mpich_comm_t *own)
{
    bine_mpich_comm_settle(own);
    bine_handle_take(&bine_mpich_comms, own->host.handle);
    /* The watchdog asks for the names of communicators under this lock. */
    bine_lock(&bine_observed_lock);
    own->host.handle = MPI_COMM_NULL;
    bine_unlock(&bine_observed_lock);
    bine_host_release(&own->host);
}

void bine_host_retain(bine_host_comm_t *comm)
{
    bine_add_to(&owner_of(comm)->references, 1);
}

void bine_host_release(bine_host_comm_t *comm)
{
    bine_mpich_comm_t *own = owner_of(comm);
    if (0 != bine_add_to(&own->references, -1)) {
        return;
    }
    if (NULL != own->observed.comm) {
        bine_diagnosis_remove(&own->observed, 0 == comm->context_id);
    }
    bine_comm_close(&own->comm);
    free((void *) own->comm.neighbors.ranks);
    bine_memory_free(&own->types);
    bine_mpich_enter();
    bine_discovery_free(&own->found);
    bine_mpich_leave();
    bine_host_release_group(comm->group);
    if (comm->context_id > 0) {
        bine_context_id_free(comm->context_id);
    }
    free(own);
}

void bine_host_retain_group(bine_host_group_t *group)
{
    group->references++;
}

void bine_host_release_group(bine_host_group_t *group)
{
    if (NULL != group && 0 == --group->references) {
        free(group);
    }
}

const char *bine_host_comm_name(const bine_host_comm_t *comm)
{
    static _Thread_local char name[MPI_MAX_OBJECT_NAME];
    return MPI_COMM_NULL != comm->handle
                   && MPI_SUCCESS == bine_pmpi.Comm_get_name(comm->handle, name, &(int){0})
               ? name
               : "";
}

const bine_constraint_t *bine_mpich_form_obstacle(const bine_host_comm_t *comm, bine_form_t form)
{
    /* A persistent request takes the next tag. The rings of nonblocking ones end before those. */
    const bine_ring_t *last_ring = &owner_of(comm)->comm.channels.internal;
    int last_tag =
        BINE_PERSISTENT == form ? -comm->next_tag : BINE_RING_TAGS - 1 - last_ring->first_tag;
    return BINE_BLOCKING == form                 ? NULL
           : BINE_NO_HOOK == bine_mpich_hook     ? &hook
           : last_tag >= bine_mpich_context_tags ? &free_tag
                                                 : NULL;
}

int bine_host_prepare(bine_comm_t *comm, bine_collective_t collective, bine_form_t form,
                      const bine_constraint_t **obstacle)
{
    (void) form;
    bine_mpich_comm_t *own = owner_of(comm->host);
    if (!comm->is_known) {
        if (NULL == own->obstacle) {
            bine_comm_place(comm, &bine_mpich_census.model, &own->found, &own->grid, true);
        }
        comm->is_known = true;
    }
    if (bine_collective_has_neighbors(collective) && NULL == comm->neighbors.ranks
        && !bine_mpich_read_neighbors(comm)) {
        return BINE_NO_MEMORY;
    }
    *obstacle = NULL != own->obstacle         ? own->obstacle
                : bine_settings.profile_stock ? &no_stock_profile
                                              : own->call_obstacle;
    return BINE_SUCCESS;
}

int bine_host_refuse(bine_comm_t *comm, const bine_arguments_t *arguments, bine_counter_t *counter)
{
    (void) arguments;
    bine_announce_refusal(comm->host, counter);
    /* The first rank to return the error may end the job, so the message must be out by then. */
    if (bine_settings.strict && BINE_NONBLOCKING != counter->form) {
        bine_pmpi.Barrier(comm->host->handle);
    }
    return bine_settings.strict ? MPI_ERR_UNSUPPORTED_OPERATION : BINE_SUCCESS;
}
