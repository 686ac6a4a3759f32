/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A module's life: it is created by the query for a new communicator, enabled after the modules of
 * lower priority, and destroyed when the communicator lets go of it.
 */

#include "coll_bine_module.h"

#include "coll_bine.h"
#include "runtime/progress.h"
#include "runtime/repeat.h"

#include <stdlib.h>
#include <string.h>

/* Open MPI starts without the neighbourhood functions, if no component offers them. */
#define CHECK_FALLBACK(constant, name, traits)                                                     \
    if (NULL == comm->c_coll->coll_##name && !bine_collective_has_neighbors(BINE_##constant)) {    \
        mca_coll_bine_log(1, "stepping aside: no other component offers %s", #name);               \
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

static void start_progress_thread(void)
{
    const char *topic = !bine_has_threads()             ? "no-thread-level"
                        : !bine_progress_start_thread() ? "no-thread"
                                                        : NULL;
    static atomic_flag was_said = ATOMIC_FLAG_INIT;
    if (NULL != topic && 0 == bine_process_rank() && !atomic_flag_test_and_set(&was_said)) {
        mca_coll_bine_show_help(topic);
    }
}

/* No communicator but the world is active yet: it can neither send nor tell its topology. */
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
        module->is_stand_in = !mca_coll_bine_open_surroundings(comm, &module->surroundings);
    }
    if (module->is_stand_in) {
        /* This rank has lost count of the context id's lives, so the id must never come again. */
        OBJ_RETAIN(comm);
    } else if (NULL == module->surroundings.hazard) {
        /* Ranks without bine take no tags, and libnbc needs all ranks to have the same ones left.
         */
        bine_channels_open(&module->channels, comm);
    }
    if (mca_coll_bine_component.progress_thread) {
        start_progress_thread();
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
    module->serial = bine_repeats_new_serial();
    module->calls_to_agreement = 0 == mca_coll_bine_component.adapt ? UINT64_MAX
                                 : mca_coll_bine_component.adapt_restlessly
                                     ? 2
                                     : BINE_UNTUNED_CALLS + 1;
}

static void module_destruct(mca_coll_bine_module_t *module)
{
    /* The component is closed only after the PML has let go of its peers. */
    if (world_module == module) {
        bine_progress_stop_thread();
        world_module = NULL;
    }
    BINE_COLLECTIVES(RELEASE_FALLBACKS)
    free(module->trials);
    bine_tuner_free(module->tuner);
    bine_neighborhood_free(&module->neighborhood);
    mca_coll_bine_close_surroundings(&module->surroundings);
}

static OBJ_CLASS_INSTANCE(mca_coll_bine_module_t, mca_coll_base_module_t, module_construct,
                          module_destruct);

mca_coll_base_module_t *mca_coll_bine_comm_query(ompi_communicator_t *comm, int *priority)
{
    /* A query cannot fail, and to decline would pair this rank's fallback with its peers' bine. */
    static mca_coll_bine_module_t stand_in = {
        .super = {.super = OPAL_OBJ_STATIC_INIT(mca_coll_bine_module_t),
                  .coll_module_enable = module_enable},
        .is_stand_in = true};

    *priority = mca_coll_bine_component.priority;
    if (OMPI_COMM_IS_INTER(comm) || *priority < 0) {
        return NULL;
    }
    mca_coll_bine_module_t *module = OBJ_NEW(mca_coll_bine_module_t);
    return NULL == module ? retained(&stand_in.super) : &module->super;
}
