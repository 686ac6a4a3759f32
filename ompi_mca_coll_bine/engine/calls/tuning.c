/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/tuning.h"

#include "engine/calls/findings.h"
#include "engine/calls/internal.h"

/* An allreduce on a channel of its own. */
static int raise_to_maxima(bine_comm_t *comm, uint64_t *words, int count)
{
    const bine_arguments_t arguments = {.collective = BINE_ALLREDUCE,
                                        .in_place = true,
                                        .receive = {.address = words,
                                                    .type = BINE_HOST_UINT64,
                                                    .count = (size_t) count,
                                                    .blocks = 1},
                                        .op = BINE_HOST_MAX,
                                        .comm = comm->host};
    bine_description_t description = {.form = BINE_BLOCKING};
    bine_operation_t *operation = bine_internal_bind(comm, &arguments, &description);
    if (NULL == operation) {
        return BINE_NO_MEMORY;
    }
    bine_channels_next_agreement(&comm->channels, bine_operation_route(operation));
    int error = bine_operation_run(operation);
    bine_operation_return(operation);
    return error;
}

/* All ranks do this in the same call, and need no message for it. */
static void start_tuning(bine_comm_t *comm)
{
    bine_call_t shape = {.rank = bine_host_rank(comm->host), .size = bine_host_size(comm->host)};
    bine_comm_locate(comm, &shape);
    if (bine_call_spans_nodes(&shape)) {
        comm->is_tuning = true;
        comm->tuner =
            bine_tuner_create(&shape, bine_shm_nanoseconds(), bine_settings.adapt_restlessly);
        comm->calls_to_agreement = bine_settings.adapt_restlessly ? 1 : BINE_FIRST_INTERVAL;
        bine_comm_forget_repeats(comm);
    }
}

int bine_tuning_agree(bine_comm_t *comm)
{
    comm->calls_to_agreement = UINT64_MAX;
    if (!comm->is_tuning) {
        start_tuning(comm);
        return BINE_SUCCESS;
    }
    /* If messages may overtake each other, the allreduce could mix up their data. */
    if (bine_host_may_reorder(comm->host)) {
        return BINE_SUCCESS;
    }
    uint64_t words[BINE_MOST_AGREED_WORDS];
    int count = bine_tuner_propose(comm->tuner, comm->requests, bine_shm_nanoseconds(), words);
    int error = raise_to_maxima(comm, words, count);
    if (BINE_SUCCESS != error) {
        return error;
    }
    uint64_t switches = bine_tuner_switches(comm->tuner);
    bine_finding_t finding = {.gain = 0};
    comm->calls_to_agreement =
        bine_tuner_conclude(comm->tuner, words, bine_shm_nanoseconds(), &finding);
    if (switches != bine_tuner_switches(comm->tuner)) {
        bine_comm_forget_repeats(comm);
    }
    if (0 != finding.gain) {
        bine_findings_note(&finding);
    }
    return BINE_SUCCESS;
}

/* Whether a call's result has the same bits in any order of reduction. */
static bool is_exact(const bine_arguments_t *arguments)
{
    const bine_host_type_t *type = arguments->receive.type;
    return NULL == arguments->op
           || (bine_op_is_predefined(arguments->op) && bine_type_is_integer(type));
}

bool bine_tuning_consult(bine_comm_t *comm, const bine_arguments_t *arguments,
                         bine_description_t *description, const bine_decision_t *usual,
                         bine_series_t **series)
{
    const bine_call_t *call = &description->call;
    if (BINE_AUTO != description->forced || NULL == usual->algorithm || 0 != usual->rule
        || 0 != call->segment_bytes || 0 != call->radix || !bine_has_candidates(call)) {
        return false;
    }
    bool keeps_order = !call->commutative || (bine_settings.adapt < 2 && !is_exact(arguments));
    /* Without a kernel, the bits can depend on the segment size, as in a MAX of 0.0 and -0.0. */
    if (keeps_order && call->commutative && !call->has_kernel) {
        return false;
    }
    if (BINE_BLOCKING == description->form) {
        *series = bine_tuner_find_or_add(comm->tuner, call, keeps_order);
        description->candidate =
            NULL == *series ? description->candidate : bine_tuner_next(comm->tuner, *series);
    } else {
        const bine_series_t *of_blocking_calls = bine_tuner_find(comm->tuner, call, keeps_order);
        description->candidate =
            NULL == of_blocking_calls ? description->candidate : of_blocking_calls->holder;
    }
    return !bine_candidate_is_default(&description->candidate);
}
