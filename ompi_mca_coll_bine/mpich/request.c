/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/request.h"

#include "common/arrays.h"
#include "diagnosis/check/check.h"
#include "diagnosis/host.h"
#include "engine/settings.h"
#include "mpich/errors.h"

#include <stdlib.h>
#include <sys/queue.h>

typedef struct request_t {
    bine_handle_entry_t entry; /* of a persistent one */
    bine_async_t async;
    int tag; /* of its message on `self` */
    atomic_bool is_pending;
    bine_host_type_t **types;
    bine_memory_t arrays;
    MPI_Datatype *holders; /* types made of the program's, which keep those alive */
    size_t holder_count;
    bine_host_op_t op; /* if that is the program's */
    bool is_op_freed;
    const bine_observed_t *observed;
    int error; /* while it is among the failed ones */
    SLIST_ENTRY(request_t) next_failed;
    LIST_ENTRY(request_t)
    link; /* among the idle ones, or among those with an op of the program's */
} request_t;

static MPI_Comm self = MPI_COMM_NULL;
static bine_handle_table_t persistent = {.lock = BINE_UNLOCKED};
static _Atomic int64_t persistent_count;

static bine_lock_t lock = BINE_UNLOCKED;
static LIST_HEAD(, request_t) idle;
static LIST_HEAD(, request_t) with_ops;
static SLIST_HEAD(, request_t) failed;
static int tags;

static request_t *take_request(void)
{
    bine_lock(&lock);
    request_t *request = LIST_FIRST(&idle);
    if (NULL != request) {
        LIST_REMOVE(request, link);
    } else if (NULL != (request = calloc(1, sizeof(*request)))) {
        request->tag = tags++;
    }
    bine_unlock(&lock);
    return request;
}

/* Whether a request has the op. The program's MPI_Op_free then waits for the last such request. */
static bool postpone_freeing(MPI_Op handle)
{
    bool is_used = false;
    request_t *request;
    LIST_FOREACH(request, &with_ops, link)
    {
        is_used |= handle == request->op.handle;
        request->is_op_freed |= handle == request->op.handle;
    }
    return is_used;
}

BINE_STAND_IN_TWICE(Op_free, (MPI_Op * handle), (handle))
{
    bine_lock(&lock);
    bool is_postponed = NULL != handle && postpone_freeing(*handle);
    bine_unlock(&lock);
    if (is_postponed) {
        *handle = MPI_OP_NULL;
    }
    return is_postponed ? MPI_SUCCESS : BINE_ORIGINAL(Op_free)(handle);
}

static bool hold_types(request_t *request, const bine_operand_t *operand, size_t most)
{
    int count = NULL != operand->types ? operand->blocks : NULL != operand->type;
    for (int i = 0; i < count; ++i) {
        const bine_host_type_t *type = bine_operand_type(operand, i);
        if (type->is_predefined) {
            continue;
        }
        if ((NULL == request->holders
             && NULL == (request->holders = calloc(most, sizeof(MPI_Datatype))))
            || MPI_SUCCESS
                   != bine_pmpi.Type_contiguous(1, type->handle,
                                                &request->holders[request->holder_count])) {
            return false;
        }
        request->holder_count++;
    }
    return true;
}

static bool hold_objects(request_t *request)
{
    const bine_arguments_t *arguments = &request->async.arguments;
    size_t most = NULL == request->types
                      ? 2
                      : 2 + (size_t) arguments->send.blocks + (size_t) arguments->receive.blocks;
    return hold_types(request, &arguments->send, most)
           && hold_types(request, &arguments->receive, most)
           && bine_keep_arrays(&request->async, &request->arrays);
}

static void destroy(request_t *request)
{
    bine_async_free(&request->async);
    for (; 0 != request->holder_count; --request->holder_count) {
        bine_pmpi.Type_free(&request->holders[request->holder_count - 1]);
    }
    free(request->holders);
    free((void *) request->types);
    request->holders = NULL;
    request->types = NULL;
    bine_host_release(request->async.arguments.comm);

    MPI_Op op = request->op.handle;
    bool frees_op = false;
    bine_lock(&lock);
    if (&request->op == request->async.arguments.op) {
        LIST_REMOVE(request, link);
        frees_op = request->is_op_freed && !postpone_freeing(op);
    }
    LIST_INSERT_HEAD(&idle, request, link);
    bine_unlock(&lock);
    if (frees_op) {
        bine_pmpi.Op_free(&op);
    }
}

/*
 * The error handler gets the true error. The wait must fail too, so the message is then too long.
 * Once it is sent, another thread may free a persistent request.
 */
static void deliver(request_t *request, int error)
{
    bool is_persistent = BINE_PERSISTENT == request->async.description.form;
    if (MPI_SUCCESS != error) {
        bine_mpich_raise(request->async.arguments.comm, error);
    }
    int tag = request->tag;
    request->is_pending = false;
    bine_pmpi.Send("", MPI_SUCCESS != error, MPI_BYTE, 0, tag, self);
    if (!is_persistent) {
        destroy(request);
    }
}

/* A fatal handler would end the job before the check could explain the error. */
static int deliver_checked_errors(void)
{
    bine_lock(&lock);
    request_t *request = SLIST_FIRST(&failed);
    while (NULL != request && bine_check_is_busy(request->observed)) {
        request = SLIST_NEXT(request, next_failed);
    }
    if (NULL != request) {
        SLIST_REMOVE(&failed, request, request_t, next_failed);
    }
    bine_unlock(&lock);
    if (NULL != request) {
        deliver(request, request->error);
    }
    return NULL != request;
}

static void complete(bine_async_t *async, int error)
{
    request_t *request = (request_t *) ((char *) async - offsetof(request_t, async));
    if (MPI_SUCCESS == error || !bine_settings.check) {
        deliver(request, error);
        return;
    }
    request->error = error;
    bine_lock(&lock);
    SLIST_INSERT_HEAD(&failed, request, next_failed);
    bine_unlock(&lock);
}

int bine_mpich_request(bine_mpich_comm_t *own, const bine_arguments_t *arguments,
                       const bine_description_t *description, MPI_Request *handle)
{
    request_t *request = take_request();
    if (NULL == request) {
        return BINE_NO_MEMORY;
    }
    bine_async_t *async = &request->async;
    async->arguments = *arguments;
    async->description = *description;
    async->complete = complete;
    async->pending.operation = NULL;
    request->observed = &own->observed;
    bine_host_retain(arguments->comm);
    if (NULL != arguments->op && !bine_op_is_predefined(arguments->op)) {
        bine_lock(&lock);
        request->op = *arguments->op;
        request->is_op_freed = false;
        async->arguments.op = &request->op;
        LIST_INSERT_HEAD(&with_ops, request, link);
        bine_unlock(&lock);
    }
    bool is_persistent = BINE_PERSISTENT == description->form;
    int error = bine_keep_types(async, &request->types)
                    ? bine_async_prepare(async, &own->comm, description->form)
                    : BINE_NO_MEMORY;
    if (MPI_SUCCESS == error) {
        error = !hold_objects(request) ? BINE_NO_MEMORY
                                       : (is_persistent ? bine_pmpi.Recv_init : bine_pmpi.Irecv)(
                                           NULL, 0, MPI_BYTE, 0, request->tag, self, handle);
    }
    if (MPI_SUCCESS != error) {
        destroy(request);
    } else if (is_persistent) {
        bine_handle_add(&persistent, &request->entry, *handle);
        bine_add_to(&persistent_count, 1);
    } else {
        bine_async_start(async, &own->comm.channels.nonblocking);
    }
    return error;
}

bool bine_mpich_has_persistent_requests(void)
{
    return 0 != persistent_count;
}

int bine_mpich_start(MPI_Request *handle)
{
    request_t *request = (request_t *) bine_handle_find(&persistent, *handle);
    int error = NULL != request && request->is_pending ? MPI_ERR_REQUEST : bine_pmpi.Start(handle);
    if (NULL != request && MPI_SUCCESS == error) {
        request->is_pending = true;
        bine_async_restart(&request->async);
    }
    return error;
}

static void remove_persistent(bine_handle_entry_t *entry)
{
    bine_handle_take(&persistent, entry->handle);
    bine_add_to(&persistent_count, -1);
    if (!((request_t *) entry)->is_pending) {
        destroy((request_t *) entry);
    }
}

int bine_mpich_free_request(MPI_Request *handle)
{
    request_t *request = (request_t *) bine_handle_find(&persistent, *handle);
    /* MPI does not allow a collective's request to be freed while it is active. */
    if (NULL != request && request->is_pending) {
        return MPI_ERR_REQUEST;
    }
    if (NULL != request) {
        remove_persistent(&request->entry);
    }
    return bine_pmpi.Request_free(handle);
}

bool bine_mpich_requests_open(void)
{
    if (bine_settings.check && !bine_host_add_poll(deliver_checked_errors, false)) {
        return false;
    }
    MPI_Group group;
    bine_pmpi.Comm_group(MPI_COMM_SELF, &group);
    int error = bine_pmpi.Comm_create_group(MPI_COMM_SELF, group, 0, &self);
    bine_pmpi.Group_free(&group);
    return MPI_SUCCESS == error
           && MPI_SUCCESS == bine_pmpi.Comm_set_errhandler(self, MPI_ERRORS_RETURN);
}

void bine_mpich_requests_close(void)
{
    bine_host_remove_poll(deliver_checked_errors);
    bine_handle_table_empty(&persistent, remove_persistent);
    while (!LIST_EMPTY(&idle)) {
        request_t *request = LIST_FIRST(&idle);
        LIST_REMOVE(request, link);
        bine_memory_free(&request->arrays);
        free(request);
    }
    bine_pmpi.Comm_free(&self);
}
