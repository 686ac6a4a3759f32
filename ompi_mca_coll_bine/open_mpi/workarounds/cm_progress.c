/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Makes pml/cm's blocking send and its probes call opal_progress(). workarounds.h says why. */

#include "open_mpi/workarounds/workarounds.h"

#include "core/plan/arithmetic.h"
#include "engine/host.h"

/* No MTL waits for the receiver of a standard send that is this short. */
#define EAGER_BYTES BINE_KIB

static bool is_installed;
static mca_pml_base_module_t original;

static int send_with_progress(const void *buffer, size_t count, ompi_datatype_t *type, int rank,
                              int tag, mca_pml_base_send_mode_t mode, ompi_communicator_t *comm)
{
    bool may_wait =
        MCA_PML_BASE_SEND_SYNCHRONOUS == mode
        || (MCA_PML_BASE_SEND_BUFFERED != mode && count * type->super.size > EAGER_BYTES);
    if (!may_wait) {
        return original.pml_send(buffer, count, type, rank, tag, mode, comm);
    }
    ompi_request_t *request;
    int error = original.pml_isend(buffer, count, type, rank, tag, mode, comm, &request);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    ompi_request_wait_completion(request);
    return bine_host_finish(&request, &(size_t){0});
}

static int iprobe_with_progress(int rank, int tag, ompi_communicator_t *comm, int *has_matched,
                                ompi_status_public_t *status)
{
    int error = original.pml_iprobe(rank, tag, comm, has_matched, status);
    if (OMPI_SUCCESS == error && !*has_matched) {
        opal_progress();
    }
    return error;
}

static int improbe_with_progress(int rank, int tag, ompi_communicator_t *comm, int *has_matched,
                                 struct ompi_message_t **message, ompi_status_public_t *status)
{
    int error = original.pml_improbe(rank, tag, comm, has_matched, message, status);
    if (OMPI_SUCCESS == error && !*has_matched) {
        opal_progress();
    }
    return error;
}

void mca_coll_bine_add_progress_to_cm(void)
{
    original = mca_pml;
    mca_pml.pml_send = send_with_progress;
    mca_pml.pml_iprobe = iprobe_with_progress;
    mca_pml.pml_improbe = improbe_with_progress;
    is_installed = true;
}

void mca_coll_bine_restore_cm(void)
{
    if (is_installed && send_with_progress == mca_pml.pml_send) {
        mca_pml.pml_send = original.pml_send;
        mca_pml.pml_iprobe = original.pml_iprobe;
        mca_pml.pml_improbe = original.pml_improbe;
    }
    is_installed = false;
}

bool mca_coll_bine_pml_makes_progress(void)
{
    return !(is_installed && MCA_ompi_pml_DIRECT_CALL);
}
