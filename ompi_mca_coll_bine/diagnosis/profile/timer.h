/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Times a thread's outermost call into MPI's collectives, so that no time counts twice. Without the
 * profile, it only tells that call from those that the MPI library makes inside it.
 */

#ifndef BINE_DIAGNOSIS_PROFILE_TIMER_H
#define BINE_DIAGNOSIS_PROFILE_TIMER_H

#include "diagnosis/profile/tally.h"
#include "engine/buffers/description.h"

typedef struct bine_timer_t {
    bool is_outermost; /* a nested timer measures nothing */
    double start;
    double seconds;
    const bine_counter_t *counter; /* in which the call was counted, or NULL */
} bine_timer_t;

double bine_timer_now(void);
bool bine_timer_is_running(void);

bine_timer_t bine_timer_start(void);
void bine_timer_stop(bine_timer_t *timer);

/* Describes a call for the profile. bine_profile_decide() adds the algorithm. */
bine_profile_call_t bine_profile_describe(const bine_arguments_t *arguments, size_t bytes,
                                          bine_form_t form);

/* Gives the call the algorithm that it was counted under while the timer ran, if any. */
void bine_profile_decide(bine_profile_call_t *call, const bine_timer_t *timer);

#endif
