/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/request.h"

#include "common/arrays.h"

#include <stddef.h>
#include <stdlib.h>

typedef struct mca_coll_bine_request_t {
    ompi_coll_base_nbc_request_t super;
    bine_async_t async;
    ompi_datatype_t **types; /* for the w collectives, the type of each block; or NULL */
    bine_memory_t arrays;    /* copies of the counts and displacements */
    struct mca_coll_bine_request_t *next_idle;
} mca_coll_bine_request_t;

static void construct_request(mca_coll_bine_request_t *request)
{
    request->arrays = (bine_memory_t){0};
}

static void destruct_request(mca_coll_bine_request_t *request)
{
    bine_memory_free(&request->arrays);
}

static OBJ_CLASS_INSTANCE(mca_coll_bine_request_t, ompi_coll_base_nbc_request_t, construct_request,
                          destruct_request);

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;

/* Freed requests stay here until the end, as the MPI layer touches a request after freeing it. */
static mca_coll_bine_request_t *idle;

void mca_coll_bine_close_requests(void)
{
    while (NULL != idle) {
        mca_coll_bine_request_t *request = idle;
        idle = request->next_idle;
        OBJ_RELEASE(request);
    }
}

static inline mca_coll_bine_request_t *take_request(void)
{
    OPAL_THREAD_LOCK(&lock);
    mca_coll_bine_request_t *request = idle;
    idle = NULL == request ? NULL : request->next_idle;
    OPAL_THREAD_UNLOCK(&lock);
    return NULL != request ? request : OBJ_NEW(mca_coll_bine_request_t);
}

static void complete(bine_async_t *async, int error)
{
    ompi_request_t *base =
        (ompi_request_t *) ((char *) async - offsetof(mca_coll_bine_request_t, async));
    base->req_status.MPI_ERROR = ompi_errcode_get_mpi_code(error);
    opal_atomic_wmb();
    ompi_request_complete(base, true);
}

/* MPI_Startall drops what this returns, so errors go through the request. */
static int start_persistent(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; ++i) {
        if (!REQUEST_COMPLETE(requests[i])) {
            return MPI_ERR_REQUEST;
        }
        requests[i]->req_state = OMPI_REQUEST_ACTIVE;
        requests[i]->req_complete = REQUEST_PENDING;
        bine_async_restart(&((mca_coll_bine_request_t *) requests[i])->async);
    }
    return OMPI_SUCCESS;
}

/* MPI does not allow a collective's request to be cancelled. */
static int refuse_to_cancel(ompi_request_t *request, int is_complete)
{
    (void) request;
    (void) is_complete;
    return MPI_ERR_REQUEST;
}

/* Calls `apply` on each object that the request must retain. Predefined ones need no retaining. */
static inline void for_each_object(mca_coll_bine_request_t *request, void (*apply)(opal_object_t *))
{
    const bine_arguments_t *arguments = &request->async.arguments;
    for (int i = 0;
         NULL != request->types && i < arguments->send.blocks + arguments->receive.blocks; ++i) {
        if (!ompi_datatype_is_predefined(request->types[i])) {
            apply((opal_object_t *) request->types[i]);
        }
    }
    bool has_type = 0 != arguments->receive.blocks || NULL != arguments->op;
    if (0 != arguments->send.blocks && !ompi_datatype_is_predefined(arguments->send.type)) {
        apply((opal_object_t *) arguments->send.type);
    }
    if (has_type && !ompi_datatype_is_predefined(arguments->receive.type)) {
        apply((opal_object_t *) arguments->receive.type);
    }
    if (NULL != arguments->op && !ompi_op_is_intrinsic(arguments->op)) {
        apply((opal_object_t *) arguments->op);
    }
    apply((opal_object_t *) arguments->comm);
}

static void retain(opal_object_t *object)
{
    OBJ_RETAIN(object);
}

static void release(opal_object_t *object)
{
    OBJ_RELEASE(object);
}

static void destroy(mca_coll_bine_request_t *request)
{
    bine_async_free(&request->async);
    for_each_object(request, release);
    free(request->types);
    OMPI_REQUEST_FINI(&request->super.super);
    OPAL_THREAD_LOCK(&lock);
    request->next_idle = idle;
    idle = request;
    OPAL_THREAD_UNLOCK(&lock);
}

static int free_request(ompi_request_t **handle)
{
    ompi_request_t *base = *handle;
    if (!REQUEST_COMPLETE(base)) {
        return MPI_ERR_REQUEST;
    }
    /*
     * The MPI layer adds a callback that releases the types. If another thread completed the
     * request meanwhile, that callback has not run.
     */
    if (NULL != base->req_complete_cb) {
        base->req_complete_cb(base);
    }
    destroy((mca_coll_bine_request_t *) base);
    *handle = MPI_REQUEST_NULL;
    return OMPI_SUCCESS;
}

int mca_coll_bine_request(bine_comm_t *comm, const bine_arguments_t *arguments,
                          const bine_description_t *description, bine_form_t form,
                          ompi_request_t **handle)
{
    mca_coll_bine_request_t *request = take_request();
    if (NULL == request) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    ompi_request_t *base = &request->super.super;
    OMPI_REQUEST_INIT(base, BINE_PERSISTENT == form)
    base->req_type = OMPI_REQUEST_COLL;
    base->req_status = ompi_status_empty;
    base->req_start = start_persistent;
    base->req_free = free_request;
    base->req_cancel = refuse_to_cancel;
    base->req_mpi_object.comm = arguments->comm;
    request->async.arguments = *arguments;
    request->async.description = *description;
    request->async.complete = complete;
    request->async.pending.operation = NULL;
    int error =
        bine_keep_types(&request->async, &request->types) ? OMPI_SUCCESS : OMPI_ERR_OUT_OF_RESOURCE;
    for_each_object(request, retain);
    error = OMPI_SUCCESS == error ? bine_async_prepare(&request->async, comm, form) : error;
    if (OMPI_SUCCESS != error || !bine_keep_arrays(&request->async, &request->arrays)) {
        destroy(request);
        return OMPI_SUCCESS != error ? error : OMPI_ERR_OUT_OF_RESOURCE;
    }
    *handle = base;
    if (BINE_NONBLOCKING == form) {
        bool is_internal =
            BINE_ALLREDUCE == arguments->collective && mca_coll_bine_may_be_internal(arguments);
        base->req_state = OMPI_REQUEST_ACTIVE;
        bine_async_start(&request->async,
                         is_internal ? &comm->channels.internal : &comm->channels.nonblocking);
    }
    return OMPI_SUCCESS;
}
