/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The profile's table: a row for each kind of call, on this rank and then over all ranks. */

#ifndef BINE_DIAGNOSIS_PROFILE_ROWS_H
#define BINE_DIAGNOSIS_PROFILE_ROWS_H

#include "diagnosis/profile/format.h"
#include "engine/run/counters.h"

/* In place of an algorithm's number. */
#define BINE_PROFILE_UNDECIDED BINE_AUTO

/* Hashed and sent as bytes, so it has no padding. */
typedef struct bine_profile_key_t {
    int32_t ranks; /* of the communicator */
    int32_t nodes; /* likewise; 0 if no call has had to find out */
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
    uint64_t callers; /* ranks */
    uint64_t calls;
    uint64_t in_place_calls;
    uint64_t changed_calls; /* whose length differs from that of the call before */
    uint64_t communicators; /* the most on any rank */
    uint64_t least_bytes;
    uint64_t most_bytes;
    double bytes;
    double seconds;
    double least_seconds; /* of any caller */
    double most_seconds;
    char reason[160]; /* for handing the calls over */
} bine_profile_row_t;

/* One call, as far as the profile cares. */
typedef struct bine_profile_call_t {
    bine_profile_key_t key;
    size_t bytes;
    int in_place_ranks;    /* for how many ranks this one says so */
    uint32_t context;      /* the communicator's index, which a later one may reuse */
    uint32_t communicator; /* a number that no other has had */
    const char *reason;
} bine_profile_call_t;

/* After the merge, on rank 0. */
typedef struct bine_profile_t {
    bine_profile_row_t *rows; /* the most time first */
    size_t row_count;
    uint64_t ranks;      /* whose rows these are */
    double seconds;      /* that they ran, added up */
    uint64_t lost_calls; /* for lack of memory */
} bine_profile_t;

void bine_profile_rows_close(void);

/* All three are thread-safe. A row lasts until the close; NULL stands for a lack of memory. */
bine_profile_row_t *bine_profile_add_call(const bine_profile_call_t *call, double seconds);
void bine_profile_add_time(bine_profile_row_t *row, double seconds);
void bine_profile_lose_call(void);

/*
 * Ends the recording of a process that ran for `seconds`. With a communicator it is collective,
 * and only rank 0 gets the whole. The caller frees the rows.
 */
bine_profile_t bine_profile_merge(bine_host_comm_t *comm, double seconds);

#endif
