/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/call.h"

#include "engine/calls/call.h"
#include "engine/calls/repeat.h"
#include "mpich/request.h"
#include "mpich/waits.h"

/* The library gets a call that it would refuse, so that the error is the one without bine. */
#define INVALID BINE_HANDED_OVER

static const bine_constraint_t standard_op = {
    .reason = "the MPI standard does not define this predefined op on this type"};

static bool is_unknown(const void *pointer)
{
    return 0 != ((bine_word_t) pointer & 1);
}

static int handle_in(const void *unknown)
{
    return (int) (((bine_word_t) unknown - 1) / 2);
}

/* Programs pass MPI_DATATYPE_NULL with a count of 0. */
static int look_up(MPI_Datatype handle, bool has_data, bine_host_type_t **type)
{
    bool is_null = MPI_DATATYPE_NULL == handle || 0 == handle;
    *type = !has_data ? BINE_HOST_BYTE : is_null ? NULL : bine_mpich_type(handle);
    return NULL != *type ? MPI_SUCCESS : is_null ? INVALID : MPI_ERR_TYPE;
}

/* `room` takes the types of the blocks, if each has its own. */
static int resolve_operand(bine_operand_t *operand, bine_host_type_t **room)
{
    const MPI_Datatype *handles = (const MPI_Datatype *) operand->types;
    int counted = BINE_NO_ARRAY != operand->counts ? operand->blocks : 0 != operand->blocks;
    bool has_data = false;
    int error = MPI_SUCCESS;
    for (int i = 0; i < counted && MPI_SUCCESS == error; ++i) {
        MPI_Count count = (MPI_Count) bine_operand_count(operand, i);
        has_data |= count > 0;
        error = count < 0         ? INVALID
                : NULL == handles ? MPI_SUCCESS
                                  : look_up(handles[i], count > 0, &room[i]);
    }
    operand->types = NULL == handles ? NULL : room;
    if (MPI_SUCCESS == error && is_unknown(operand->type)) {
        error = look_up(handle_in(operand->type), has_data, &operand->type);
    }
    bool lacks_buffer = MPI_SUCCESS == error && has_data && NULL == operand->address
                        && NULL == handles && operand->type->is_predefined;
    return lacks_buffer ? INVALID : error;
}

static bool misuses_in_place(const bine_arguments_t *arguments)
{
    bine_collective_t collective = arguments->collective;
    bool scatters = BINE_SCATTER == collective || BINE_SCATTERV == collective;
    bool is_root = arguments->comm->rank == arguments->root;
    bool is_in_place[] = {BINE_HOST_IN_PLACE == arguments->send.address,
                          BINE_HOST_IN_PLACE == arguments->receive.address};
    if (BINE_BCAST == collective || bine_collective_has_neighbors(collective)) {
        return is_in_place[0] || is_in_place[1];
    }
    if (bine_collective_has_root(collective)) {
        return is_in_place[is_root != scatters];
    }
    return is_in_place[1] && (BINE_EXSCAN != collective || 0 != arguments->comm->rank);
}

static int resolve_op(bine_mpich_call_t *call)
{
    bine_arguments_t *arguments = &call->arguments;
    /* The engine reads the type here, even on a rank that receives nothing. */
    if (0 != arguments->send.blocks) {
        arguments->receive.type = arguments->send.type;
    }
    if (!is_unknown(arguments->op)) {
        return MPI_SUCCESS;
    }
    int is_commutative = 0;
    MPI_Op handle = handle_in(arguments->op);
    if (MPI_OP_NULL == handle || 0 == handle
        || MPI_SUCCESS != bine_pmpi.Op_commutative(handle, &is_commutative)) {
        return INVALID;
    }
    call->own_op = (bine_host_op_t){.handle = handle, .is_commutative = 0 != is_commutative};
    arguments->op = &call->own_op;
    return MPI_SUCCESS;
}

/* Replaces the handles that matter by bine's descriptions. */
static int resolve(bine_mpich_call_t *call, bine_memory_t *room)
{
    bine_arguments_t *arguments = &call->arguments;
    const bine_host_comm_t *comm = arguments->comm;
    if (arguments->root < 0 || arguments->root >= comm->size || misuses_in_place(arguments)
        || (bine_collective_has_neighbors(arguments->collective)
            && MPI_UNDEFINED == comm->topology)) {
        return INVALID;
    }
    size_t sent = (size_t) arguments->send.blocks;
    bool has_types = NULL != arguments->send.types || NULL != arguments->receive.types;
    size_t blocks = sent + (size_t) arguments->receive.blocks;
    if (has_types && !bine_memory_reserve(room, (blocks + 1) * sizeof(void *))) {
        return BINE_NO_MEMORY;
    }
    bine_host_type_t **types = (bine_host_type_t **) room->start;
    int error = resolve_operand(&arguments->send, types);
    if (MPI_SUCCESS == error) {
        error = resolve_operand(&arguments->receive, has_types ? types + sent : NULL);
    }
    return MPI_SUCCESS == error && NULL != arguments->op ? resolve_op(call) : error;
}

static int run_blocking(bine_mpich_call_t *call, bine_mpich_comm_t *own)
{
    bine_repeat_t *repeat = bine_repeat_find(&own->comm, &call->arguments);
    if (NULL == repeat) {
        return bine_call_blocking(&own->comm, &call->arguments, &call->description);
    }
    if (bine_repeat_is_handed_over(repeat)) {
        bine_repeat_unlock(repeat);
        return BINE_HANDED_OVER;
    }
    return bine_repeat_run(repeat);
}

static int serve(bine_mpich_call_t *call, bine_mpich_comm_t *own, bine_form_t form,
                 MPI_Request *request)
{
    const bine_arguments_t *arguments = &call->arguments;
    bine_arguments_describe(arguments, &call->description);
    call->description.form = form;
    call->is_observed = NULL != own->observed.comm;
    int error = MPI_SUCCESS;
    if (call->is_observed) {
        call->observation.observed = &own->observed;
        call->observation.arguments = arguments;
        call->observation.description = &call->description;
        error = bine_observe_begin(&call->observation);
    }
    if (MPI_SUCCESS != error) {
        return error;
    }
    const bine_host_op_t *op = arguments->op;
    bool is_standard =
        NULL == op || NULL == op->name || 0 != (op->kinds & arguments->receive.type->kind);
    own->call_obstacle = is_standard ? bine_mpich_form_obstacle(&own->host, form) : &standard_op;
    error = BINE_BLOCKING == form ? run_blocking(call, own)
                                  : bine_mpich_request(own, arguments, &call->description, request);
    own->call_obstacle = NULL;
    return error;
}

int bine_mpich_begin(bine_mpich_call_t *call, bine_mpich_comm_t *own, bine_form_t form,
                     MPI_Request *request)
{
    bine_mpich_comm_settle(own);
    call->is_observed = false;
    int error = BINE_BLOCKING != form && NULL == request ? INVALID : resolve(call, &own->types);
    if (MPI_SUCCESS == error) {
        bine_mpich_enter();
        error = serve(call, own, form, request);
        bine_mpich_leave();
    }
    return MPI_SUCCESS == error || BINE_HANDED_OVER == error ? error
                                                             : bine_mpich_raise(&own->host, error);
}

int bine_mpich_end(bine_mpich_call_t *call, int error, const MPI_Request *request)
{
    if (call->is_observed) {
        bine_observe_end(&call->observation, MPI_SUCCESS == error);
        if (NULL != request && MPI_SUCCESS == error && call->observation.timer.is_outermost) {
            bine_mpich_follow(&call->observation, *request);
        }
    }
    return error;
}
