/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The component's life: Open MPI registers its parameters, opens it, asks once whether it can run
 * at all and then for a module for each new communicator, and closes it in MPI_Finalize.
 */

#include "coll_bine_component.h"

#include "coll_bine.h"
#include "coll_bine_findings.h"
#include "coll_bine_module.h"
#include "coll_bine_profile.h"
#include "workarounds/workarounds.h"
#include "settings/agreement.h"
#include "settings/devices.h"
#include "settings/pml.h"
#include "settings/priorities.h"
#include "settings/single_copy.h"
#include "settings/stock_algorithms.h"
#include "settings/variables.h"
#include "runtime/pool.h"
#include "runtime/repeat.h"
#include "runtime/request.h"

static bool is_open;

static int component_register(void)
{
    if (MCA_COLL_BINE_FITS_NOTHING == mca_coll_bine_fit()) {
        return OMPI_ERR_NOT_AVAILABLE;
    }
    mca_coll_bine_register_counters();
    return mca_coll_bine_register_parameters();
}

static int component_open(void)
{
    /* This comes first, so that a job with "bine,tuned" can run without bine. */
    mca_coll_bine_add_required_components();
    if (MCA_COLL_BINE_FITS != mca_coll_bine_fit()) {
        return OMPI_ERR_NOT_AVAILABLE;
    }
    is_open = true;
    bine_cache_open(&mca_coll_bine_component.cache_size);
    bine_operations_open(&mca_coll_bine_component.cache_size);
    mca_coll_bine_publish_priority();
    return OMPI_SUCCESS;
}

static int component_close(void)
{
    /* Open MPI closes a component that refused to open too. */
    if (!is_open) {
        return OMPI_SUCCESS;
    }
    is_open = false;
    mca_coll_bine_report();
    mca_coll_bine_close_findings();
    mca_coll_bine_profile_close();
    mca_coll_bine_restore_cm();
    bine_progress_close();
    bine_requests_close();
    bine_repeats_close();
    bine_operations_close();
    bine_cache_close();
    bine_tallies_free();
    mca_coll_bine_forget_world();
    return OMPI_SUCCESS;
}

static void warn_of_overridden_choices(void)
{
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        const mca_coll_bine_choice_t *choice = &mca_coll_bine_component.choices[collective];
        bool is_tuned = BINE_AUTO == choice->algorithm ? 0 != choice->rules->count
                                                       : BINE_USE_REPRODUCIBLE != choice->algorithm;
        if (mca_coll_bine_component.reproducible && bine_collective_reduces(collective)
            && is_tuned) {
            mca_coll_bine_show_help("overridden", bine_collective_name(collective));
            return;
        }
    }
}

/* Unlike open, this runs only in a job, and not in ompi_info. */
static int component_init_query(bool enable_progress_threads, bool enable_mpi_threads)
{
    (void) enable_progress_threads;
    (void) enable_mpi_threads;
    bool is_on = mca_coll_bine_component.priority >= 0;
    if (is_on && 0 == bine_process_rank()) {
        mca_coll_bine_warn_of_unknown_names();
        warn_of_overridden_choices();
    }
    mca_coll_bine_prepare_settings();
    if (is_on) {
        mca_coll_bine_find_pml();
        if (MCA_COLL_BINE_CM == mca_coll_bine_pml) {
            mca_coll_bine_add_progress_to_cm();
        }
        mca_coll_bine_read_stock_algorithms();
        mca_coll_bine_read_priorities();
        mca_coll_bine_read_single_copy_switch();
        mca_coll_bine_find_devices();
        mca_coll_bine_open_findings();
        mca_coll_bine_prepare_surroundings();
    }
    return OMPI_SUCCESS;
}

static mca_coll_base_module_t *component_comm_query(ompi_communicator_t *comm, int *priority)
{
    /* MPI_Init turns to MPI_COMM_SELF when the world has all its modules. */
    if (&ompi_mpi_comm_self.comm == comm) {
        mca_coll_bine_check_outranking(&ompi_mpi_comm_world.comm);
        mca_coll_bine_diagnose();
    }
    return mca_coll_bine_comm_query(comm, priority);
}

mca_coll_bine_component_t mca_coll_bine_component = {
    .super =
        {
            .collm_version =
                {
                    BINE_COLL_BASE_VERSION,
                    .mca_component_name = "bine",
                    MCA_BASE_MAKE_VERSION(component, BINE_MAJOR_VERSION, BINE_MINOR_VERSION,
                                          BINE_RELEASE_VERSION),
                    .mca_open_component = component_open,
                    .mca_close_component = component_close,
                    .mca_register_component_params = component_register,
                },
            .collm_init_query = component_init_query,
            .collm_comm_query = component_comm_query,
        },
};
BINE_COMPONENT_INIT(bine)
