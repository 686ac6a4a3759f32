/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Where some ranks are, as seen from one call that has waited too long. A summary has a fixed size,
 * however many ranks it covers. It is plain data, with ranks of MPI_COMM_WORLD.
 */

#ifndef BINE_DIAGNOSIS_WATCHDOG_SUMMARY_H
#define BINE_DIAGNOSIS_WATCHDOG_SUMMARY_H

#include "diagnosis/caller.h"
#include "diagnosis/words.h"

#define BINE_MOST_ACTIVITIES 3

/* A call on a communicator. */
typedef struct bine_subject_t {
    uint64_t identity;
    uint64_t call;   /* or 0, if such calls have no number */
    uint64_t starts; /* how often a persistent request has been started */
    bine_function_t function;
} bine_subject_t;

/* What some ranks are doing instead. */
typedef struct bine_activity_t {
    bine_ranks_t ranks;
    bine_caller_t caller; /* of the lowest rank, with the MPI function that it is in */
    /* The collective that they wait for, if `awaited.function` is not 0. */
    bine_subject_t awaited;
    bine_name_t comm_name;
    /* Their last call on the subject's communicator, up to the subject's number. */
    uint64_t last_call;
    bine_function_t last_function;
} bine_activity_t;

typedef struct bine_activities_t {
    int count;
    bine_activity_t at[BINE_MOST_ACTIVITIES];
    bine_ranks_t rest; /* those that do yet other things */
} bine_activities_t;

typedef struct bine_summary_t {
    bine_ranks_t waiting; /* these four are the ranks of the subject's communicator */
    bine_ranks_t finished;
    bine_ranks_t silent;
    bine_activities_t absent;
    bine_activities_t outsiders; /* these two are the other ranks */
    bine_ranks_t silent_outsiders;

    int rival; /* the lowest rank that has an inquiry of its own, or INT_MAX */
    /* An absent rank cannot go on until the inquirer has made this call. Its identity may be 0. */
    bine_subject_t obligation;
} bine_summary_t;

#define BINE_EMPTY_SUMMARY ((bine_summary_t){.rival = INT_MAX})

void bine_activities_add(bine_activities_t *all, const bine_activity_t *activity);
void bine_summary_merge(bine_summary_t *summary, const bine_summary_t *other);

/* Prints a line for each kind of rank. `may_have_finished` is about the silent ones. */
void bine_summary_print(FILE *stream, const bine_summary_t *summary, bool may_have_finished,
                        bine_host_comm_t *world);

/* Prints such as: call 8 on "rows", MPI_Reduce */
void bine_subject_print(FILE *stream, const bine_subject_t *subject, const bine_name_t *comm_name);

#endif
