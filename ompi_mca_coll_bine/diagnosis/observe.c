/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/observe.h"

#include "diagnosis/check/check.h"
#include "diagnosis/check/overlap.h"
#include "diagnosis/profile/collect.h"

/* Under the profile, a request's caller is found at most this often. */
#define CALLER_GAP_SECONDS 100e-6

/* To make a communicator, the MPI library starts calls of one int from its progress loop. */
static inline bool may_be_internal(const bine_description_t *description)
{
    return BINE_NONBLOCKING == description->form && sizeof(int) == description->bytes
           && !bine_collective_has_blocks(description->call.collective);
}

/*
 * Finding a caller takes many times as long as a short call. For a request without one, the profile
 * and the watchdog name the caller of its wait.
 */
static bool needs_caller(const bine_description_t *description)
{
    static _Thread_local double last_found;
    if (bine_settings.check || BINE_PERSISTENT == description->form
        || (may_be_internal(description) && bine_settings.watchdog.seconds > 0)) {
        return true;
    }
    double now = bine_is_profiling() ? bine_timer_now() : 0;
    bool is_due = now >= last_found + CALLER_GAP_SECONDS;
    last_found = is_due ? now : last_found;
    return is_due;
}

/* Whether every rank is sure to show this call to bine, and at the same place among its calls. */
static inline bool has_number(const bine_observation_t *observation)
{
    const bine_description_t *description = observation->description;
    bine_collective_t collective = observation->arguments->collective;
    /* The MPI library may return from these at once, on just the ranks that pass a count of 0. */
    if (BINE_BLOCKING == description->form && bine_collective_in(collective, BINE_SKIPPABLE)) {
        return false;
    }
    if (0 == description->bytes && BINE_BARRIER != collective
        && !bine_collective_has_edges(collective)) {
        return false;
    }
    if (may_be_internal(description)) {
        return bine_caller_has_called(&observation->caller,
                                      bine_function(collective, BINE_NONBLOCKING));
    }
    return true;
}

int bine_observe_begin(bine_observation_t *observation)
{
    bine_observed_t *observed = observation->observed;
    bine_form_t form = observation->description->form;
    bine_function_t function = bine_function(observation->arguments->collective, form);
    if (BINE_BLOCKING != form && !bine_timer_is_running()) {
        observation->caller = (bine_caller_t){0};
        if (needs_caller(observation->description)) {
            bine_caller_find(&observation->caller);
        }
    }
    observation->timer = bine_timer_start();
    observation->call = 0;
    if (!observation->timer.is_outermost) {
        return BINE_SUCCESS;
    }
    if (BINE_BLOCKING == form) {
        observation->call = bine_observed_enter(observed, function, has_number(observation));
    } else if (has_number(observation)) {
        observation->call = bine_observed_count(observed, function);
    }
    return observed->is_checked && 0 != observation->call
               ? bine_check_call(observed, observation->call, observation->arguments,
                                 observation->description,
                                 BINE_BLOCKING == form ? NULL : &observation->caller)
               : BINE_SUCCESS;
}

static bine_profile_call_t describe(const bine_observation_t *observation)
{
    const bine_comm_t *comm = observation->observed->comm;
    bine_profile_call_t call = bine_profile_describe(
        observation->arguments, observation->description->bytes, observation->description->form);
    bine_profile_decide(&call, &observation->timer);
    call.communicator = observation->observed->serial;
    if (atomic_load_explicit(&comm->is_known, memory_order_acquire)) {
        call.key.nodes = bine_call_clusters(&(bine_call_t){.topology = comm->topology}, BINE_NODE);
    }
    return call;
}

/* Records a call that has taken all of its time. */
static void record(const bine_observation_t *observation, const bine_caller_t *caller)
{
    const bine_timer_t *timer = &observation->timer;
    bine_profile_call_t call = describe(observation);
    bine_tally_t *tally = bine_tally_call(&call);
    if (NULL != tally) {
        bine_tally_time(tally, timer->seconds, bine_host_comm_name(observation->arguments->comm),
                        caller);
        bine_tally_end(tally, timer->seconds);
    }
}

void bine_observe_end(bine_observation_t *observation, bool has_succeeded)
{
    bine_timer_t *timer = &observation->timer;
    bine_timer_stop(timer);
    if (!timer->is_outermost) {
        return;
    }
    bool is_blocking = BINE_BLOCKING == observation->description->form;
    if (is_blocking) {
        bine_observed_leave(observation->observed);
    }
    if (bine_is_profiling()) {
        if (is_blocking && has_succeeded) {
            record(observation, NULL);
        }
        bine_collect_poll(timer->start + timer->seconds);
    }
}

void bine_observe_request(const bine_observation_t *observation, bine_host_request_t *request,
                          bine_observed_request_t *observed)
{
    bine_form_t form = observation->description->form;
    if (NULL == observed) {
        if (bine_is_profiling() && BINE_NONBLOCKING == form) {
            record(observation, &observation->caller);
        }
        return;
    }
    *observed = (bine_observed_request_t){
        .followed = {.request = request,
                     .observed = observation->observed,
                     .function = bine_function(observation->arguments->collective, form),
                     .call = observation->call,
                     .caller = observation->caller}};
    if (observation->observed->is_checked && 0 != observation->call) {
        bine_overlap_reach(observation->arguments, &observed->followed.input,
                           &observed->followed.output);
    }
    bine_followed_add(&observed->followed);
    if (bine_is_profiling()) {
        observed->call = describe(observation);
        observed->comm_name = bine_name(bine_host_comm_name(observation->arguments->comm));
        observed->tally = BINE_NONBLOCKING == form ? bine_tally_call(&observed->call) : NULL;
        bine_observe_wait(observed, observation->timer.seconds);
    }
}

void bine_observe_start(bine_observed_request_t *observed, const bine_timer_t *timer)
{
    BINE_SET_RELAXED(observed->followed.starts, BINE_RELAXED(observed->followed.starts) + 1);
    if (!bine_is_profiling() || !timer->is_outermost) {
        return;
    }
    double making = NULL == observed->tally ? observed->seconds : 0;
    bine_observe_last_wait(observed);
    bine_profile_decide(&observed->call, timer);
    observed->tally = bine_tally_call(&observed->call);
    observed->seconds = 0;
    bine_observe_wait(observed, making + timer->seconds);
    bine_collect_poll(timer->start + timer->seconds);
}

void bine_observe_wait(bine_observed_request_t *observed, double seconds)
{
    observed->seconds += seconds;
    if (NULL != observed->tally) {
        bine_tally_time(observed->tally, seconds, observed->comm_name.text,
                        &observed->followed.caller);
    }
}

void bine_observe_last_wait(bine_observed_request_t *observed)
{
    if (NULL != observed->tally) {
        bine_tally_end(observed->tally, observed->seconds);
    }
}
