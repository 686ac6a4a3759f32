/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Open MPI's headers, and everything that differs between its versions. */

#ifndef BINE_RUNTIME_COMPAT_H
#define BINE_RUNTIME_COMPAT_H

#include "ompi_config.h"

#include "mpi.h"
#include "ompi/communicator/communicator.h"
#include "ompi/constants.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/mca/coll/base/base.h"
#include "ompi/mca/coll/base/coll_tags.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/op/op.h"
#include "ompi/request/request.h"
#include "ompi/runtime/mpiruntime.h"
#include "opal/runtime/opal_progress.h"

#if OMPI_MAJOR_VERSION == 4
#    include "ompi/mca/rte/rte.h"
#    include "opal/mca/pmix/pmix.h"
#    include "opal/threads/mutex.h"
#    define BINE_COLL_BASE_VERSION MCA_COLL_BASE_VERSION_2_0_0
#else
#    error "coll/bine does not support this version of Open MPI"
#endif

/* The types of the counts and displacements in a module's functions. */
typedef int bine_count_t;
typedef int bine_displacement_t;

/* The rank in MPI_COMM_WORLD, which may not exist yet, or any more. */
static inline int bine_process_rank(void)
{
    return (int) OMPI_PROC_MY_NAME->vpid;
}

/* The rank in this job's MPI_COMM_WORLD, or -1 for a process of another job. */
static inline int bine_world_rank_of(ompi_communicator_t *comm, int rank)
{
    opal_process_name_t name = ompi_group_get_proc_name(comm->c_local_group, rank);
    return name.jobid == OMPI_PROC_MY_NAME->jobid ? (int) name.vpid : -1;
}

/* True for MPI_COMM_WORLD and its duplicates. */
static inline bool bine_shares_world_group(const ompi_communicator_t *comm)
{
    return comm->c_local_group == ompi_mpi_comm_world.comm.c_local_group;
}

/* The launcher's number for this node, or 0 if it gives none. */
static inline uint32_t bine_node_number(void)
{
    uint32_t number = 0;
    uint32_t *address = &number;
    int error;
    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, OPAL_PMIX_NODEID, OMPI_PROC_MY_NAME, &address,
                                   OPAL_UINT32);
    return OPAL_SUCCESS == error ? number : 0;
}

/* Adds to the data that MPI_Init spreads. Outside MPI_Init, as in ompi_info, it does nothing. */
static inline void bine_publish_int(const char *key, int value)
{
    if (OMPI_MPI_STATE_INIT_STARTED == ompi_mpi_state) {
        int error;
        OPAL_MODEX_SEND_VALUE(error, OPAL_PMIX_GLOBAL, (char *) key, &value, OPAL_INT);
    }
}

/* What a rank of this job has published, if it has arrived. Never waits. */
static inline bool bine_lookup_int(const char *key, int world_rank, int *value)
{
    opal_process_name_t name = {OMPI_PROC_MY_NAME->jobid, (opal_vpid_t) world_rank};
    int error;
    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, key, &name, &value, OPAL_INT);
    return OPAL_SUCCESS == error;
}

static inline void bine_abort_job(void)
{
    ompi_rte_abort(1, NULL);
}

#endif
