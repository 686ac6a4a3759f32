/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/request.h"

#include "runtime/pool.h"

#include <stddef.h>
#include <stdlib.h>

static void construct_request(bine_request_t *request)
{
    request->arrays = (bine_memory_t){0};
}

static void destruct_request(bine_request_t *request)
{
    bine_memory_free(&request->arrays);
}

static OBJ_CLASS_INSTANCE(bine_request_t, ompi_coll_base_nbc_request_t, construct_request,
                          destruct_request);

/* For the rings, and for the idle requests. */
static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;

/* Linked by successor. None is freed early, as the MPI layer touches a request after freeing it. */
static bine_request_t *idle;

void bine_requests_close(void)
{
    while (NULL != idle) {
        bine_request_t *request = idle;
        idle = request->successor;
        OBJ_RELEASE(request);
    }
}

static inline bine_request_t *take_request(void)
{
    OPAL_THREAD_LOCK(&lock);
    bine_request_t *request = idle;
    idle = NULL == request ? NULL : request->successor;
    OPAL_THREAD_UNLOCK(&lock);
    return NULL != request ? request : OBJ_NEW(bine_request_t);
}

/* Returns the pending request that has the same tag, or NULL. */
static inline bine_request_t *join_ring(bine_request_t *request, bine_ring_t *ring)
{
    request->ring = ring;
    request->number = bine_ring_next(ring, bine_operation_route(request->pending.operation));
    request->older = ring->newest;
    request->newer = NULL;
    *(NULL == ring->newest ? &ring->oldest : &ring->newest->newer) = request;
    ring->newest = request;

    bine_request_t *namesake = NULL;
    for (bine_request_t *other = ring->oldest;
         other != request && other->number + BINE_RING_TAGS <= request->number;
         other = other->newer) {
        namesake = 0 == (request->number - other->number) % BINE_RING_TAGS ? other : namesake;
    }
    return namesake;
}

static inline void leave_ring(const bine_request_t *request)
{
    *(NULL == request->older ? &request->ring->oldest : &request->older->newer) = request->newer;
    *(NULL == request->newer ? &request->ring->newest : &request->newer->older) = request->older;
}

static void complete(bine_pending_t *pending, int error)
{
    bine_request_t *request =
        (bine_request_t *) ((char *) pending - offsetof(bine_request_t, pending));
    ompi_request_t *base = &request->super.super;
    if (!base->req_persistent && NULL != pending->operation) {
        OPAL_THREAD_LOCK(&lock);
        bine_request_t *successor = request->successor;
        leave_ring(request);
        OPAL_THREAD_UNLOCK(&lock);
        bine_operation_return(pending->operation);
        pending->operation = NULL;
        if (NULL != successor) {
            bine_progress_add(&successor->pending);
        }
    }
    base->req_status.MPI_ERROR = ompi_errcode_get_mpi_code(error);
    opal_atomic_wmb();
    ompi_request_complete(base, true);
}

static void start(bine_request_t *request)
{
    bine_pending_t *pending = &request->pending;
    int error = NULL == pending->operation ? OMPI_SUCCESS : bine_progress_start(pending->operation);
    pending->has_started = true;
    if (BINE_PENDING == error) {
        bine_progress_add(pending);
    } else {
        complete(pending, error);
    }
}

void bine_request_start(bine_request_t *request, bine_ring_t *ring)
{
    request->super.super.req_state = OMPI_REQUEST_ACTIVE;
    bine_request_t *previous = NULL;
    if (NULL != request->pending.operation) {
        OPAL_THREAD_LOCK(&lock);
        previous = join_ring(request, ring);
        if (NULL != previous) {
            previous->successor = request;
        }
        OPAL_THREAD_UNLOCK(&lock);
    }
    if (NULL == previous) {
        start(request);
    }
}

/* MPI_Startall drops what this returns, so errors go through the request. */
static int start_persistent(size_t count, ompi_request_t **requests)
{
    for (size_t i = 0; i < count; ++i) {
        bine_request_t *request = (bine_request_t *) requests[i];
        bine_operation_t *operation = request->pending.operation;
        if (!REQUEST_COMPLETE(requests[i])) {
            return MPI_ERR_REQUEST;
        }
        requests[i]->req_state = OMPI_REQUEST_ACTIVE;
        requests[i]->req_complete = REQUEST_PENDING;
        if (NULL != operation) {
            bine_operation_route(operation)->envelope.sequence++;
            bine_tally_count(operation->entry->tally, request->binding.bytes);
        }
        start(request);
    }
    return OMPI_SUCCESS;
}

/* MPI allows neither this nor freeing one that is active. */
static int refuse_to_cancel(ompi_request_t *request, int is_complete)
{
    (void) request;
    (void) is_complete;
    return MPI_ERR_REQUEST;
}

static int free_request(ompi_request_t **handle)
{
    ompi_request_t *base = *handle;
    if (!REQUEST_COMPLETE(base)) {
        return MPI_ERR_REQUEST;
    }
    /* Another thread completed it while the MPI layer was adding this, which releases its types. */
    if (NULL != base->req_complete_cb) {
        base->req_complete_cb(base);
    }
    bine_request_destroy((bine_request_t *) base);
    *handle = MPI_REQUEST_NULL;
    return OMPI_SUCCESS;
}

/* Calls `apply` on what must outlive a call. Predefined objects need no counting. */
static inline void for_each_object(bine_request_t *request, void (*apply)(opal_object_t *))
{
    const bine_arguments_t *arguments = &request->arguments;
    for (size_t i = 0; i < request->type_count; ++i) {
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

/* Open MPI's Fortran bindings free their arrays of types when the function returns. */
static bool copy_types(bine_request_t *request)
{
    bine_operand_t *operands[] = {&request->arguments.send, &request->arguments.receive};
    size_t count = (size_t) operands[0]->blocks + (size_t) operands[1]->blocks;
    request->types = malloc((count + 1) * sizeof(ompi_datatype_t *));
    for (int i = 0; NULL != request->types && i < 2; ++i) {
        ompi_datatype_t *const *originals = operands[i]->types;
        operands[i]->types = request->types + request->type_count;
        for (int block = 0; block < operands[i]->blocks; ++block) {
            request->types[request->type_count++] = originals[block];
        }
    }
    return NULL != request->types;
}

/* With 8-byte Fortran integers, the bindings free these arrays too. */
static char *copy_arrays(bine_operand_t *operand, char *room)
{
    size_t blocks = (size_t) operand->blocks;
    if (BINE_NO_ARRAY != operand->counts) {
        operand->counts = bine_counts_copy(operand->counts, blocks, room);
    }
    room += blocks * sizeof(size_t);
    if (BINE_NO_ARRAY != operand->displacements) {
        operand->displacements = bine_displacements_copy(operand->displacements, blocks, room);
    } else if (BINE_NO_ARRAY != operand->wide_displacements) {
        operand->wide_displacements =
            bine_wide_displacements_copy(operand->wide_displacements, blocks, room);
    }
    return room + blocks * sizeof(size_t);
}

bool bine_request_keep_arrays(bine_request_t *request)
{
    bine_operand_t *send = &request->arguments.send;
    bine_operand_t *receive = &request->arguments.receive;
    /* Any other program has all that it needs in its tables. */
    if (!bine_collective_has_offsets(request->arguments.collective)
        || !bine_binding_needs_accessors(&request->binding)) {
        return true;
    }
    size_t blocks = (size_t) send->blocks + (size_t) receive->blocks;
    if (!bine_memory_reserve(&request->arrays, 2 * blocks * sizeof(size_t) + 1)) {
        return false;
    }
    copy_arrays(receive, copy_arrays(send, request->arrays.start));
    return true;
}

bine_request_t *bine_request_create(const bine_arguments_t *arguments,
                                    const bine_binding_t *binding, bine_form_t form)
{
    bine_request_t *request = take_request();
    if (NULL == request) {
        return NULL;
    }
    ompi_request_t *base = &request->super.super;
    OMPI_REQUEST_INIT(base, BINE_PERSISTENT == form)
    base->req_type = OMPI_REQUEST_COLL;
    base->req_status = ompi_status_empty;
    base->req_start = start_persistent;
    base->req_free = free_request;
    base->req_cancel = refuse_to_cancel;
    base->req_mpi_object.comm = arguments->comm;
    request->pending = (bine_pending_t){.complete = complete};
    request->arguments = *arguments;
    request->binding = *binding;
    request->successor = NULL;
    request->types = NULL;
    request->type_count = 0;
    bool has_types = NULL != arguments->send.types || NULL != arguments->receive.types;
    bool is_whole = OPAL_LIKELY(!has_types) || copy_types(request);
    for_each_object(request, retain);
    if (OPAL_UNLIKELY(!is_whole)) {
        bine_request_destroy(request);
        return NULL;
    }
    return request;
}

void bine_request_destroy(bine_request_t *request)
{
    ompi_request_t *base = &request->super.super;
    bine_operation_t *operation = request->pending.operation;
    if (NULL != operation) {
        bine_operation_return(operation);
    }
    for_each_object(request, release);
    free(request->types);
    OMPI_REQUEST_FINI(base);
    OPAL_THREAD_LOCK(&lock);
    request->successor = idle;
    idle = request;
    OPAL_THREAD_UNLOCK(&lock);
}
