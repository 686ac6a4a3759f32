/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What happens around a call while the profile, the check or the watchdog is on. The host installs
 * other entry points for that, so that none of it costs anything while all three are off.
 */

#ifndef BINE_DIAGNOSIS_OBSERVE_H
#define BINE_DIAGNOSIS_OBSERVE_H

#include "diagnosis/observed.h"
#include "diagnosis/profile/timer.h"
#include "engine/settings.h"

static inline bool bine_is_observing(void)
{
    return bine_is_profiling() || bine_settings.check || bine_settings.watchdog.seconds > 0;
}

/* A call while it is being made. */
typedef struct bine_observation_t {
    bine_observed_t *observed;
    const bine_arguments_t *arguments;
    bine_description_t *description; /* with its form */
    bine_timer_t timer;
    uint64_t call;        /* its number, or 0 */
    bine_caller_t caller; /* unless it is blocking; it may be unknown */
} bine_observation_t;

/* The caller sets the first three fields. After an error the call must not be made, but ended. */
int bine_observe_begin(bine_observation_t *observation);
void bine_observe_end(bine_observation_t *observation, bool has_succeeded);

/* The request that a call has made, with what the profile has to remember of it. */
typedef struct bine_observed_request_t {
    bine_followed_t followed;
    bine_profile_call_t call;
    bine_name_t comm_name;
    bine_tally_t *tally; /* of the latest start, or NULL */
    double seconds;      /* since that start; before a persistent request's first, of its making */
} bine_observed_request_t;

/*
 * Follows the request of an outermost call that has ended well. If it cannot be followed, because
 * the call has no data or memory has run out, `observed` is NULL.
 */
void bine_observe_request(const bine_observation_t *observation, bine_host_request_t *request,
                          bine_observed_request_t *observed);

/* The first takes the stopped timer of a start, and the second a share of a test or a wait. */
void bine_observe_start(bine_observed_request_t *observed, const bine_timer_t *timer);
void bine_observe_wait(bine_observed_request_t *observed, double seconds);

/* After the request has been freed, and its last wait has been observed. */
void bine_observe_last_wait(bine_observed_request_t *observed);

#endif
