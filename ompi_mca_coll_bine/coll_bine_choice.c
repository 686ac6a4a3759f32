/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "coll_bine_choice.h"

#include "coll_bine.h"
#include "select/decide.h"
#include "settings/pml.h"
#include "settings/stock_algorithms.h"

#include <stdio.h>

static const bine_constraint_t ordered_messages = {
    .reason = "the communicator allows overtaking, which this Open MPI applies to collectives too"};
static const bine_constraint_t known_ranks = {.reason =
                                                  "the ranks come from a session or from several "
                                                  "jobs, and this call cannot wait to ask them"};

static void log_decision(const bine_decision_t *decision, const bine_binding_t *binding)
{
    const bine_call_t *call = &binding->call;
    const char *collective = bine_collective_name(call->collective);
    char rule[128] = "";
    if (0 != decision->rule) {
        bine_call_t applied = *call;
        bine_decision_apply(decision, &applied);
        snprintf(rule, sizeof(rule), ", by rule %d of coll_bine_%s_rules, segment %zu, radix %d",
                 decision->rule, collective, applied.segment_bytes, applied.radix);
    }
    mca_coll_bine_log(0 == call->rank ? 1 : 2, "%s of %zu bytes on %d ranks: %s (%s)%s",
                      bine_form_name(call->collective, binding->form), binding->bytes, call->size,
                      bine_decision_name(decision), decision->why, rule);
}

/* Why no algorithm may serve the call, or NULL. */
static const bine_constraint_t *find_hazard(const bine_binding_t *binding,
                                            ompi_communicator_t *comm,
                                            const mca_coll_bine_surroundings_t *surroundings)
{
    if (mca_coll_bine_cannot_ask(surroundings, binding->call.collective, binding->form, comm)) {
        return &known_ranks;
    }
    return mca_coll_bine_may_reorder(comm) ? &ordered_messages : surroundings->hazard;
}

/* Forced, by a rule, or by default. */
static bine_decision_t decide(const bine_binding_t *binding, const bine_constraint_t *hazard)
{
    const bine_call_t *call = &binding->call;
    if (NULL != hazard) {
        return bine_step_aside(call, binding->forced, hazard);
    }
    if (!bine_candidate_is_default(&binding->candidate)) {
        return bine_candidate_decide(call, &binding->candidate);
    }
    bine_decision_t decision =
        bine_decide(call, binding->forced, mca_coll_bine_component.choices[call->collective].rules);
    const bine_constraint_t *stock =
        BINE_AUTO == binding->forced ? mca_coll_bine_left_to_stock(call->collective, binding->form)
                                     : NULL;
    return NULL != stock && 0 == decision.rule ? bine_step_aside(call, BINE_AUTO, stock) : decision;
}

bine_entry_t *mca_coll_bine_choose(const bine_binding_t *binding, ompi_communicator_t *comm,
                                   const mca_coll_bine_surroundings_t *surroundings)
{
    const mca_coll_bine_component_t *component = &mca_coll_bine_component;
    bine_decision_t decision = decide(binding, find_hazard(binding, comm, surroundings));
    if (component->verbose > 0) {
        log_decision(&decision, binding);
    }
    const bine_shm_t *shm = decision.uses_shared_memory ? surroundings->found.shm : NULL;
    bine_copy_conditions_t conditions = {
        .members = NULL == shm ? 1 : surroundings->found.map->node.size,
        .is_oversubscribed = NULL != shm && shm->is_oversubscribed,
        .swaps_in_place =
            binding->layout.in_place && bine_collective_is_personalised(binding->call.collective),
        .is_request = BINE_BLOCKING != binding->form,
        .allows_trials = NULL != shm && component->shm_trials && 0 != component->adapt,
        .single_copy_bytes = component->shm_single_copy_size};
    bine_tally_t *tally = bine_tally_of(binding->call.collective, binding->form, &decision);
    return NULL == tally ? NULL
                         : bine_cache_add(binding, &decision,
                                          bine_choose_copying(&binding->call, &conditions), tally);
}

int mca_coll_bine_announce_refusal(bine_tally_t *tally, ompi_communicator_t *comm,
                                   mca_coll_bine_module_t *module)
{
    const bine_decision_t *decision = &tally->decision;
    bool strict = mca_coll_bine_component.strict;
    /* The first rank to return the error may end the job, so the message must be out by then. */
    bool can_wait = BINE_NONBLOCKING != tally->form;
    if ((0 == ompi_comm_rank(comm) || (strict && !can_wait)) && !tally->was_announced) {
        tally->was_announced = true;
        mca_coll_bine_show_help(strict ? "refused-strict" : "refused",
                                bine_form_name(tally->collective, tally->form),
                                decision->refused->name, ompi_comm_size(comm),
                                decision->broken->reason, bine_decision_name(decision));
    }
    if (strict && can_wait) {
        module->fallback.barrier.function(comm, module->fallback.barrier.module);
    }
    return strict ? MPI_ERR_UNSUPPORTED_OPERATION : OMPI_SUCCESS;
}
