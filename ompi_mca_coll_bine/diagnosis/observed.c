/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/observed.h"

/* A rank that has skipped a communicator's last call has often freed it when it is asked. */
#define REMEMBERED_COMMS 64

struct bine_observed_list_t bine_observed_comms = TAILQ_HEAD_INITIALIZER(bine_observed_comms);
struct bine_followed_list_t bine_followed_requests = TAILQ_HEAD_INITIALIZER(bine_followed_requests);
bine_lock_t bine_observed_lock = BINE_UNLOCKED;

static uint32_t serials;
static bine_record_t freed[REMEMBERED_COMMS];
static unsigned freed_count;

static bine_record_t record_of(const bine_observed_t *observed)
{
    return (bine_record_t){observed->identity, BINE_RELAXED(observed->calls),
                           BINE_RELAXED(observed->history)};
}

void bine_observed_add(bine_observed_t *observed)
{
    bine_lock(&bine_observed_lock);
    observed->serial = ++serials;
    TAILQ_INSERT_HEAD(&bine_observed_comms, observed, link);
    bine_unlock(&bine_observed_lock);
}

void bine_observed_remove(bine_observed_t *observed)
{
    bine_lock(&bine_observed_lock);
    TAILQ_REMOVE(&bine_observed_comms, observed, link);
    freed[freed_count++ % REMEMBERED_COMMS] = record_of(observed);
    /* Not every component keeps a communicator alive for as long as its requests. */
    bine_followed_t *followed;
    TAILQ_FOREACH (followed, &bine_followed_requests, link) {
        followed->observed = observed == followed->observed ? NULL : followed->observed;
    }
    bine_unlock(&bine_observed_lock);
}

void bine_followed_add(bine_followed_t *followed)
{
    bine_lock(&bine_observed_lock);
    TAILQ_INSERT_HEAD(&bine_followed_requests, followed, link);
    bine_unlock(&bine_observed_lock);
}

void bine_followed_remove(bine_followed_t *followed)
{
    bine_lock(&bine_observed_lock);
    TAILQ_REMOVE(&bine_followed_requests, followed, link);
    bine_unlock(&bine_observed_lock);
}

bine_record_t bine_observed_record(uint64_t identity)
{
    const bine_observed_t *observed;
    TAILQ_FOREACH (observed, &bine_observed_comms, link) {
        if (observed->identity == identity) {
            return record_of(observed);
        }
    }
    for (unsigned age = 1; age <= REMEMBERED_COMMS; ++age) {
        if (freed[(freed_count - age) % REMEMBERED_COMMS].identity == identity) {
            return freed[(freed_count - age) % REMEMBERED_COMMS];
        }
    }
    return (bine_record_t){0};
}
