/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "coll_bine_dispatch.h"

#include "coll_bine_choice.h"
#include "coll_bine_tuning.h"
#include "runtime/device.h"
#include "runtime/pool.h"
#include "runtime/request.h"
#include "runtime/tables.h"
#include "select/decide.h"
#include "site/fingerprint.h"

/* Stands for the surroundings in a call that cannot ask for them. */
#define UNKNOWN_SURROUNDINGS UINT64_MAX

/* Open MPI returns early from a count of 0, so ranks with an empty type must do the same. */
static bool is_empty(const bine_binding_t *binding)
{
    return 0 == binding->bytes && BINE_BARRIER != binding->call.collective
           && !bine_collective_has_edges(binding->call.collective);
}

/* Open MPI makes communicators with these, from inside the progress loop. */
static bool may_be_internal(const bine_arguments_t *arguments)
{
    return MPI_INT == arguments->receive.type && 1 == arguments->receive.count
           && (BINE_ALLREDUCE == arguments->collective
                   ? MPI_MAX == arguments->op || MPI_MIN == arguments->op
                   : BINE_BCAST == arguments->collective || BINE_REDUCE == arguments->collective);
}

/*
 * Open MPI's own calls come in any order and from any thread, so they must not. They are told by
 * their size, since the ranks of a bcast may describe one int with different types.
 */
static bool may_follow_tuner(const bine_binding_t *binding, bine_form_t form)
{
    return BINE_NONBLOCKING != form || sizeof(int) != binding->bytes;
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

/* Adds to a description what else decides its program. False if out of memory. */
static bool complete(const bine_arguments_t *arguments, bine_binding_t *binding, bine_form_t form,
                     bine_memory_t *tables, const mca_coll_bine_module_t *module)
{
    const mca_coll_bine_surroundings_t *surroundings = &module->surroundings;
    bine_call_t *call = &binding->call;
    const mca_coll_bine_choice_t *choice = &mca_coll_bine_component.choices[call->collective];
    mca_coll_bine_place_call(surroundings, call);
    if (OPAL_UNLIKELY(bine_expects_devices)) {
        bine_arguments_find_devices(arguments, binding);
    }
    if (OPAL_UNLIKELY(binding->has_short_input) && !bine_collective_has_offsets(call->collective)) {
        bine_arguments_shorten(arguments, binding);
    }
    /* What makes bine step aside can change from call to call. */
    call->surroundings =
        mca_coll_bine_cannot_ask(surroundings, call->collective, form, arguments->comm)
            ? UNKNOWN_SURROUNDINGS
            : surroundings->fingerprint + mca_coll_bine_may_reorder(arguments->comm);
    call->segment_bytes = choice->segment_size;
    call->radix = choice->radix;
    binding->forced = mca_coll_bine_forced(call->collective);
    binding->form = form;
    binding->layout.is_request = BINE_BLOCKING != form;
    if (bine_collective_has_neighbors(call->collective)) {
        call->neighbors = &module->neighborhood.neighbors;
        call->surroundings =
            bine_fingerprint_add(call->surroundings, module->neighborhood.fingerprint);
    }
    if (bine_collective_has_offsets(call->collective)
        && !bine_tables_add(arguments, tables, binding)) {
        return false;
    }
    binding->is_in_blocks =
        bine_is_same_at_any_length(call, binding->layout.in_place, binding->forced, choice->rules);
    return true;
}

/* NULL if out of memory. */
static bine_entry_t *find_entry(const bine_binding_t *binding, ompi_communicator_t *comm,
                                const mca_coll_bine_module_t *module)
{
    bine_entry_t *entry = bine_cache_search(binding);
    return NULL != entry ? entry : mca_coll_bine_choose(binding, comm, &module->surroundings);
}

/* Gives an operation its entry, and a blocking call its series if it has one. */
static int look_up(bine_operation_t *operation, const bine_arguments_t *arguments,
                   bine_binding_t *binding, bine_form_t form, mca_coll_bine_module_t *module,
                   bine_series_t **series)
{
    *series = NULL;
    int error = get_acquainted(arguments, form, module);
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        return error;
    }
    if (!complete(arguments, binding, form, &operation->tables, module)
        || NULL == (operation->entry = find_entry(binding, arguments->comm, module))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    bool is_internal = BINE_NONBLOCKING == form && may_be_internal(arguments);
    if (may_follow_tuner(binding, form) && NULL != module->tuner
        && mca_coll_bine_consult_tuner(arguments, binding, &operation->entry->decision, module,
                                       series)) {
        bine_entry_release(operation->entry);
        operation->entry = find_entry(binding, arguments->comm, module);
    }
    const bine_entry_t *entry = operation->entry;
    if (OPAL_UNLIKELY(NULL == entry)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    if (OPAL_UNLIKELY(NULL != entry->decision.refused) && !is_internal) {
        error = mca_coll_bine_announce_refusal(entry->tally, arguments->comm, module);
        if (OMPI_SUCCESS != error) {
            return error;
        }
    }
    /* A persistent request that bine serves counts at each start instead. */
    if (BINE_PERSISTENT != form || NULL == entry->decision.algorithm) {
        bine_tally_count(entry->tally, binding->bytes);
    }
    return NULL == entry->decision.algorithm ? OPAL_ERR_TAKE_NEXT_OPTION : OMPI_SUCCESS;
}

/* Sets `*count` if a tuner or a trial counts such calls. */
static int bind_and_run(bine_operation_t *operation, const bine_arguments_t *arguments,
                        const bine_binding_t *binding, mca_coll_bine_module_t *module,
                        bine_series_t *series, bine_call_count_t **count)
{
    bine_operation_bind(operation, arguments, binding, &module->surroundings.found);
    bine_channels_next_blocking(&module->channels, arguments->collective,
                                bine_operation_route(operation));
    if (BINE_NO_TRIALS != operation->entry->copying.trial_class) {
        bool has_switched = false;
        int error = bine_trials_run(&module->trials, operation, count, &has_switched);
        module->serial = has_switched ? bine_repeats_new_serial() : module->serial;
        return error;
    }
    if (NULL == series) {
        return bine_progress_run(operation);
    }
    *count = &series->count;
    bool is_timed = bine_latest_call_is_due(*count);
    uint64_t start = is_timed ? bine_shm_nanoseconds() : 0;
    int error = bine_progress_run(operation);
    if (is_timed) {
        bine_tuner_record(module->tuner, series, binding->bytes, start, bine_shm_nanoseconds());
    }
    return error;
}

/* `error` is what the look-up has returned. */
static int run_and_keep(bine_repeat_t *repeat, mca_coll_bine_module_t *module,
                        bine_series_t *series, int error)
{
    uint64_t serial = module->serial;
    bool keeps = true;
    if (OMPI_SUCCESS == error) {
        error = bind_and_run(repeat->operation, &repeat->arguments, &repeat->binding, module,
                             series, &repeat->count);
        /* A call that is still due has only tried its candidate, or its way of copying. */
        keeps = repeat->operation->is_loaded && serial == module->serial
                && !bine_latest_call_is_due(repeat->count);
    }
    if (keeps) {
        bine_repeat_keep(repeat, serial);
    } else {
        bine_repeat_forget(repeat);
    }
    return error;
}

__attribute__((flatten)) int mca_coll_bine_call(const bine_arguments_t *arguments,
                                                bine_binding_t *binding,
                                                mca_coll_bine_module_t *module)
{
    if (OPAL_UNLIKELY(is_empty(binding))) {
        return OMPI_SUCCESS;
    }
    if (OPAL_UNLIKELY(module->is_stand_in)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    if (binding->synchronises && 0 == --module->calls_to_agreement) {
        int error = mca_coll_bine_agree(arguments->comm, module);
        if (OMPI_SUCCESS != error) {
            return error;
        }
    }
    bine_operation_t *operation = bine_operation_take(binding);
    if (OPAL_UNLIKELY(NULL == operation)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    bine_series_t *series;
    int error = look_up(operation, arguments, binding, BINE_BLOCKING, module, &series);
    if ((OMPI_SUCCESS == error || OPAL_ERR_TAKE_NEXT_OPTION == error)
        && bine_call_has_come_before(arguments, binding->bytes, module->serial)
        && module->surroundings.is_known && !mca_coll_bine_may_reorder(arguments->comm)) {
        bine_repeat_t *repeat = bine_repeat_claim(operation, arguments, binding, module->serial);
        if (NULL != repeat) {
            return run_and_keep(repeat, module, series, error);
        }
    }
    if (OMPI_SUCCESS == error) {
        error = bind_and_run(operation, arguments, binding, module, series,
                             &(bine_call_count_t *){NULL});
    }
    bine_operation_return(operation);
    return error;
}

static int prepare_request(bine_request_t *request, bine_form_t form,
                           mca_coll_bine_module_t *module)
{
    const bine_arguments_t *arguments = &request->arguments;
    bine_operation_t *operation = request->pending.operation =
        bine_operation_take(&request->binding);
    bine_series_t *series;
    int error = NULL == operation
                    ? OMPI_ERR_OUT_OF_RESOURCE
                    : look_up(operation, arguments, &request->binding, form, module, &series);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    bine_operation_bind(operation, arguments, &request->binding, &module->surroundings.found);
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
    if (!bine_collective_has_edges(arguments->collective) && may_follow_tuner(binding, form)) {
        module->requests += !is_empty(binding);
    }
    int error = is_empty(binding) ? OMPI_SUCCESS : prepare_request(request, form, module);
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
