/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A module's life: it is created by the query for a new communicator, enabled after the modules of
 * lower priority, and destroyed when the communicator lets go of it.
 */

#include "coll_bine.h"

#include "runtime/shm/segment.h"

#include <string.h>

#define SAVE_FALLBACK(name)                                                                        \
    if (NULL == comm->c_coll->coll_##name) {                                                       \
        mca_coll_bine_log(1, "stepping aside: no other component offers %s", #name);               \
        return OMPI_ERR_NOT_FOUND;                                                                 \
    }                                                                                              \
    module->fallback.name.function = comm->c_coll->coll_##name;                                    \
    module->fallback.name.module = comm->c_coll->coll_##name##_module;                             \
    OBJ_RETAIN(module->fallback.name.module);

#define RELEASE_FALLBACK(name)                                                                     \
    if (NULL != module->fallback.name.module) {                                                    \
        OBJ_RELEASE(module->fallback.name.module);                                                 \
    }

/* The communicator is not active yet: it can neither send nor tell its topology. */
static int module_enable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    mca_coll_bine_module_t *module = (mca_coll_bine_module_t *) base;
    MCA_COLL_BINE_FOREACH(SAVE_FALLBACK)
    return OMPI_SUCCESS;
}

static void module_construct(mca_coll_bine_module_t *module)
{
    memset(&module->surroundings, 0, sizeof(module->surroundings));
    memset(&module->fallback, 0, sizeof(module->fallback));
    static _Atomic uint64_t modules_so_far;
    module->serial = ++modules_so_far;
    module->shm = NULL;
    module->shm_state = 0 == mca_coll_bine_component.shm_size ? BINE_SHM_MISSING : BINE_SHM_UNTRIED;
    module->calls_without_shm = 0;
    module->handed_over_alltoallv.tally = NULL;
    module->super.coll_module_enable = module_enable;
    mca_coll_bine_set_entries(&module->super);
}

static void module_destruct(mca_coll_bine_module_t *module)
{
    MCA_COLL_BINE_FOREACH(RELEASE_FALLBACK)
    bine_shm_destroy(module->shm);
    bine_discovery_free(&module->surroundings.found);
}

OBJ_CLASS_INSTANCE(mca_coll_bine_module_t, mca_coll_base_module_t, module_construct,
                   module_destruct);

static int enable_nothing(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    (void) base;
    (void) comm;
    return OMPI_SUCCESS;
}

/* A query cannot fail, and to decline would pair this rank's fallback with its peers' bine. */
static mca_coll_base_module_t *starved_module(void)
{
    static mca_coll_bine_module_t module = {
        .super = {.super = OPAL_OBJ_STATIC_INIT(mca_coll_bine_module_t),
                  .coll_module_enable = enable_nothing},
        .serial = MCA_COLL_BINE_STARVED};
    mca_coll_bine_set_entries(&module.super);
    OBJ_RETAIN(&module);
    return &module.super;
}

mca_coll_base_module_t *mca_coll_bine_comm_query(ompi_communicator_t *comm, int *priority)
{
    *priority = mca_coll_bine_component.priority;
    if (OMPI_COMM_IS_INTER(comm) || *priority < 0) {
        return NULL;
    }
    mca_coll_bine_module_t *module = OBJ_NEW(mca_coll_bine_module_t);
    return NULL == module ? starved_module() : &module->super;
}
