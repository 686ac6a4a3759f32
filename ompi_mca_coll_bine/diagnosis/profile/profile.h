/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A profile: a row for each kind of call, and a total for each rank. It may cover any set of ranks.
 */

#ifndef BINE_DIAGNOSIS_PROFILE_PROFILE_H
#define BINE_DIAGNOSIS_PROFILE_PROFILE_H

#include "diagnosis/caller.h"
#include "diagnosis/profile/format.h"
#include "diagnosis/words.h"

/* Stands for the algorithm's number in a call for which none has been chosen. */
#define BINE_PROFILE_UNDECIDED BINE_AUTO

#define BINE_PROFILE_PLACES 4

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

/* The times of single calls, in four bins for each doubling, from 32 ns up to two minutes. */
#define BINE_TIME_BINS 128

typedef struct bine_histogram_t {
    double calls[BINE_TIME_BINS];
    double seconds[BINE_TIME_BINS];
} bine_histogram_t;

void bine_histogram_add(bine_histogram_t *histogram, double seconds);

/* The mean time of the fastest calls, which are this share of all. It is 0 without any call. */
double bine_histogram_fastest(const bine_histogram_t *histogram, double share);

/* Where in the program some of a row's time was spent. */
typedef struct bine_place_t {
    bine_caller_t caller;
    bine_name_t comm_name;
    double seconds;
} bine_place_t;

/* Plain data, which ranks send to each other. Times are sums over the ranks, unless they say
 * otherwise. */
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
    char reason[160];                         /* why the calls were handed over to the host */
    bine_place_t places[BINE_PROFILE_PLACES]; /* those with the most time first */

    /* From these, waiting.h works out the last field. */
    bine_histogram_t times;
    double usual_seconds; /* if each rank's calls had all been like the faster half of them */
    double quickest_call; /* the least mean time of a call on any rank */
    int quickest_rank;
    double waiting_seconds;
} bine_profile_row_t;

/* Adds time to a place of a row. With too many places, that with the least time gives way. */
void bine_profile_add_place(bine_profile_row_t *row, const bine_place_t *place);

typedef struct bine_profile_rank_t {
    int rank;
    bine_name_t host;
    uint64_t calls;
    double run_seconds;
    double seconds;         /* in collectives */
    double waiting_seconds; /* these two come from waiting.h */
    double late_seconds;
} bine_profile_rank_t;

/* It starts zeroed. */
typedef struct bine_profile_t {
    bine_profile_row_t *rows;
    size_t row_count;
    bine_profile_rank_t *ranks;
    size_t rank_count;
    double seconds;      /* the sum of those ranks' run times */
    uint64_t lost_calls; /* not recorded, for lack of memory */
} bine_profile_t;

/* These add what other ranks have recorded. */
void bine_profile_add_row(bine_profile_t *profile, const bine_profile_row_t *row);
void bine_profile_add_rank(bine_profile_t *profile, const bine_profile_rank_t *rank);
void bine_profile_merge(bine_profile_t *profile, const bine_profile_t *other);

/* Sorts the rows by time, the longest first, and the ranks by their number. */
void bine_profile_sort(bine_profile_t *profile);

/* Leaves it empty. */
void bine_profile_free(bine_profile_t *profile);

const char *bine_profile_function(const bine_profile_row_t *row);
const char *bine_profile_algorithm(const bine_profile_row_t *row);

#endif
