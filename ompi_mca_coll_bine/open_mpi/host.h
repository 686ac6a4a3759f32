/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Open MPI as the engine's host: its handles, and those functions of engine/host.h that are short
 * enough to inline. Messages go to the PML. What differs between releases is in compat.h.
 */

#ifndef BINE_OPEN_MPI_HOST_H
#define BINE_OPEN_MPI_HOST_H

#include "open_mpi/compat.h"

#include "core/plan/collective.h"
#include "ompi/mca/topo/topo.h"
#include "opal/datatype/opal_datatype_internal.h"

typedef ompi_communicator_t bine_host_comm_t;
typedef ompi_group_t bine_host_group_t;
typedef ompi_datatype_t bine_host_type_t;
typedef ompi_op_t bine_host_op_t;
typedef ompi_request_t bine_host_request_t;
typedef dt_elem_desc_t bine_host_item_t;

#define BINE_HOST_UINT64 MPI_UINT64_T
#define BINE_HOST_MAX MPI_MAX
#define BINE_HOST_BYTE MPI_BYTE
#define BINE_HOST_SUM MPI_SUM
#define BINE_HOST_ANY_SOURCE MPI_ANY_SOURCE
#define BINE_HOST_IN_PLACE MPI_IN_PLACE

#define BINE_SUCCESS OMPI_SUCCESS
#define BINE_NO_MEMORY OMPI_ERR_OUT_OF_RESOURCE
#define BINE_TRUNCATED MPI_ERR_TRUNCATE
#define BINE_OTHER_ERROR MPI_ERR_OTHER

/* Borrowed from allgather. All ranks use it between the same two allgathers, so nothing mixes. */
#define BINE_HOST_SPARE_TAG MCA_COLL_BASE_TAG_ALLGATHER

/* ob1 overruns a contiguous buffer that is too short. */
#define BINE_HOST_WANTS_TYPES true

#define BINE_HOST_SYNTAX BINE_SYNTAX_OF_OPEN_MPI(OMPI_MAJOR_VERSION)

/* Which components outrank bine, and the algorithms that are forced in tuned and libnbc. */
#define BINE_HOST_OWN_SETTINGS (1 + BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT)

typedef enum mca_coll_bine_pml_t {
    MCA_COLL_BINE_OTHER_PML,
    MCA_COLL_BINE_OB1,
    MCA_COLL_BINE_UCX,
    MCA_COLL_BINE_CM
} mca_coll_bine_pml_t;

/* The job's PML, which open_mpi/settings/pml.c finds. */
extern __attribute__((visibility("hidden"))) mca_coll_bine_pml_t mca_coll_bine_pml;

static inline mca_pml_base_send_mode_t bine_send_mode(bool is_synchronous)
{
    return is_synchronous ? MCA_PML_BASE_SEND_SYNCHRONOUS : MCA_PML_BASE_SEND_STANDARD;
}

static inline int bine_host_send(const void *data, size_t bytes, int rank, int tag,
                                 bool is_synchronous, ompi_communicator_t *comm)
{
    return MCA_PML_CALL(
        send(data, bytes, MPI_BYTE, rank, tag, bine_send_mode(is_synchronous), comm));
}

static inline int bine_host_receive(void *data, size_t *bytes, int rank, int tag,
                                    ompi_communicator_t *comm)
{
    ompi_status_public_t status;
    status._ucount = 0;
    int error = MCA_PML_CALL(recv(data, *bytes, MPI_BYTE, rank, tag, comm, &status));
    *bytes = status._ucount;
    return error;
}

static inline int bine_host_start_send(const void *data, size_t count, ompi_datatype_t *type,
                                       int rank, int tag, bool is_synchronous,
                                       ompi_communicator_t *comm, ompi_request_t **request)
{
    return MCA_PML_CALL(isend(data, count, NULL == type ? MPI_BYTE : type, rank, tag,
                              bine_send_mode(is_synchronous), comm, request));
}

static inline int bine_host_start_receive(void *data, size_t count, ompi_datatype_t *type, int rank,
                                          int tag, ompi_communicator_t *comm,
                                          ompi_request_t **request)
{
    return MCA_PML_CALL(
        irecv(data, count, NULL == type ? MPI_BYTE : type, rank, tag, comm, request));
}

static inline int bine_host_finish(ompi_request_t **request, size_t *received_bytes)
{
    opal_atomic_rmb();
    int error = (*request)->req_status.MPI_ERROR;
    *received_bytes = (*request)->req_status._ucount;
    ompi_request_free(request);
    return error;
}

static inline void bine_host_abandon(ompi_request_t **request)
{
    ompi_request_free(request);
}

static inline void bine_host_cancel(ompi_request_t *request)
{
    ompi_request_cancel(request);
}

static inline int bine_host_rank(const ompi_communicator_t *comm)
{
    return comm->c_my_rank;
}

static inline int bine_host_size(const ompi_communicator_t *comm)
{
    return comm->c_local_group->grp_proc_count;
}

static inline int bine_host_degree(const ompi_communicator_t *comm, bool is_sent)
{
    const mca_topo_base_comm_cgd_union_2_2_0_t *topology = &comm->c_topo->mtc;
    if (OMPI_COMM_CART == bine_topology_kind(comm)) {
        return 2 * topology->cart->ndims;
    }
    if (OMPI_COMM_GRAPH == bine_topology_kind(comm)) {
        const int *ends = topology->graph->index;
        return ends[comm->c_my_rank] - (0 == comm->c_my_rank ? 0 : ends[comm->c_my_rank - 1]);
    }
    return is_sent ? topology->dist_graph->outdegree : topology->dist_graph->indegree;
}

static inline int bine_host_reserve_tags(ompi_communicator_t *comm, int count)
{
    return ompi_coll_base_nbc_reserve_tags(comm, count);
}

/*
 * With mpi_assert_allow_overtaking, 4.1's ob1 no longer orders the messages of collectives either.
 * Under any other PML, 4.1 never initialises that flag.
 */
static inline bool bine_host_may_reorder(const ompi_communicator_t *comm)
{
    return 4 == OMPI_MAJOR_VERSION && MCA_COLL_BINE_OB1 == mca_coll_bine_pml
           && OMPI_COMM_CHECK_ASSERT_ALLOW_OVERTAKE(comm);
}

static inline void bine_host_progress(void)
{
    opal_progress();
}

static inline bool bine_host_yields(void)
{
    return opal_progress_yield_when_idle;
}

static inline bool bine_host_add_poll(int (*function)(void), bool is_urgent)
{
    return OPAL_SUCCESS
           == (is_urgent ? opal_progress_register : opal_progress_register_lp)(function);
}

static inline void bine_host_remove_poll(int (*function)(void))
{
    opal_progress_unregister(function);
}

static inline bool bine_host_has_threads(void)
{
    return opal_using_threads();
}

static inline size_t bine_type_size(const ompi_datatype_t *type)
{
    return type->super.size;
}

static inline ptrdiff_t bine_type_extent(const ompi_datatype_t *type)
{
    return type->super.ub - type->super.lb;
}

static inline ptrdiff_t bine_type_true_lb(const ompi_datatype_t *type)
{
    return type->super.true_lb;
}

static inline ptrdiff_t bine_type_true_ub(const ompi_datatype_t *type)
{
    return type->super.true_ub;
}

static inline size_t bine_type_alignment(const ompi_datatype_t *type)
{
    return type->super.align;
}

static inline bool bine_type_is_contiguous(const ompi_datatype_t *type)
{
    return 0 != (type->super.flags & OPAL_DATATYPE_FLAG_CONTIGUOUS);
}

static inline bool bine_type_is_predefined(const ompi_datatype_t *type)
{
    return ompi_datatype_is_predefined(type);
}

static inline bool bine_type_is_integer(const ompi_datatype_t *type)
{
    return ompi_datatype_is_predefined(type)
           && OMPI_DATATYPE_FLAG_DATA_INT == (type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE);
}

static inline const dt_elem_desc_t *bine_type_items(const ompi_datatype_t *type)
{
    return type->super.opt_desc.desc;
}

static inline bool bine_item_is_loop(const dt_elem_desc_t *item)
{
    return OPAL_DATATYPE_LOOP == item->elem.common.type;
}

static inline bool bine_item_is_end(const dt_elem_desc_t *item)
{
    return OPAL_DATATYPE_END_LOOP == item->elem.common.type;
}

static inline size_t bine_item_span(const dt_elem_desc_t *item)
{
    return bine_item_is_loop(item) ? item->loop.items : item->end_loop.items;
}

static inline size_t bine_item_repeats(const dt_elem_desc_t *item)
{
    return bine_item_is_loop(item) ? item->loop.loops : item->elem.count;
}

static inline ptrdiff_t bine_item_stride(const dt_elem_desc_t *item)
{
    return bine_item_is_loop(item) ? item->loop.extent : item->elem.extent;
}

static inline size_t bine_item_repeat_bytes(const dt_elem_desc_t *item)
{
    return bine_item_is_loop(item)
               ? item[item->loop.items].end_loop.size
               : item->elem.blocklen * opal_datatype_basicDatatypes[item->elem.common.type]->size;
}

static inline ptrdiff_t bine_item_displacement(const dt_elem_desc_t *item)
{
    return item->elem.disp;
}

static inline bool bine_op_is_predefined(ompi_op_t *op)
{
    return ompi_op_is_intrinsic(op);
}

static inline bool bine_op_is_commutative(ompi_op_t *op)
{
    return ompi_op_is_commute(op);
}

static inline void bine_host_reduce(ompi_op_t *op, void *left, void *right, size_t count,
                                    ompi_datatype_t *type)
{
    ompi_op_reduce(op, left, right, count, type);
}

#endif
