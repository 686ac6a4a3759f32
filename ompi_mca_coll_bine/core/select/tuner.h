/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Tuning during the run, for one communicator that spans nodes. A series is its calls of one
 * collective and about one size. One series at a time is searched for a faster candidate; search.h
 * explains that, and the words heat and holder.
 *
 * Choices change only in an agreement: a short allreduce before a call in which all ranks wait for
 * each other anyway. There the ranks merge their times, and pick the series to search next: the one
 * that has taken the most time.
 *
 *   count calls ... agree: search S ... time a heat ... agree: next heat ... agree: S has a winner
 *
 * If the ranks have not made the same calls by then, an agreement changes nothing.
 */

#ifndef BINE_CORE_SELECT_TUNER_H
#define BINE_CORE_SELECT_TUNER_H

#include "core/select/call_count.h"
#include "core/select/search.h"

/* A communicator gets a tuner after this many synchronising calls. */
#define BINE_UNTUNED_CALLS 16

/* The synchronising calls from a tuner's creation to its first agreement. */
#define BINE_FIRST_INTERVAL 4

#define BINE_MOST_AGREED_WORDS (8 + 3 * BINE_LONGEST_HEAT)

typedef struct bine_series_t {
    bine_call_count_t count;
    bine_candidate_t holder;
    double gain; /* the default's time divided by the holder's */
    uint32_t key;

    uint64_t last_timed;
    uint64_t agreed_calls; /* at the last agreement */
    double spent;          /* by this rank since the last search, in ns, estimated from samples */
    double rest;           /* what `spent` must reach before the next search */
    uint64_t searched_at;
    struct bine_series_t *next;
} bine_series_t;

/* What a search has found for the calls from `least_bytes` to `most_bytes`. */
typedef struct bine_finding_t {
    bine_call_t call; /* a typical one */
    size_t least_bytes;
    size_t most_bytes;
    bool keeps_order; /* a reduction whose bits depend on the order of its operations */
    bine_candidate_t winner;
    double gain;
} bine_finding_t;

typedef struct bine_tuner_t bine_tuner_t;

/*
 * `shape` is any call on the communicator, and times are in ns. A restless tuner, for tests,
 * switches every series in every agreement. NULL if out of memory.
 */
bine_tuner_t *bine_tuner_create(const bine_call_t *shape, uint64_t now, bool is_restless);
void bine_tuner_free(bine_tuner_t *tuner);

/* The series of a call that has candidates. NULL if there is none yet, or no memory to add it. */
bine_series_t *bine_tuner_find(const bine_tuner_t *tuner, const bine_call_t *call,
                               bool keeps_order);
bine_series_t *bine_tuner_find_or_add(bine_tuner_t *tuner, const bine_call_t *call,
                                      bool keeps_order);

/*
 * bine_tuner_next() counts a blocking call, and returns the candidate to serve it. If the series'
 * count then says that the call is due, the caller times it and calls bine_tuner_record().
 */
bine_candidate_t bine_tuner_next(const bine_tuner_t *tuner, bine_series_t *series);
void bine_tuner_record(bine_tuner_t *tuner, bine_series_t *series, size_t bytes, uint64_t start,
                       uint64_t end);

/*
 * The two halves of an agreement. The first fills `words`, and returns how many. The caller reduces
 * them with MPI_MAX. `requests` counts the communicator's nonblocking and persistent calls.
 *
 * The second returns the synchronising calls until the next agreement. If a search has ended, it
 * fills `finding`, and otherwise leaves that alone. Both take a NULL tuner, which changes nothing.
 */
int bine_tuner_propose(bine_tuner_t *tuner, uint64_t requests, uint64_t now, uint64_t *words);
uint64_t bine_tuner_conclude(bine_tuner_t *tuner, const uint64_t *words, uint64_t now,
                             bine_finding_t *finding);

/* Goes up whenever a holder changes. */
uint64_t bine_tuner_switches(const bine_tuner_t *tuner);

#endif
