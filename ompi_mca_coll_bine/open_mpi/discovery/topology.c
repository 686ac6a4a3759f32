/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/discovery/topology.h"

#include "coll_bine.h"
#include "common/discovery/exchange.h"
#include "common/discovery/placement.h"
#include "open_mpi/settings/agreement.h"

static const bine_constraint_t bine_everywhere = {
    .reason = "the communicator has ranks of a job without bine, or with another priority"};
static const bine_constraint_t known_ranks = {.reason =
                                                  "the ranks come from a session or from several "
                                                  "jobs, and this call cannot wait to ask them"};

static bine_census_t world;
static atomic_bool is_world_known;

void mca_coll_bine_discover_world(void)
{
    /* MPI_Init enables yielding only later, and ranks that share a core would spin until then. */
    bool yields = opal_progress_set_yield_when_idle(true);
    int error = bine_census_take(&ompi_mpi_comm_world.comm, &world);
    opal_progress_set_yield_when_idle(yields);
    if (OMPI_SUCCESS != error) {
        bine_show_help("no-discovery", opal_strerror(error));
        bine_abort_job();
    }
    is_world_known = true;
}

const bine_census_t *mca_coll_bine_world(void)
{
    return is_world_known ? &world : NULL;
}

void mca_coll_bine_forget_world(void)
{
    bine_group_cache_trim();
    bine_discovery_free(&world.found);
    world = (bine_census_t){0};
    is_world_known = false;
}

static bool must_ask(const ompi_communicator_t *comm)
{
    return !bine_descends_from_world(comm) || !is_world_known;
}

bool mca_coll_bine_open_topology(mca_coll_bine_topology_t *topology, bine_comm_t *comm)
{
    if (!mca_coll_bine_is_in_all_jobs(comm->host)) {
        topology->obstacle = &bine_everywhere;
        comm->is_known = true;
    }
    return must_ask(comm->host) || NULL != world.obstacle
           || bine_discovery_derive(comm->host, &world.found, &topology->found);
}

void mca_coll_bine_close_topology(mca_coll_bine_topology_t *topology)
{
    bine_discovery_free(&topology->found);
    bine_group_cache_release(topology->group);
    topology->group = NULL;
}

static int ask_new_group(ompi_communicator_t *comm, uint64_t serial, bine_known_group_t **group)
{
    /* Free the unused group first, since its shared memory counts towards coll_bine_shm_size. */
    bine_group_cache_trim();
    bine_known_group_t *new_group = calloc(1, sizeof(*new_group));
    int error = bine_exchange_memory_verdict(NULL != new_group, comm);
    if (NULL == new_group || OMPI_SUCCESS != error
        || OMPI_SUCCESS != (error = bine_census_take(comm, &new_group->census))) {
        free(new_group);
        return OMPI_SUCCESS == error ? OMPI_ERR_OUT_OF_RESOURCE : error;
    }
    bine_group_cache_add(comm, serial, new_group);
    *group = new_group;
    return OMPI_SUCCESS;
}

static int ask_group(mca_coll_bine_topology_t *topology, ompi_communicator_t *comm)
{
    mca_coll_bine_close_topology(topology);
    uint64_t serial;
    int error = bine_group_cache_find(comm, &topology->group, &serial);
    if (OMPI_SUCCESS == error && NULL == topology->group) {
        error = ask_new_group(comm, serial, &topology->group);
    }
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_census_t *group = &topology->group->census;
    return NULL != group->obstacle || bine_discovery_share(comm, &group->found, &topology->found)
               ? OMPI_SUCCESS
               : OMPI_ERR_OUT_OF_RESOURCE;
}

static int discover(mca_coll_bine_topology_t *topology, bine_comm_t *comm, bool is_derived)
{
    int error = is_derived ? OMPI_SUCCESS : ask_group(topology, comm->host);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_census_t *group = is_derived ? &world : &topology->group->census;
    topology->obstacle = group->obstacle;
    if (NULL != group->obstacle) {
        return OMPI_SUCCESS;
    }
    bine_comm_place(comm, &group->model, &topology->found, &topology->grid, is_derived);
    return OMPI_SUCCESS;
}

/*
 * Whether a call may wait for the other ranks to exchange locations. By default, only one that
 * synchronises them anyway may. With a forced algorithm, any may that programs do not skip.
 */
static bool may_wait_to_ask(bine_collective_t collective, bine_form_t form)
{
    int forced = bine_forced_algorithm(collective);
    if (BINE_AUTO == forced || BINE_FALLBACK == forced) {
        return BINE_BLOCKING == form && bine_collective_in(collective, BINE_SYNCHRONISING);
    }
    return BINE_BLOCKING != form || !bine_collective_in(collective, BINE_SKIPPABLE);
}

int mca_coll_bine_complete_topology(mca_coll_bine_topology_t *topology, bine_comm_t *comm,
                                    bine_collective_t collective, bine_form_t form,
                                    const bine_constraint_t **obstacle)
{
    bool is_derived = !must_ask(comm->host);
    bool is_known = atomic_load_explicit(&comm->is_known, memory_order_acquire);
    /*
     * MPI_Comm_idup's nonblocking calls may come before the exchange on one rank and after it on
     * another. So nonblocking calls never use the result of an exchange.
     */
    if (!is_derived
        && (BINE_NONBLOCKING == form || (!is_known && !may_wait_to_ask(collective, form)))) {
        *obstacle = &known_ranks;
        return OMPI_SUCCESS;
    }
    int error = OMPI_SUCCESS;
    if (!is_known) {
        /* MPI_Comm_idup may call from another thread. No message is sent under the lock. */
        static bine_lock_t lock = BINE_UNLOCKED;
        if (is_derived) {
            bine_lock(&lock);
        }
        error = comm->is_known ? OMPI_SUCCESS : discover(topology, comm, is_derived);
        comm->is_known = OMPI_SUCCESS == error;
        if (is_derived) {
            bine_unlock(&lock);
        }
    }
    *obstacle = topology->obstacle;
    return error;
}
