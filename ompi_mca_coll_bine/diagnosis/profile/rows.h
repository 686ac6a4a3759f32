/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The profile's table: a row for each kind of call, on this rank and then over all ranks. */

#ifndef BINE_DIAGNOSIS_PROFILE_ROWS_H
#define BINE_DIAGNOSIS_PROFILE_ROWS_H

#include "diagnosis/profile/format.h"
#include "engine/run/counters.h"

/* Stands for the algorithm's number in a call for which none has been chosen. */
#define BINE_PROFILE_UNDECIDED BINE_AUTO

/* What the calls of a row have in common. It is hashed as bytes, so it must have no padding. */
typedef struct bine_profile_key_t {
    int32_t ranks; /* of the communicator */
    int32_t nodes; /* of the communicator; 0 if no call has needed its topology */
    int16_t collective;
    int16_t algorithm;
    uint8_t form;
    uint8_t octave; /* lengths are below 2^octave, and at least half of that */
    uint8_t type;
    uint8_t op;
} bine_profile_key_t;

/* Plain data, which ranks send to each other. */
typedef struct bine_profile_row_t {
    bine_profile_key_t key;
    uint64_t callers; /* how many ranks made such calls */
    uint64_t calls;
    uint64_t in_place_calls;
    uint64_t changed_calls; /* whose length differs from that of the call before */
    uint64_t communicators; /* the most on any rank */
    uint64_t least_bytes;
    uint64_t most_bytes;
    double bytes;
    double seconds;
    double least_seconds; /* the least and the most that one rank spent */
    double most_seconds;
    char reason[160]; /* why the calls were handed over to the host */
} bine_profile_row_t;

/* One call, as far as the profile cares. */
typedef struct bine_profile_call_t {
    bine_profile_key_t key;
    size_t bytes;
    int in_place_ranks;    /* how many ranks' calls this one counts as in place */
    uint32_t context_id;   /* the context id, which a later communicator may reuse */
    uint32_t communicator; /* a number that no other communicator has had */
    const char *reason;
} bine_profile_call_t;

/* The merged profile, as rank 0 has it. */
typedef struct bine_profile_t {
    bine_profile_row_t *rows; /* sorted by time, longest first */
    size_t row_count;
    uint64_t ranks;      /* how many ranks the rows cover */
    double seconds;      /* the sum of those ranks' run times */
    uint64_t lost_calls; /* not recorded, for lack of memory */
} bine_profile_t;

void bine_profile_rows_close(void);

/* These three are thread-safe. A row lasts until the close. NULL means out of memory. */
bine_profile_row_t *bine_profile_add_call(const bine_profile_call_t *call, double seconds);
void bine_profile_add_time(bine_profile_row_t *row, double seconds);
void bine_profile_lose_call(void);

/*
 * Ends the recording of a process that ran for `seconds`. With a communicator it is collective,
 * and only rank 0 gets the whole. The caller frees the rows.
 */
bine_profile_t bine_profile_merge(bine_host_comm_t *comm, double seconds);

#endif
