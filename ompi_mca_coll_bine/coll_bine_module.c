/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A module is created by the query for a new communicator, enabled after the modules of lower
 * priority, and destroyed when the communicator releases it.
 */

#include "coll_bine_module.h"

#include "common/lifetime.h"
#include "common/messages.h"
#include "engine/run/progress.h"
#include "open_mpi/diagnosis/lifetime.h"
#include "open_mpi/discovery/neighborhood.h"
#include "open_mpi/request.h"

#include <stdlib.h>
#include <string.h>

/* Open MPI starts without the neighbourhood functions, if no component offers them. */
#define CHECK_FALLBACK(constant, name, traits)                                                     \
    if (NULL == comm->c_coll->coll_##name && !bine_collective_has_neighbors(BINE_##constant)) {    \
        bine_log(1, "stepping aside: no other component offers %s", #name);                        \
        return OMPI_ERR_NOT_FOUND;                                                                 \
    }

#define SAVE(name)                                                                                 \
    module->fallback.name.function = comm->c_coll->coll_##name;                                    \
    module->fallback.name.module = retained(comm->c_coll->coll_##name##_module);
#define SAVE_FALLBACKS(constant, name, traits) MCA_COLL_BINE_FORMS(SAVE, name)

#define RELEASE(name) release(module->fallback.name.module);
#define RELEASE_FALLBACKS(constant, name, traits) MCA_COLL_BINE_FORMS(RELEASE, name)

#define RESTORE(name)                                                                              \
    BINE_UNINSTALL(comm, base, name, module->fallback.name.function, module->fallback.name.module);
#define RESTORE_FALLBACKS(constant, name, traits) MCA_COLL_BINE_FORMS(RESTORE, name)

/*
 * bine skips this many tags, because Open MPI also uses some of them as constants: topo/base -50
 * and -51, ompio -100 to -103, treematch -111 to -114, and 4.1's communicators -31078 to -31080.
 */
#define TAGS_WITH_OTHER_USES 31100

static const bine_constraint_t ordered_messages = {
    .reason = "the communicator allows overtaking, which this Open MPI applies to collectives too"};

static const bine_constraint_t no_stock_profile = {.reason = "coll_bine_profile_stock is set"};

static mca_coll_bine_module_t *world_module;

static mca_coll_base_module_t *retained(mca_coll_base_module_t *module)
{
    if (NULL != module) {
        OBJ_RETAIN(module);
    }
    return module;
}

static void release(mca_coll_base_module_t *module)
{
    if (NULL != module) {
        OBJ_RELEASE(module);
    }
}

/* Except for MPI_COMM_WORLD, the communicator cannot send yet and has no MPI topology yet. */
static int module_enable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    mca_coll_bine_module_t *module = (mca_coll_bine_module_t *) base;
    BINE_COLLECTIVES(CHECK_FALLBACK)
    if (&ompi_mpi_comm_world.comm == comm) {
        mca_coll_bine_discover_world();
        world_module = module;
    }
    if (!module->is_stand_in) {
        BINE_COLLECTIVES(SAVE_FALLBACKS)
        bine_comm_open(&module->comm, comm);
        module->is_stand_in = !mca_coll_bine_open_topology(&module->topology, &module->comm);
    }
    if (module->is_stand_in) {
        /* This rank has missed a generation of the context id, so keep the id from being reused. */
        OBJ_RETAIN(comm);
    } else if (NULL == module->topology.obstacle) {
        /* A rank without bine would reserve no tags, and libnbc needs equal tags on all ranks. */
        (void) bine_host_reserve_tags(comm, TAGS_WITH_OTHER_USES);
        bine_channels_open(&module->comm.channels, comm);
    }
    if (bine_is_observing() && !module->is_stand_in) {
        mca_coll_bine_observe(&module->observed, &module->comm, NULL == module->topology.obstacle);
    }
    if (bine_settings.progress_thread) {
        bine_start_progress_thread(bine_has_threads());
    }
    mca_coll_bine_install(module, comm);
    return OMPI_SUCCESS;
}

static int module_disable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    __opal_attribute_unused__ const mca_coll_bine_module_t *module =
        (mca_coll_bine_module_t *) base;
    BINE_COLLECTIVES(RESTORE_FALLBACKS)
    return OMPI_SUCCESS;
}

static void module_construct(mca_coll_bine_module_t *module)
{
    memset((char *) module + sizeof(module->super), 0, sizeof(*module) - sizeof(module->super));
    module->super.coll_module_enable = module_enable;
    module->super.coll_module_disable = module_disable;
}

static void module_destruct(mca_coll_bine_module_t *module)
{
    /* Stop the thread here: the component is closed only after the PML has dropped its peers. */
    if (world_module == module) {
        bine_progress_stop_thread();
        world_module = NULL;
    }
    mca_coll_bine_stop_observing(&module->observed);
    BINE_COLLECTIVES(RELEASE_FALLBACKS)
    bine_comm_close(&module->comm);
    free((void *) module->comm.neighbors.ranks);
    mca_coll_bine_close_topology(&module->topology);
}

static OBJ_CLASS_INSTANCE(mca_coll_bine_module_t, mca_coll_base_module_t, module_construct,
                          module_destruct);

mca_coll_base_module_t *mca_coll_bine_comm_query(ompi_communicator_t *comm, int *priority)
{
    /*
     * A query cannot return an error, and a rank that declined would run other algorithms than its
     * peers. So if memory runs out it gets this module, whose calls fail.
     */
    static mca_coll_bine_module_t stand_in = {
        .super = {.super = OPAL_OBJ_STATIC_INIT(mca_coll_bine_module_t),
                  .coll_module_enable = module_enable},
        .is_stand_in = true};

    *priority = bine_settings.priority;
    if (OMPI_COMM_IS_INTER(comm) || *priority < 0) {
        return NULL;
    }
    mca_coll_bine_module_t *module = OBJ_NEW(mca_coll_bine_module_t);
    return NULL == module ? retained(&stand_in.super) : &module->super;
}

static mca_coll_bine_module_t *module_of(bine_comm_t *comm)
{
    return (mca_coll_bine_module_t *) ((char *) comm - offsetof(mca_coll_bine_module_t, comm));
}

int bine_host_prepare(bine_comm_t *comm, bine_collective_t collective, bine_form_t form,
                      const bine_constraint_t **obstacle)
{
    mca_coll_bine_module_t *module = module_of(comm);
    if (module->is_stand_in
        || (bine_collective_has_neighbors(collective) && NULL == comm->neighbors.ranks
            && !mca_coll_bine_read_neighbors(comm))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    int error =
        mca_coll_bine_complete_topology(&module->topology, comm, collective, form, obstacle);
    if (NULL == *obstacle && bine_host_may_reorder(comm->host)) {
        *obstacle = &ordered_messages;
    }
    if (NULL == *obstacle && bine_settings.profile_stock) {
        *obstacle = &no_stock_profile;
    }
    return error;
}

int bine_host_refuse(bine_comm_t *comm, const bine_arguments_t *arguments, bine_counter_t *counter)
{
    bool can_wait = BINE_NONBLOCKING != counter->form;
    bool strict = bine_settings.strict;
    if (!can_wait && mca_coll_bine_may_be_internal(arguments)) {
        return OMPI_SUCCESS;
    }
    bine_announce_refusal(comm->host, counter);
    /* The first rank to return the error may end the job, so the message must be out by then. */
    if (strict && can_wait) {
        const mca_coll_bine_module_t *module = module_of(comm);
        module->fallback.barrier.function(comm->host, module->fallback.barrier.module);
    }
    return strict ? MPI_ERR_UNSUPPORTED_OPERATION : OMPI_SUCCESS;
}
