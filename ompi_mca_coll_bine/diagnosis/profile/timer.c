/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/timer.h"

#include "engine/settings.h"

#include <time.h>

/* Shorter pieces of a non-contiguous type cost more to find than to copy. */
#define COARSE_RUN_BYTES 256

static _Thread_local bool is_running;

double bine_timer_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double) now.tv_sec + 1e-9 * (double) now.tv_nsec;
}

bool bine_timer_is_running(void)
{
    return is_running;
}

bine_timer_t bine_timer_start(void)
{
    if (is_running) {
        return (bine_timer_t){.is_outermost = false};
    }
    is_running = true;
    if (!bine_is_profiling()) {
        return (bine_timer_t){.is_outermost = true};
    }
    bine_counter_take_first();
    return (bine_timer_t){.is_outermost = true, .start = bine_timer_now()};
}

void bine_timer_stop(bine_timer_t *timer)
{
    if (!timer->is_outermost) {
        return;
    }
    is_running = false;
    if (bine_is_profiling()) {
        timer->seconds = bine_timer_now() - timer->start;
        timer->counter = bine_counter_take_first();
    }
}

static bine_profile_type_t type_of(const bine_operand_t *operand)
{
    if (!bine_operand_is_noncontiguous(operand)) {
        return BINE_PROFILE_DENSE;
    }
    /* Where each block has its own type, the first stands for all. */
    const bine_host_type_t *type = bine_operand_type(operand, 0);
    if (NULL == operand->types && bine_type_is_predefined(type)) {
        return BINE_PROFILE_PAIR;
    }
    return bine_type_first_run_bytes(type) >= COARSE_RUN_BYTES ? BINE_PROFILE_COARSE
                                                               : BINE_PROFILE_FINE;
}

static bine_profile_op_t op_of(bine_host_op_t *op)
{
    return NULL == op                   ? BINE_PROFILE_NO_OP
           : bine_op_is_predefined(op)  ? BINE_PROFILE_PREDEFINED
           : bine_op_is_commutative(op) ? BINE_PROFILE_USER
                                        : BINE_PROFILE_NONCOMMUTATIVE;
}

bine_profile_call_t bine_profile_describe(const bine_arguments_t *arguments, size_t bytes,
                                          bine_form_t form)
{
    bine_collective_t collective = arguments->collective;
    int ranks = bine_host_size(arguments->comm);
    bine_profile_type_t sent = type_of(&arguments->send);
    bine_profile_type_t received = type_of(&arguments->receive);
    bool in_place = arguments->in_place && BINE_BCAST != collective;
    /* Only the root knows the whole length. The others guess it, to have rows like the root's. */
    if (bine_collective_has_edges(collective) && bine_collective_has_root(collective)
        && bine_host_rank(arguments->comm) != arguments->root) {
        bytes *= (size_t) ranks;
    }
    return (bine_profile_call_t){
        .key = {.ranks = ranks,
                .collective = (int16_t) collective,
                .algorithm = BINE_PROFILE_UNDECIDED,
                .form = (uint8_t) form,
                .octave = (uint8_t) (0 == bytes ? 0 : 64 - __builtin_clzll(bytes)),
                .type = (uint8_t) (sent > received ? sent : received),
                .op = (uint8_t) op_of(arguments->op)},
        .bytes = bytes,
        /* Only the root passes MPI_IN_PLACE, so its call counts for all ranks. */
        .in_place_ranks = in_place * (bine_collective_has_root(collective) ? ranks : 1),
        .context_id = bine_host_context_id(arguments->comm)};
}

void bine_profile_decide(bine_profile_call_t *call, const bine_timer_t *timer)
{
    const bine_counter_t *counter = timer->counter;
    if (NULL != counter && (int) counter->collective == call->key.collective
        && counter->form == call->key.form) {
        const bine_algorithm_t *algorithm = counter->decision.algorithm;
        call->key.algorithm = (int16_t) (NULL == algorithm ? BINE_FALLBACK : algorithm->number);
        call->reason = NULL == algorithm ? counter->decision.why : NULL;
    }
}
