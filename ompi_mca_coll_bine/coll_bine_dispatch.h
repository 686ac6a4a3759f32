/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The way of a call: look its program up or choose one, bind that, and run it. A blocking call that
 * is like an earlier one goes inline, so that each entry point has a copy for its own collective.
 */

#ifndef MCA_COLL_BINE_DISPATCH_H
#define MCA_COLL_BINE_DISPATCH_H

#include "coll_bine.h"
#include "coll_bine_choice.h"
#include "runtime/device.h"
#include "runtime/pool.h"
#include "runtime/tables.h"
#include "select/decide.h"
#include "settings/pml.h"
#include "site/fingerprint.h"

/* Stands for the surroundings in a call that cannot ask for them. */
#define MCA_COLL_BINE_UNKNOWN_SURROUNDINGS UINT64_MAX

/* Open MPI returns early from a count of 0, so ranks with an empty type must do the same. */
static inline bool mca_coll_bine_is_empty(const bine_binding_t *binding)
{
    return 0 == binding->bytes && BINE_BARRIER != binding->call.collective
           && !bine_collective_has_edges(binding->call.collective);
}

/* Adds to a description what else decides its program. False if out of memory. */
static inline bool mca_coll_bine_complete(bine_operation_t *operation,
                                          const bine_arguments_t *arguments,
                                          bine_binding_t *binding, bine_form_t form,
                                          const mca_coll_bine_module_t *module)
{
    const mca_coll_bine_surroundings_t *surroundings = &module->surroundings;
    bine_call_t *call = &binding->call;
    const mca_coll_bine_choice_t *choice = &mca_coll_bine_component.choices[call->collective];
    call->topology = surroundings->found.topology;
    call->grid = surroundings->grid;
    /* What makes bine step aside can change from call to call. */
    call->surroundings =
        mca_coll_bine_cannot_ask(surroundings, call->collective, form, arguments->comm)
            ? MCA_COLL_BINE_UNKNOWN_SURROUNDINGS
            : surroundings->fingerprint + mca_coll_bine_may_reorder(arguments->comm);
    call->lacks_shared_memory = surroundings->found.lacks_shared_memory;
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
        && !bine_tables_add(arguments, &operation->tables, binding)) {
        return false;
    }
    binding->is_in_blocks =
        bine_is_same_at_any_length(call, binding->layout.in_place, binding->forced, choice->rules);
    return true;
}

/* Makes an operation ready to start, but for its channel. It may have its entry already. */
int mca_coll_bine_prepare(bine_operation_t *operation, const bine_arguments_t *arguments,
                          bine_binding_t *binding, bine_form_t form,
                          mca_coll_bine_module_t *module);

/* The same for a blocking call that is like the last of its kind. False for any other. */
static inline bool mca_coll_bine_prepare_again(bine_operation_t *operation,
                                               const bine_arguments_t *arguments,
                                               bine_binding_t *binding,
                                               const mca_coll_bine_module_t *module)
{
    bool is_known = atomic_load_explicit(&module->surroundings.is_known, memory_order_acquire)
                    && (!bine_collective_has_neighbors(arguments->collective)
                        || NULL != module->neighborhood.neighbors.ranks);
    if (OPAL_UNLIKELY(
            !is_known || bine_expects_devices || binding->has_short_input
            || !mca_coll_bine_complete(operation, arguments, binding, BINE_BLOCKING, module))) {
        return false;
    }
    const bine_entry_t *entry = operation->entry = bine_cache_latest(binding);
    if (OPAL_UNLIKELY(NULL == entry || NULL == entry->decision.algorithm
                      || NULL != entry->decision.refused)) {
        return false;
    }
    bine_tally_count(entry->tally, binding->bytes);
    bine_operation_bind(operation, arguments, binding, &module->surroundings.found);
    return true;
}

/*
 * Serves a blocking call, unless it returns OPAL_ERR_TAKE_NEXT_OPTION. Only copies of the arguments
 * and their description leave this function, so the compiler can fold the originals away.
 */
static inline int mca_coll_bine_call(const bine_arguments_t *arguments, bine_binding_t *binding,
                                     mca_coll_bine_module_t *module)
{
    if (OPAL_UNLIKELY(mca_coll_bine_is_empty(binding))) {
        return OMPI_SUCCESS;
    }
    bine_operation_t *operation = module->is_stand_in ? NULL : bine_operation_take();
    if (OPAL_UNLIKELY(NULL == operation)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    const bine_arguments_t kept_arguments = *arguments;
    bool is_ready = mca_coll_bine_prepare_again(operation, arguments, binding, module);
    bine_binding_t kept_binding = *binding;
    bine_operation_keep(operation, &kept_arguments, &kept_binding);
    int error = OPAL_LIKELY(is_ready) ? OMPI_SUCCESS
                                      : mca_coll_bine_prepare(operation, &kept_arguments,
                                                              &kept_binding, BINE_BLOCKING, module);
    if (OPAL_LIKELY(OMPI_SUCCESS == error)) {
        bine_channels_next_blocking(&module->channels, arguments->collective,
                                    bine_operation_route(operation));
        error = BINE_NO_TRIALS != operation->entry->copying.trial_class
                    ? bine_trials_run(&module->trials, operation)
                    : bine_progress_run(operation);
    }
    bine_operation_return(operation);
    return error;
}

/* The same for the other two forms. */
int mca_coll_bine_request(const bine_arguments_t *arguments, const bine_binding_t *binding,
                          bine_form_t form, mca_coll_bine_module_t *module,
                          ompi_request_t **handle);

#endif
