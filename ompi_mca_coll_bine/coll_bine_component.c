/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The component. Open MPI registers its parameters, opens it, asks once whether it can run at all,
 * asks for a module for each new communicator, and closes it in MPI_Finalize.
 */

#include "coll_bine_module.h"
#include "common/lifetime.h"
#include "common/settings/parameters.h"
#include "diagnosis/report.h"
#include "engine/calls/findings.h"
#include "engine/run/progress.h"
#include "open_mpi/diagnosis/lifetime.h"
#include "open_mpi/request.h"
#include "open_mpi/settings/agreement.h"
#include "open_mpi/settings/devices.h"
#include "open_mpi/settings/pml.h"
#include "open_mpi/settings/priorities.h"
#include "open_mpi/settings/single_copy.h"
#include "open_mpi/settings/stock_algorithms.h"
#include "open_mpi/settings/variables.h"
#include "open_mpi/workarounds/workarounds.h"

static bool is_open;

static int component_register(void)
{
    if (MCA_COLL_BINE_FITS_NOTHING == mca_coll_bine_fit()) {
        return OMPI_ERR_NOT_AVAILABLE;
    }
    mca_coll_bine_register_counters();
    bine_parameters_register();
    return OMPI_SUCCESS;
}

static int component_open(void)
{
    /* This comes first, so that a job with "bine,tuned" can run without bine. */
    mca_coll_bine_add_required_components();
    if (MCA_COLL_BINE_FITS != mca_coll_bine_fit()) {
        return OMPI_ERR_NOT_AVAILABLE;
    }
    is_open = true;
    mca_coll_bine_publish_priority();
    return OMPI_SUCCESS;
}

static void add_notes_to_report(FILE *stream)
{
    mca_coll_bine_report_outranking(stream);
    mca_coll_bine_report_tuned_rules(stream);
}

static int component_close(void)
{
    /* Open MPI also closes a component that refused to open. */
    if (!is_open) {
        return OMPI_SUCCESS;
    }
    is_open = false;
    bine_report(add_notes_to_report);
    bine_findings_close();
    mca_coll_bine_close_diagnosis();
    mca_coll_bine_restore_cm();
    bine_progress_close();
    mca_coll_bine_close_requests();
    bine_engine_close();
    bine_counters_free();
    mca_coll_bine_forget_world();
    return OMPI_SUCCESS;
}

/* Unlike open, this runs only in a job, and not in ompi_info. */
static int component_init_query(bool enable_progress_threads, bool enable_mpi_threads)
{
    (void) enable_progress_threads;
    (void) enable_mpi_threads;
    bool is_on = bine_settings.priority >= 0;
    if (is_on && 0 == bine_host_process_rank()) {
        mca_coll_bine_warn_of_unknown_names();
        bine_parameters_warn();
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
        bine_findings_open();
        bine_locate_process();
    }
    return OMPI_SUCCESS;
}

static mca_coll_base_module_t *component_comm_query(ompi_communicator_t *comm, int *priority)
{
    /* MPI_Init queries MPI_COMM_SELF after MPI_COMM_WORLD has got all its modules. */
    if (&ompi_mpi_comm_self.comm == comm) {
        mca_coll_bine_check_outranking(&ompi_mpi_comm_world.comm);
        mca_coll_bine_diagnose();
    }
    return mca_coll_bine_comm_query(comm, priority);
}

mca_coll_base_component_t mca_coll_bine_component = {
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
};
BINE_COMPONENT_INIT(bine)
