/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What this rank is waiting for. Calls read no clock for this: the watchdog looks at them several
 * times a second, and adds up the time for which it finds the same call.
 */

#ifndef BINE_DIAGNOSIS_WATCHDOG_WAITS_H
#define BINE_DIAGNOSIS_WATCHDOG_WAITS_H

#include "diagnosis/observed.h"
#include "diagnosis/watchdog/inquiry.h"

/* A call that this rank waits for. Its pointers hold only under bine_observed_lock. */
typedef struct bine_awaited_t {
    bine_wait_t *wait; /* NULL if there is no such call */
    const bine_observed_t *observed;
    const bine_followed_t *followed; /* or NULL */
    bine_subject_t subject;
    bool is_held_by_check;
} bine_awaited_t;

/* The caller of these holds bine_observed_lock. */

/* Adds `seconds` to every wait, and returns the longest. One that blocks goes before a request. */
bine_awaited_t bine_waits_advance(double seconds);

/*
 * This rank's answer to a question. It also notes that the question has covered this rank's waits.
 */
void bine_waits_answer(const bine_question_t *question, bool is_member, bool is_finalizing,
                       bine_summary_t *own);

#endif
