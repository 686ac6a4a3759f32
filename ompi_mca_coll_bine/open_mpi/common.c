/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The functions of common/host.h that have no other place. */

#include "coll_bine.h"

#include "common/messages.h"
#include "opal/util/output.h"
#include "opal/util/show_help.h"
#include "open_mpi/settings/devices.h"
#include "open_mpi/settings/pml.h"
#include "open_mpi/workarounds/workarounds.h"

static const bine_constraint_t host_buffers = {
    .reason = "UCX has an accelerator that Open MPI does not know; see coll_bine_host_buffers"};
static const bine_constraint_t progressing_pml = {
    .reason = "pml/cm is compiled in, and its blocking send would leave collectives standing"};

/*
 * bine prints help texts itself. opal_show_help() would send them to the launcher, where an abort
 * may overtake them, and where one is dropped if its topic has been shown with other values.
 */
char *bine_host_format_help(const char *topic, va_list values)
{
#if BINE_IN_OPEN_MPI
    return opal_show_help_vstring("help-mpi-coll-bine.txt", topic, true, values);
#else
    return bine_compiled_help(topic, values);
#endif
}

void bine_host_print(const char *message)
{
    fputs(message, stderr);
}

void bine_host_log(const char *line)
{
    opal_output(0, "coll:bine: %s", line);
}

unsigned bine_host_spawned_job(void)
{
    return NULL == getenv("OMPI_PARENT_PORT") ? 0 : (unsigned) OMPI_PROC_MY_NAME->jobid;
}

const char *bine_host_own_node_name(void)
{
    return ompi_process_info.nodename;
}

bool bine_host_is_first_in_node(void)
{
    return 0 == ompi_process_info.my_local_rank;
}

bine_host_traits_t bine_host_traits(void)
{
    mca_coll_bine_wire_t wire = mca_coll_bine_find_wire();
    return (bine_host_traits_t){opal_local_arch, wire.is_tcp, wire.eager_bytes,
                                mca_coll_bine_has_hidden_devices()};
}

const bine_constraint_t *bine_host_obstacle(bool has_hidden_devices)
{
    return has_hidden_devices                   ? &host_buffers
           : mca_coll_bine_pml_makes_progress() ? NULL
                                                : &progressing_pml;
}

int bine_host_shift(const void *from, void *to, size_t count, ompi_datatype_t *type, int target,
                    int source, ompi_communicator_t *comm)
{
    ompi_request_t *request;
    int error = MCA_PML_CALL(irecv(to, count, type, source, BINE_HOST_SPARE_TAG, comm, &request));
    if (OMPI_SUCCESS != error) {
        return error;
    }
    error = MCA_PML_CALL(
        send(from, count, type, target, BINE_HOST_SPARE_TAG, MCA_PML_BASE_SEND_STANDARD, comm));
    if (OMPI_SUCCESS != error) {
        ompi_request_cancel(request);
    }
    int receive_error = ompi_request_wait(&request, MPI_STATUS_IGNORE);
    return OMPI_SUCCESS != error ? error : receive_error;
}

ompi_group_t *bine_host_group(const ompi_communicator_t *comm)
{
    return comm->c_local_group == ompi_mpi_comm_world.comm.c_local_group ? NULL
                                                                         : comm->c_local_group;
}

void bine_host_retain_group(ompi_group_t *group)
{
    OBJ_RETAIN(group);
}

void bine_host_release_group(ompi_group_t *group)
{
    OBJ_RELEASE(group);
}
