/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/choose.h"

#include "core/select/decide.h"
#include "engine/calls/tuning.h"
#include "engine/settings.h"

#include <stdio.h>

static void log_decision(const bine_decision_t *decision, const bine_description_t *description)
{
    const bine_call_t *call = &description->call;
    const char *collective = bine_collective_name(call->collective);
    char rule[128] = "";
    if (0 != decision->rule) {
        bine_call_t applied = *call;
        bine_decision_apply(decision, &applied);
        snprintf(rule, sizeof(rule), ", by rule %d of coll_bine_%s_rules, segment %zu, radix %d",
                 decision->rule, collective, applied.segment_bytes, applied.radix);
    }
    bine_log(0 == call->rank ? 1 : 2, "%s of %zu bytes on %d ranks: %s (%s)%s",
             bine_form_name(call->collective, description->form), description->bytes, call->size,
             bine_decision_name(decision), decision->why, rule);
}

static bine_decision_t decide(const bine_description_t *description)
{
    const bine_call_t *call = &description->call;
    if (NULL != description->obstacle) {
        return bine_step_aside(call, description->forced, description->obstacle);
    }
    if (!bine_candidate_is_default(&description->candidate)) {
        return bine_candidate_decide(call, &description->candidate);
    }
    bine_decision_t decision =
        bine_decide(call, description->forced, bine_settings.collectives[call->collective].rules);
    const bine_constraint_t *claim = BINE_AUTO == description->forced && 0 == decision.rule
                                         ? bine_host_claim(call->collective, description->form)
                                         : NULL;
    return NULL != claim ? bine_step_aside(call, BINE_AUTO, claim) : decision;
}

static BINE_NOINLINE bine_entry_t *add_entry(const bine_comm_t *comm,
                                             const bine_description_t *description)
{
    const bine_call_t *call = &description->call;
    bine_decision_t decision = decide(description);
    if (bine_settings.verbose > 0) {
        log_decision(&decision, description);
    }
    const bine_shm_t *shm = decision.uses_shared_memory ? comm->shm_access.shm : NULL;
    bine_copy_conditions_t conditions = {
        .members = NULL == shm ? 1 : comm->shm_access.member_count,
        .is_oversubscribed = NULL != shm && shm->is_oversubscribed,
        .swaps_in_place =
            description->layout.in_place && bine_collective_is_personalised(call->collective),
        .is_request = BINE_BLOCKING != description->form,
        .allows_trials = NULL != shm && bine_settings.shm_trials && 0 != bine_settings.adapt,
        .single_copy_bytes = bine_settings.shm_single_copy_size};
    bine_counter_t *counter = bine_counter_of(call->collective, description->form, &decision);
    return NULL == counter ? NULL
                           : bine_cache_add(description, &decision,
                                            bine_choose_copying(call, &conditions), counter);
}

static inline bine_entry_t *find_entry(const bine_comm_t *comm,
                                       const bine_description_t *description)
{
    bine_entry_t *entry = bine_cache_search(description);
    return NULL != entry ? entry : add_entry(comm, description);
}

bine_entry_t *bine_choose(bine_comm_t *comm, const bine_arguments_t *arguments,
                          bine_description_t *description, bine_series_t **series)
{
    bine_entry_t *entry = find_entry(comm, description);
    if (NULL != entry && bine_may_follow_tuner(description) && NULL != comm->tuner
        && bine_tuning_consult(comm, arguments, description, &entry->decision, series)) {
        bine_entry_release(entry);
        entry = find_entry(comm, description);
    }
    return entry;
}
