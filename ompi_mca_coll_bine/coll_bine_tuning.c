/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "coll_bine_tuning.h"

#include "coll_bine_findings.h"
#include "runtime/pool.h"
#include "runtime/repeat.h"
#include "select/defaults.h"
#include "settings/pml.h"

/* No parameter has such a value, so it keeps an agreement apart from all other calls. */
#define AGREEMENT INT_MIN

static int raise_to_maxima(uint64_t *words, int count, ompi_communicator_t *comm,
                           mca_coll_bine_module_t *module)
{
    const bine_arguments_t arguments = {
        .collective = BINE_ALLREDUCE,
        .in_place = true,
        .receive = {.address = words, .type = MPI_UINT64_T, .count = (size_t) count, .blocks = 1},
        .op = MPI_MAX,
        .comm = comm};
    bine_binding_t binding = {.forced = AGREEMENT, .form = BINE_BLOCKING};
    bine_arguments_describe(&arguments, &binding);
    mca_coll_bine_place_call(&module->surroundings, &binding.call);
    binding.call.surroundings = module->surroundings.fingerprint;
    bine_decision_t decision = bine_default(&binding.call);

    bine_operation_t *operation = bine_operation_take(&binding);
    if (NULL == operation) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    operation->entry = bine_cache_part(&binding, &decision);
    int error = OMPI_ERR_OUT_OF_RESOURCE;
    if (NULL != operation->entry) {
        bine_operation_bind(operation, &arguments, &binding, &module->surroundings.found);
        bine_channels_next_agreement(&module->channels, bine_operation_route(operation));
        error = bine_progress_run(operation);
    }
    bine_operation_return(operation);
    return error;
}

/* It goes by what all ranks share, and needs no message. */
static void start_tuning(ompi_communicator_t *comm, mca_coll_bine_module_t *module)
{
    const mca_coll_bine_surroundings_t *surroundings = &module->surroundings;
    bine_call_t shape = {.rank = ompi_comm_rank(comm), .size = ompi_comm_size(comm)};
    mca_coll_bine_place_call(surroundings, &shape);
    if (surroundings->is_known && NULL == surroundings->hazard && bine_call_spans_nodes(&shape)) {
        module->is_tuning = true;
        module->tuner = bine_tuner_create(&shape, bine_shm_nanoseconds(),
                                          mca_coll_bine_component.adapt_restlessly);
        module->calls_to_agreement =
            mca_coll_bine_component.adapt_restlessly ? 1 : BINE_FIRST_INTERVAL;
        module->serial = bine_repeats_new_serial();
    }
}

int mca_coll_bine_agree(ompi_communicator_t *comm, mca_coll_bine_module_t *module)
{
    module->calls_to_agreement = UINT64_MAX;
    if (!module->is_tuning) {
        start_tuning(comm, module);
        return OMPI_SUCCESS;
    }
    /* Messages that overtake each other would mix the words up. */
    if (mca_coll_bine_may_reorder(comm)) {
        return OMPI_SUCCESS;
    }
    uint64_t words[BINE_MOST_AGREED_WORDS];
    int count = bine_tuner_propose(module->tuner, module->requests, bine_shm_nanoseconds(), words);
    int error = raise_to_maxima(words, count, comm, module);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    uint64_t switches = bine_tuner_switches(module->tuner);
    bine_finding_t finding = {.gain = 0};
    module->calls_to_agreement =
        bine_tuner_conclude(module->tuner, words, bine_shm_nanoseconds(), &finding);
    if (switches != bine_tuner_switches(module->tuner)) {
        module->serial = bine_repeats_new_serial();
    }
    if (0 != finding.gain) {
        mca_coll_bine_note_finding(&finding);
    }
    return OMPI_SUCCESS;
}

/* Whether its result has the same bits in any order. */
static bool is_exact(const bine_arguments_t *arguments)
{
    const ompi_datatype_t *type = arguments->receive.type;
    return NULL == arguments->op
           || (ompi_op_is_intrinsic(arguments->op) && ompi_datatype_is_predefined(type)
               && OMPI_DATATYPE_FLAG_DATA_INT
                      == (type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE));
}

bool mca_coll_bine_consult_tuner(const bine_arguments_t *arguments, bine_binding_t *binding,
                                 const bine_decision_t *usual, mca_coll_bine_module_t *module,
                                 bine_series_t **series)
{
    const bine_call_t *call = &binding->call;
    if (BINE_AUTO != binding->forced || NULL == usual->algorithm || 0 != usual->rule
        || 0 != call->segment_bytes || 0 != call->radix || !bine_has_candidates(call)) {
        return false;
    }
    bool keeps_brackets =
        !call->commutative || (mca_coll_bine_component.adapt < 2 && !is_exact(arguments));
    /* Segments may swap the operands of another op, which a maximum of 0.0 and -0.0 would show. */
    if (keeps_brackets && call->commutative && !call->has_kernel) {
        return false;
    }
    if (BINE_BLOCKING == binding->form) {
        *series = bine_tuner_find_or_add(module->tuner, call, keeps_brackets);
        binding->candidate =
            NULL == *series ? binding->candidate : bine_tuner_next(module->tuner, *series);
    } else {
        const bine_series_t *of_blocking_calls =
            bine_tuner_find(module->tuner, call, keeps_brackets);
        binding->candidate =
            NULL == of_blocking_calls ? binding->candidate : of_blocking_calls->holder;
    }
    return !bine_candidate_is_default(&binding->candidate);
}
