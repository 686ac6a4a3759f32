/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/trial.h"

/* Trials start at calls 32, 128, 256, 512, 768 and so on. A short job would only pay for them. */
#define FIRST_TRIAL 32
#define PERIOD 256

/* The method in use has its time discounted, so that noise does not replace it. */
#define CURRENT_DISCOUNT 0.93

uint32_t bine_trial_start(uint32_t call)
{
    return call >= PERIOD ? call - call % PERIOD : call >= PERIOD / 2 ? PERIOD / 2 : FIRST_TRIAL;
}

uint32_t bine_trial_next_start(uint32_t call)
{
    return call < FIRST_TRIAL  ? FIRST_TRIAL
           : call < PERIOD / 2 ? PERIOD / 2
                               : call - call % PERIOD + PERIOD;
}

bine_method_t bine_trial_winner(bine_method_t current, const double costs[BINE_TRIAL_CALLS])
{
    bine_method_t winner = BINE_AS_USUAL;
    double least = 0;
    /* Noise only ever slows a call, so the fastest counts. */
    for (uint32_t index = 0; index < BINE_TRIAL_CALLS; ++index) {
        bine_method_t method = bine_trial_method(index);
        double cost = costs[index] * (method == current ? CURRENT_DISCOUNT : 1);
        if (BINE_AS_USUAL == winner || cost < least) {
            winner = method;
            least = cost;
        }
    }
    return winner;
}
