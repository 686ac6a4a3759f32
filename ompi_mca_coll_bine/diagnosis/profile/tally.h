/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Records this rank's calls in the rows of its profile. All functions are thread-safe. */

#ifndef BINE_DIAGNOSIS_PROFILE_TALLY_H
#define BINE_DIAGNOSIS_PROFILE_TALLY_H

#include "diagnosis/profile/profile.h"
#include "engine/run/counters.h"

/* One call, as far as the profile cares. */
typedef struct bine_profile_call_t {
    bine_profile_key_t key;
    size_t bytes;
    int in_place_ranks;    /* how many ranks' calls this one counts as in place */
    uint32_t context_id;   /* the context id, which a later communicator may reuse */
    uint32_t communicator; /* a number that no other communicator has had */
    const char *reason;
} bine_profile_call_t;

/* A row while it is recorded. It lasts until the close. */
typedef struct bine_tally_t bine_tally_t;

/* Counts a call, without its time. NULL means out of memory. */
bine_tally_t *bine_tally_call(const bine_profile_call_t *call);

/* Adds time to a counted call. Without a known `caller`, this thread is in that call, or waits for
 * it. */
void bine_tally_time(bine_tally_t *tally, double seconds, const char *comm_name,
                     const bine_caller_t *caller);

/* Says how long a counted call has taken in all. */
void bine_tally_end(bine_tally_t *tally, double seconds);

/* Adds all that this rank has recorded, in a run of `run_seconds`, to a profile. */
void bine_tallies_read(bine_profile_t *profile, double run_seconds, const bine_name_t *host);

void bine_tallies_close(void);

#endif
