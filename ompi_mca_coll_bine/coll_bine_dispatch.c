/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "coll_bine_dispatch.h"

#include "runtime/request.h"

/* Open MPI makes communicators with these, from inside the progress loop. */
static bool may_be_internal(const bine_arguments_t *arguments)
{
    return MPI_INT == arguments->receive.type && 1 == arguments->receive.count
           && (BINE_ALLREDUCE == arguments->collective
                   ? MPI_MAX == arguments->op || MPI_MIN == arguments->op
                   : BINE_BCAST == arguments->collective || BINE_REDUCE == arguments->collective);
}

/* What the first call on a communicator has to find out. */
static int get_acquainted(const bine_arguments_t *arguments, bine_form_t form,
                          mca_coll_bine_module_t *module)
{
    ompi_communicator_t *comm = arguments->comm;
    if (bine_collective_has_neighbors(arguments->collective)
        && NULL == module->neighborhood.neighbors.ranks
        && !bine_neighborhood_read(comm, &module->neighborhood)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    return atomic_load_explicit(&module->surroundings.is_known, memory_order_acquire)
                   || mca_coll_bine_cannot_ask(&module->surroundings, arguments->collective, form,
                                               comm)
               ? OMPI_SUCCESS
               : mca_coll_bine_discover(comm, &module->surroundings);
}

/* NULL if out of memory. */
static bine_entry_t *look_up(bine_operation_t *operation, const bine_arguments_t *arguments,
                             bine_binding_t *binding, bine_form_t form,
                             const mca_coll_bine_module_t *module)
{
    if (OPAL_UNLIKELY(bine_expects_devices)) {
        bine_arguments_find_devices(arguments, binding);
    }
    if (OPAL_UNLIKELY(binding->has_short_input)
        && !bine_collective_has_offsets(arguments->collective)) {
        binding->call.topology = module->surroundings.found.topology;
        bine_arguments_shorten(arguments, binding);
    }
    if (!mca_coll_bine_complete(operation, arguments, binding, form, module)) {
        return NULL;
    }
    bine_entry_t *entry = bine_cache_search(binding);
    return NULL != entry ? entry
                         : mca_coll_bine_choose(binding, arguments->comm, &module->surroundings);
}

int mca_coll_bine_prepare(bine_operation_t *operation, const bine_arguments_t *arguments,
                          bine_binding_t *binding, bine_form_t form, mca_coll_bine_module_t *module)
{
    int error = get_acquainted(arguments, form, module);
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        return error;
    }
    if (NULL == operation->entry) {
        operation->entry = look_up(operation, arguments, binding, form, module);
    }
    const bine_entry_t *entry = operation->entry;
    if (OPAL_UNLIKELY(NULL == entry)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    if (OPAL_UNLIKELY(NULL != entry->decision.refused)
        && !(BINE_NONBLOCKING == form && may_be_internal(arguments))) {
        error = mca_coll_bine_announce_refusal(entry->tally, arguments->comm, module);
        if (OMPI_SUCCESS != error) {
            return error;
        }
    }
    /* A persistent request that bine serves counts at each start instead. */
    if (BINE_PERSISTENT != form || NULL == entry->decision.algorithm) {
        bine_tally_count(entry->tally, binding->bytes);
    }
    if (NULL == entry->decision.algorithm) {
        return OPAL_ERR_TAKE_NEXT_OPTION;
    }
    bine_operation_bind(operation, arguments, binding, &module->surroundings.found);
    bine_operation_keep(operation, arguments, binding);
    return OMPI_SUCCESS;
}

static int prepare_request(bine_request_t *request, bine_form_t form,
                           mca_coll_bine_module_t *module)
{
    const bine_arguments_t *arguments = &request->arguments;
    bine_operation_t *operation = request->pending.operation = bine_operation_take();
    int error = NULL == operation
                    ? OMPI_ERR_OUT_OF_RESOURCE
                    : mca_coll_bine_prepare(operation, arguments, &request->binding, form, module);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    if (BINE_PERSISTENT == form) {
        bine_channels_next_persistent(bine_operation_route(operation));
    }
    bine_trials_advise(module->trials, operation);
    return bine_request_keep_arrays(request) ? OMPI_SUCCESS : OMPI_ERR_OUT_OF_RESOURCE;
}

int mca_coll_bine_request(const bine_arguments_t *arguments, const bine_binding_t *binding,
                          bine_form_t form, mca_coll_bine_module_t *module, ompi_request_t **handle)
{
    bine_request_t *request =
        module->is_stand_in ? NULL : bine_request_create(arguments, binding, form);
    if (OPAL_UNLIKELY(NULL == request)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    int error =
        mca_coll_bine_is_empty(binding) ? OMPI_SUCCESS : prepare_request(request, form, module);
    if (OMPI_SUCCESS != error) {
        bine_request_destroy(request);
        return error;
    }
    *handle = &request->super.super;
    if (BINE_NONBLOCKING == form) {
        bool is_internal = BINE_ALLREDUCE == arguments->collective && may_be_internal(arguments);
        bine_request_start(request, is_internal ? &module->channels.internal
                                                : &module->channels.nonblocking);
    }
    return OMPI_SUCCESS;
}
