/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What diagnosis knows of this process's communicators and requests. It is kept only while the
 * profile, the check or the watchdog is on.
 *
 * MPI has all ranks make a communicator's collective calls in the same order. So each rank numbers
 * its own calls from 1, and "call 8" means the same call everywhere. Calls that some rank may
 * never show to bine get no number; see bine_observe_begin().
 */

#ifndef BINE_DIAGNOSIS_OBSERVED_H
#define BINE_DIAGNOSIS_OBSERVED_H

#include "diagnosis/caller.h"
#include "diagnosis/words.h"
#include "engine/buffers/operand.h"
#include "engine/calls/communicator.h"

#include <sys/queue.h>

#define BINE_RELAXED(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define BINE_SET_RELAXED(variable, value)                                                          \
    atomic_store_explicit(&(variable), value, memory_order_relaxed)

/* How long the watchdog has seen one call wait. Only the watchdog touches it. */
typedef struct bine_wait_t {
    uint64_t call; /* changes when another call is waited for */
    double seconds;
    double last_inquiry; /* in those seconds; 0 if none has covered it */
    bool is_seen;
    bool is_reported;
} bine_wait_t;

/* A communicator. Its atomic fields are written by the calling thread, and read by the watchdog. */
typedef struct bine_observed_t {
    _Atomic uint64_t calls;      /* how many have been numbered */
    _Atomic uint64_t history;    /* the functions of the last eight, the latest in the low byte */
    _Atomic uint64_t unnumbered; /* how many blocking calls have had no number */
    _Atomic bine_function_t inside; /* the blocking call that is under way, or 0 */
    _Atomic uint64_t awaited_check; /* the call whose check holds a thread up, or 0 */
    _Atomic bine_function_t awaited_function;

    bine_comm_t *comm; /* NULL if it is not observed */
    uint64_t identity; /* the same on all its ranks; 0 if it does not derive from the world */
    uint32_t serial;   /* no other communicator of this process has had it */
    bool is_checked;
    int first_tag; /* of the communicator's BINE_DIAGNOSIS_TAGS, which count down */
    struct bine_checks_t *checks;
    bine_wait_t wait;
    TAILQ_ENTRY(bine_observed_t) link;
} bine_observed_t;

/* What to subtract from `first_tag`. The last two are used only on the world. */
enum {
    BINE_CHECK_TAG,
    BINE_OTHER_CHECK_TAG,
    BINE_WATCHDOG_TAG,
    BINE_PROFILE_TAG
};
_Static_assert(BINE_PROFILE_TAG < BINE_DIAGNOSIS_TAGS, "the channels reserve these tags");

/* The request of a nonblocking or persistent collective, from its making until it is freed. */
typedef struct bine_followed_t {
    bine_host_request_t *request;
    bine_observed_t *observed; /* NULL once that has been freed */
    bine_function_t function;
    uint64_t call; /* or 0 */
    _Atomic uint64_t starts;
    bine_caller_t caller;
    bine_reach_t input; /* these two are empty unless every byte between their ends is used */
    bine_reach_t output;
    bine_wait_t wait;
    TAILQ_ENTRY(bine_followed_t) link;
} bine_followed_t;

/* Both lists have the newest first. The lock guards them, and is never held across progress. */
extern BINE_HIDDEN TAILQ_HEAD(bine_observed_list_t, bine_observed_t) bine_observed_comms;
extern BINE_HIDDEN TAILQ_HEAD(bine_followed_list_t, bine_followed_t) bine_followed_requests;
extern BINE_HIDDEN bine_lock_t bine_observed_lock;

/* The caller has set `comm`, `identity`, `is_checked` and `first_tag`. */
void bine_observed_add(bine_observed_t *observed);
void bine_observed_remove(bine_observed_t *observed);

void bine_followed_add(bine_followed_t *followed);
void bine_followed_remove(bine_followed_t *followed);

/* Returns the number of a new call. Only one thread at a time calls on a communicator. */
static inline uint64_t bine_observed_count(bine_observed_t *observed, bine_function_t function)
{
    uint64_t call = BINE_RELAXED(observed->calls) + 1;
    BINE_SET_RELAXED(observed->calls, call);
    BINE_SET_RELAXED(observed->history, BINE_RELAXED(observed->history) << 8 | function);
    return call;
}

/* These two enclose a blocking call. The first returns the call's number, or 0. */
static inline uint64_t bine_observed_enter(bine_observed_t *observed, bine_function_t function,
                                           bool has_number)
{
    BINE_SET_RELAXED(observed->inside, function);
    if (has_number) {
        return bine_observed_count(observed, function);
    }
    BINE_SET_RELAXED(observed->unnumbered, BINE_RELAXED(observed->unnumbered) + 1);
    return 0;
}

static inline void bine_observed_leave(bine_observed_t *observed)
{
    BINE_SET_RELAXED(observed->inside, 0);
}

/* How far this rank has come on a communicator. */
typedef struct bine_record_t {
    uint64_t identity;
    uint64_t calls;
    uint64_t history;
} bine_record_t;

/*
 * Finds the record of a communicator that exists here, or was freed lately. Its `identity` is 0 if
 * there is none. The caller holds the lock.
 */
bine_record_t bine_observed_record(uint64_t identity);

/* The function of a numbered call, or 0 if it has not been made or was made too long ago. */
static inline bine_function_t bine_record_function(const bine_record_t *record, uint64_t call)
{
    uint64_t age = record->calls - call;
    return age < sizeof(record->history) ? (bine_function_t) (record->history >> 8 * age) : 0;
}

#endif
