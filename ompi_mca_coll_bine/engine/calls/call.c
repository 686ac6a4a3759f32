/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/call.h"

#include "core/select/decide.h"
#include "core/site/fingerprint.h"
#include "engine/buffers/tables.h"
#include "engine/calls/choose.h"
#include "engine/calls/repeat.h"
#include "engine/calls/tuning.h"
#include "engine/run/pool.h"

/* Open MPI returns early from a count of 0, so ranks with an empty type must do the same. */
static bool is_empty(const bine_description_t *description)
{
    return 0 == description->bytes && BINE_BARRIER != description->call.collective
           && !bine_collective_has_edges(description->call.collective);
}

static void find_devices(const bine_arguments_t *arguments, bine_description_t *description)
{
    description->input_is_on_device = bine_operand_is_on_device(&arguments->send);
    description->output_is_on_device = bine_operand_is_on_device(&arguments->receive);
    description->input_is_noncontiguous |= description->input_is_on_device;
    description->output_is_noncontiguous |= description->output_is_on_device;
}

/* Adds what the communicator and the settings say about a call. False if out of memory. */
static bool describe(const bine_comm_t *comm, const bine_arguments_t *arguments,
                     bine_description_t *description, bine_memory_t *tables)
{
    static const bine_comm_t unknown;
    bine_call_t *call = &description->call;
    const bine_collective_settings_t *settings = &bine_settings.collectives[call->collective];
    /* If there is an obstacle, another thread may still be writing the topology. */
    bine_comm_locate(NULL == description->obstacle ? comm : &unknown, call);
    if (BINE_UNLIKELY(bine_host_expects_devices)) {
        find_devices(arguments, description);
    }
    if (BINE_UNLIKELY(BINE_OWN_BLOCK_FITS != description->own_block)) {
        bine_lengths_describe(arguments, description);
    }
    call->segment_bytes = settings->segment_size;
    call->radix = settings->radix;
    description->forced = bine_forced_algorithm(call->collective);
    description->layout.is_request = BINE_BLOCKING != description->form;
    if (bine_collective_has_neighbors(call->collective)) {
        call->neighbors = &comm->neighbors;
        call->fingerprint = bine_fingerprint_add(call->fingerprint, comm->neighbors_fingerprint);
    }
    if (bine_collective_has_offsets(call->collective)
        && !bine_tables_add(arguments, tables, description)) {
        return false;
    }
    description->is_in_blocks = bine_is_same_at_any_length(call, description->layout.in_place,
                                                           description->forced, settings->rules);
    return true;
}

/* Takes an operation from the pool, and gives it the call's entry. Errors may set `*taken` too. */
static int choose(bine_comm_t *comm, const bine_arguments_t *arguments,
                  bine_description_t *description, bine_operation_t **taken, bine_series_t **series)
{
    bine_operation_t *operation = *taken = bine_operation_take(description);
    if (BINE_UNLIKELY(NULL == operation)
        || !describe(comm, arguments, description, &operation->tables)
        || NULL == (operation->entry = bine_choose(comm, arguments, description, series))) {
        return BINE_NO_MEMORY;
    }
    const bine_entry_t *entry = operation->entry;
    if (BINE_UNLIKELY(NULL != entry->decision.refused)) {
        int error = bine_host_refuse(comm, arguments, entry->counter);
        if (BINE_SUCCESS != error) {
            return error;
        }
    }
    /* A persistent request that bine serves is counted at each start instead. */
    if (BINE_PERSISTENT != description->form || NULL == entry->decision.algorithm) {
        bine_counter_add(entry->counter, description->bytes);
    }
    return NULL == entry->decision.algorithm ? BINE_HANDED_OVER : BINE_SUCCESS;
}

/*
 * Runs a blocking call, and times it if that is due: inside a node for the trials of ways to copy,
 * and between nodes for the tuner. `*count` gets the counter that says when such calls are due.
 */
static int bind_and_run(bine_comm_t *comm, const bine_arguments_t *arguments,
                        const bine_description_t *description, bine_operation_t *operation,
                        bine_series_t *series, bine_call_count_t **count)
{
    bine_operation_bind(operation, arguments, description, &comm->shm_access);
    bine_channels_next_blocking(&comm->channels, arguments->collective,
                                bine_operation_route(operation));
    if (BINE_NO_TRIALS != operation->entry->copying.trial_class) {
        bool has_switched = false;
        int error = bine_trials_run(&comm->trials, operation, count, &has_switched);
        if (has_switched) {
            bine_comm_forget_repeats(comm);
        }
        return error;
    }
    if (NULL == series) {
        return bine_operation_run(operation);
    }
    *count = &series->count;
    bool is_timed = bine_latest_call_is_due(*count);
    uint64_t start = is_timed ? bine_shm_nanoseconds() : 0;
    int error = bine_operation_run(operation);
    if (is_timed) {
        bine_tuner_record(comm->tuner, series, description->bytes, start, bine_shm_nanoseconds());
    }
    return error;
}

/*
 * Runs a call that has come before, and keeps its bound operation in `repeat`, so that the next
 * such call takes the fast path. `error` is what choose() returned: a hand-over is kept too.
 */
static int run_and_keep(bine_comm_t *comm, bine_repeat_t *repeat, bine_series_t *series, int error)
{
    uint64_t serial = comm->serial;
    bool keeps = true;
    if (BINE_SUCCESS == error) {
        error = bind_and_run(comm, &repeat->arguments, &repeat->description, repeat->operation,
                             series, &repeat->count);
        /* A timed call is not kept, since its algorithm or way of copying may be only on trial. */
        keeps = repeat->operation->is_loaded && serial == comm->serial
                && !bine_latest_call_is_due(repeat->count);
    }
    if (keeps) {
        bine_repeat_keep(repeat, serial);
    } else {
        bine_repeat_forget(repeat);
    }
    return error;
}

__attribute__((flatten)) int bine_call_blocking(bine_comm_t *comm,
                                                const bine_arguments_t *arguments,
                                                bine_description_t *description)
{
    if (BINE_UNLIKELY(is_empty(description))) {
        return BINE_SUCCESS;
    }
    description->form = BINE_BLOCKING;
    int error =
        bine_host_prepare(comm, arguments->collective, BINE_BLOCKING, &description->obstacle);
    if (BINE_SUCCESS == error && description->synchronises && 0 == --comm->calls_to_agreement) {
        error = bine_tuning_agree(comm);
    }
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        return error;
    }
    bine_operation_t *operation;
    bine_series_t *series = NULL;
    error = choose(comm, arguments, description, &operation, &series);
    if ((BINE_SUCCESS == error || BINE_HANDED_OVER == error)
        && bine_call_has_come_before(arguments, description->bytes, comm->serial) && comm->is_known
        && !bine_host_may_reorder(comm->host)) {
        bine_repeat_t *repeat = bine_repeat_claim(operation, arguments, description, comm->serial);
        if (NULL != repeat) {
            return run_and_keep(comm, repeat, series, error);
        }
    }
    if (BINE_SUCCESS == error) {
        error = bind_and_run(comm, arguments, description, operation, series,
                             &(bine_call_count_t *){NULL});
    }
    if (BINE_LIKELY(NULL != operation)) {
        bine_operation_return(operation);
    }
    return error;
}

int bine_call_bind(bine_comm_t *comm, const bine_arguments_t *arguments,
                   bine_description_t *description, bine_form_t form, bine_operation_t **operation)
{
    description->form = form;
    if (is_empty(description)) {
        return BINE_SUCCESS;
    }
    if (!bine_collective_has_edges(arguments->collective) && bine_may_follow_tuner(description)) {
        comm->requests++;
    }
    bine_operation_t *taken = NULL;
    int error = bine_host_prepare(comm, arguments->collective, form, &description->obstacle);
    if (BINE_SUCCESS == error) {
        error = choose(comm, arguments, description, &taken, &(bine_series_t *){NULL});
    }
    if (BINE_SUCCESS == error) {
        bine_operation_bind(taken, arguments, description, &comm->shm_access);
        bine_trials_advise(comm->trials, taken);
        *operation = taken;
    } else if (NULL != taken) {
        bine_operation_return(taken);
    }
    return error;
}
