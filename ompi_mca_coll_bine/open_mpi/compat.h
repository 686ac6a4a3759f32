/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Open MPI's headers, and everything that differs between its versions. */

#ifndef BINE_OPEN_MPI_COMPAT_H
#define BINE_OPEN_MPI_COMPAT_H

#include "ompi_config.h"

#include "mpi.h"
#include "ompi/communicator/communicator.h"
#include "ompi/constants.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/errhandler/errcode-internal.h"
#include "ompi/mca/coll/base/base.h"
#include "ompi/mca/coll/base/coll_base_util.h"
#include "ompi/mca/coll/base/coll_tags.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/op/op.h"
#include "ompi/request/request.h"
#include "ompi/runtime/mpiruntime.h"
#include "opal/runtime/opal_progress.h"
#include "opal/util/arch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if OMPI_MAJOR_VERSION == 4
#    include "ompi/mca/rte/rte.h"
#    include "opal/mca/pmix/pmix.h"
#    include "opal/runtime/opal_params.h"
#    include "opal/threads/mutex.h"
#    if OPAL_CUDA_SUPPORT
#        include "opal/datatype/opal_datatype_cuda.h"
#    endif
#elif OMPI_MAJOR_VERSION == 5 || OMPI_MAJOR_VERSION == 6
#    include "ompi/instance/instance.h"
#    include "ompi/runtime/ompi_rte.h"
#    include "ompi/runtime/params.h"
#    include "opal/mca/accelerator/base/base.h"
#    include "opal/mca/pmix/pmix-internal.h"
#    include "opal/mca/threads/mutex.h"
#else
#    error "coll/bine does not support this version of Open MPI"
#endif

#if OMPI_MAJOR_VERSION == 4
#    define BINE_COLL_BASE_VERSION MCA_COLL_BASE_VERSION_2_0_0
#elif OMPI_MAJOR_VERSION == 5
#    define BINE_COLL_BASE_VERSION MCA_COLL_BASE_VERSION_2_4_0
#else
#    define BINE_COLL_BASE_VERSION MCA_COLL_BASE_VERSION_3_0_0
#endif

#if OMPI_MAJOR_VERSION >= 5 && OPAL_ENABLE_FT_MPI
#    define BINE_HAS_FAULT_TOLERANCE 1
#else
#    define BINE_HAS_FAULT_TOLERANCE 0
#endif

/*
 * A module installs its functions when it is enabled, and takes them out when it is disabled.
 * Before 6.0 the framework does both, from the module's fields.
 */
#if OMPI_MAJOR_VERSION < 6
#    define BINE_INSTALL(comm, module, name, function) ((module)->coll_##name = (function))
#    define BINE_UNINSTALL(comm, module, name, function, previous) (void) (comm)
#    define BINE_COMPONENT_INIT(name)
#else
#    define BINE_INSTALL(comm, module, name, function)                                             \
        if (NULL != ((module)->coll_##name = (function))) {                                        \
            MCA_COLL_INSTALL_API(comm, name, (module)->coll_##name, module, "bine");               \
        }
#    define BINE_UNINSTALL(comm, module, name, function, previous)                                 \
        if ((module) == (comm)->c_coll->coll_##name##_module) {                                    \
            MCA_COLL_INSTALL_API(comm, name, function, previous, "bine");                          \
        }
#    define BINE_COMPONENT_INIT(name) MCA_BASE_COMPONENT_INIT(ompi, coll, name)
#endif

/* Counts and displacements as a module's functions get them. */
#if OMPI_MAJOR_VERSION < 6
typedef int bine_count_t;
typedef const int *bine_counts_t;
typedef const int *bine_displacements_t;
typedef const MPI_Aint *bine_wide_displacements_t;
#    define bine_count_at(counts, block) ((size_t) (counts)[block])
#    define bine_displacement_at(displacements, block) ((ptrdiff_t) (displacements)[block])
#    define bine_counts_copy(counts, blocks, room) memcpy(room, counts, (blocks) * sizeof(int))
#    define bine_displacements_copy bine_counts_copy
#    define bine_wide_displacements_copy(displacements, blocks, room)                              \
        memcpy(room, displacements, (blocks) * sizeof(MPI_Aint))
#else
typedef size_t bine_count_t;
typedef ompi_count_array_t bine_counts_t;
typedef ompi_disp_array_t bine_displacements_t;
typedef ompi_disp_array_t bine_wide_displacements_t;
#    define bine_count_at(counts, block) ompi_count_array_get(counts, (size_t) (block))
#    define bine_displacement_at(displacements, block)                                             \
        ompi_disp_array_get(displacements, (size_t) (block))
#    define bine_wide_displacements_copy bine_displacements_copy

static inline bine_counts_t bine_counts_copy(bine_counts_t counts, size_t blocks, void *room)
{
    for (size_t block = 0; block < blocks; ++block) {
        ((size_t *) room)[block] = bine_count_at(counts, block);
    }
    ompi_count_array_init_c(&counts, room);
    return counts;
}

static inline bine_displacements_t bine_displacements_copy(bine_displacements_t displacements,
                                                           size_t blocks, void *room)
{
    for (size_t block = 0; block < blocks; ++block) {
        ((ptrdiff_t *) room)[block] = bine_displacement_at(displacements, block);
    }
    ompi_disp_array_init_c(&displacements, room);
    return displacements;
}
#endif

/* Stands for absent counts or displacements. It is not NULL, as 6.0's array types are integers. */
#define BINE_NO_ARRAY 0

/* Whether a communicator derives from this job's MPI_COMM_WORLD alone. All its ranks agree. */
static inline bool bine_descends_from_world(const ompi_communicator_t *comm)
{
    /* Open MPI calls a communicator dynamic if it has ranks of several jobs. */
#if OMPI_MAJOR_VERSION == 4
    return !OMPI_COMM_IS_DYNAMIC(comm);
#else
    /* A child of a session's communicator has a global index too, but its parent's instance. */
    return !OMPI_COMM_IS_DYNAMIC(comm) && OMPI_COMM_IS_GLOBAL_INDEX(comm)
           && comm->instance == ompi_mpi_comm_world.comm.instance;
#endif
}

/*
 * The context id, which is the same on all ranks and unique among existing communicators. It is 0
 * for MPI_COMM_WORLD, and for a communicator made from a group, which has no common id.
 */
static inline uint32_t bine_host_context_id(const ompi_communicator_t *comm)
{
#if OMPI_MAJOR_VERSION == 4
    return comm->c_contextid;
#else
    return OMPI_COMM_IS_GLOBAL_INDEX(comm) ? comm->c_index : 0;
#endif
}

/*
 * The flag of a communicator's MPI topology, or 0. From 5.0 on, a distributed graph also keeps its
 * parent's flag, so it is tested first.
 */
static inline uint32_t bine_topology_kind(const ompi_communicator_t *comm)
{
    return OMPI_COMM_IS_DIST_GRAPH(comm) ? OMPI_COMM_DIST_GRAPH
                                         : comm->c_flags & (OMPI_COMM_CART | OMPI_COMM_GRAPH);
}

/* The rank in MPI_COMM_WORLD. This also works before and after that communicator exists. */
static inline int bine_host_process_rank(void)
{
    return (int) OMPI_PROC_MY_NAME->vpid;
}

/* The rank in this job's MPI_COMM_WORLD, or -1 for a process of another job. */
static inline int bine_world_rank_of(ompi_communicator_t *comm, int rank)
{
    opal_process_name_t name = ompi_group_get_proc_name(comm->c_local_group, rank);
    return name.jobid == OMPI_PROC_MY_NAME->jobid ? (int) name.vpid : -1;
}

#if OMPI_MAJOR_VERSION > 4
/*
 * Open MPI's macros call helpers that come and go between releases of PMIx, and the headers at hand
 * need not be those of the library. These calls and structures are in the PMIx standard.
 */
static inline bool bine_pmix_get(const char *key, opal_process_name_t name, const char *directive,
                                 pmix_data_type_t type, void *result)
{
    pmix_proc_t process = opal_process_info.myprocid;
    process.rank = (pmix_rank_t) name.vpid;
    if (name.jobid != OMPI_PROC_MY_NAME->jobid) {
        opal_pmix_convert_jobid(process.nspace, name.jobid);
    }
    pmix_info_t info = {.value = {.type = PMIX_BOOL, .data.flag = true}};
    snprintf(info.key, sizeof(info.key), "%s", NULL == directive ? "" : directive);
    pmix_value_t *value = NULL;
    bool is_found =
        PMIX_SUCCESS
            == PMIx_Get(&process, key, NULL == directive ? NULL : &info, NULL != directive, &value)
        && NULL != value && type == value->type;
    if (is_found) {
        memcpy(result, &value->data, PMIX_STRING == type ? sizeof(char *) : sizeof(uint32_t));
    }
    free(value);
    return is_found;
}
#endif

/* The launcher's number for this node, or 0 if it gives none. */
static inline uint32_t bine_host_node_number(void)
{
    uint32_t number = 0;
#if OMPI_MAJOR_VERSION == 4
    uint32_t *address = &number;
    int error;
    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, OPAL_PMIX_NODEID, OMPI_PROC_MY_NAME, &address,
                                   OPAL_UINT32);
    return OPAL_SUCCESS == error ? number : 0;
#else
    bine_pmix_get(PMIX_NODEID, *OMPI_PROC_MY_NAME, PMIX_OPTIONAL, PMIX_UINT32, &number);
    return number;
#endif
}

/* The launcher's name for the host of any process, or NULL. The caller frees it. */
static inline char *bine_lookup_hostname(opal_process_name_t name)
{
    char *hostname = NULL;
#if OMPI_MAJOR_VERSION == 4
    int error;
    OPAL_MODEX_RECV_VALUE_IMMEDIATE(error, OPAL_PMIX_HOSTNAME, &name, &hostname, OPAL_STRING);
    return OPAL_SUCCESS == error ? hostname : NULL;
#else
    bine_pmix_get(PMIX_HOSTNAME, name, PMIX_IMMEDIATE, PMIX_STRING, &hostname);
    return hostname;
#endif
}

/* The launcher's hwloc locality string for this process, or NULL. The caller frees it. */
static inline char *bine_host_locality(void)
{
    char *locality = NULL;
#if OMPI_MAJOR_VERSION == 4
    int error;
    OPAL_MODEX_RECV_VALUE_OPTIONAL(error, OPAL_PMIX_LOCALITY_STRING, OMPI_PROC_MY_NAME, &locality,
                                   OPAL_STRING);
    return OPAL_SUCCESS == error ? locality : NULL;
#else
    bine_pmix_get(PMIX_LOCALITY_STRING, *OMPI_PROC_MY_NAME, PMIX_OPTIONAL, PMIX_STRING, &locality);
    return locality;
#endif
}

/* Publishes a value in MPI_Init's modex. Outside MPI_Init, as in ompi_info, it does nothing. */
static inline void bine_publish_int(const char *key, int value)
{
#if OMPI_MAJOR_VERSION == 4
    if (OMPI_MPI_STATE_INIT_STARTED == ompi_mpi_state) {
        int error;
        OPAL_MODEX_SEND_VALUE(error, OPAL_PMIX_GLOBAL, (char *) key, &value, OPAL_INT);
        (void) error;
    }
#else
    /* Starting a session does not change ompi_mpi_state, so ask PMIx. */
    if (PMIx_Initialized()) {
        PMIx_Put(PMIX_GLOBAL, key, &(pmix_value_t){.type = PMIX_INT, .data.integer = value});
    }
#endif
}

/* Reads a value that a process has published. Only with `fetches` does it ask other nodes. */
static inline bool bine_lookup_int(const char *key, opal_process_name_t name, bool fetches,
                                   int *value)
{
#if OMPI_MAJOR_VERSION == 4
    int error;
    if (fetches) {
        OPAL_MODEX_RECV_VALUE(error, key, &name, &value, OPAL_INT);
    } else {
        OPAL_MODEX_RECV_VALUE_OPTIONAL(error, key, &name, &value, OPAL_INT);
    }
    return OPAL_SUCCESS == error;
#else
    return bine_pmix_get(key, name, fetches ? NULL : PMIX_IMMEDIATE, PMIX_INT, value);
#endif
}

/* A session that asks for MPI_THREAD_MULTIPLE sets only opal_using_threads(). */
static inline bool bine_has_threads(void)
{
    return ompi_mpi_thread_multiple || opal_using_threads();
}

/* Whether Open MPI can tell device buffers from host buffers in this process. */
static inline bool bine_has_accelerator(void)
{
#if OMPI_MAJOR_VERSION == 4
    return opal_cuda_support; /* cleared where the CUDA library cannot be loaded */
#else
    return 0
           != strcmp("null",
                     opal_accelerator_base_selected_component.base_version.mca_component_name);
#endif
}

/* In 4.1.0, the UCX PML leaves the detection of device buffers switched off. */
#define BINE_HAS_ACCELERATOR_UNDER_UCX (OMPI_MAJOR_VERSION > 4 || OMPI_RELEASE_VERSION > 0)

static inline bool bine_host_is_on_device(const void *address)
{
#if OMPI_MAJOR_VERSION > 4
    int device = MCA_ACCELERATOR_NO_DEVICE_ID;
    uint64_t flags = 0;
    return opal_accelerator.check_addr(address, &device, &flags) > 0;
#elif OPAL_CUDA_SUPPORT
    return opal_cuda_check_one_buf((char *) address, NULL);
#else
    (void) address;
    return false;
#endif
}

/* Copies between buffers in host or device memory. Returns false on a failure. */
static inline bool bine_host_copy_on_device(void *to, const void *from, size_t bytes)
{
#if OMPI_MAJOR_VERSION > 4
    /* accelerator/rocm has its fast path for short copies only if it is told the direction. */
    static const opal_accelerator_transfer_type_t directions[2][2] = {
        {MCA_ACCELERATOR_TRANSFER_HTOH, MCA_ACCELERATOR_TRANSFER_HTOD},
        {MCA_ACCELERATOR_TRANSFER_DTOH, MCA_ACCELERATOR_TRANSFER_DTOD}};
    return OPAL_SUCCESS
           == opal_accelerator.mem_copy(
               MCA_ACCELERATOR_NO_DEVICE_ID, MCA_ACCELERATOR_NO_DEVICE_ID, to, from, bytes,
               directions[bine_host_is_on_device(from)][bine_host_is_on_device(to)]);
#elif OPAL_CUDA_SUPPORT
    return to == opal_cuda_memcpy_sync(to, from, bytes);
#else
    return to == memcpy(to, from, bytes);
#endif
}

/* Whether the job goes on after a process has died (ULFM). All ranks agree. */
static inline bool bine_host_survives_faults(void)
{
#if BINE_HAS_FAULT_TOLERANCE
    return ompi_ftmpi_enabled;
#else
    return false;
#endif
}

/* Under ULFM, the epoch tells a communicator from earlier ones with the same context id. */
static inline uint32_t bine_host_epoch(const ompi_communicator_t *comm)
{
#if BINE_HAS_FAULT_TOLERANCE
    return comm->c_epoch;
#else
    (void) comm;
    return 0;
#endif
}

/* The error of a communicator that is revoked or has lost a rank. Such an error is permanent. */
static inline int bine_host_fault(ompi_communicator_t *comm)
{
#if BINE_HAS_FAULT_TOLERANCE
    if (ompi_comm_coll_revoked(comm)) {
        return ompi_comm_is_revoked(comm) ? MPI_ERR_REVOKED : MPI_ERR_PROC_FAILED;
    }
#endif
    (void) comm;
    return OMPI_SUCCESS;
}

/* After a fault, a polled request completes only if ompi_request_is_failed() is called on it. */
static inline bool bine_host_test(ompi_request_t *request)
{
#if BINE_HAS_FAULT_TOLERANCE
    return REQUEST_COMPLETE(request) || ompi_request_is_failed(request);
#else
    return REQUEST_COMPLETE(request);
#endif
}

/* Has `function` called when the last session ends, while communicators can still send. */
#if OMPI_MAJOR_VERSION > 4
#    define bine_call_after_last_session(function) ompi_mpi_instance_append_finalize(function)
#else
#    define bine_call_after_last_session(function) (void) (function)
#endif

static inline void bine_abort_job(void)
{
    ompi_rte_abort(1, NULL);
}

#endif
