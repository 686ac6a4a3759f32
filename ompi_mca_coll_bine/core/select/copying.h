/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Chooses how a message inside a node is copied: through cells of shared memory, through cells with
 * streaming stores, or by single copy. Each sender decides alone, since the receiver takes any
 * method and the result is the same. trial.h may override the usual choice by timing.
 */

#ifndef BINE_CORE_SELECT_COPYING_H
#define BINE_CORE_SELECT_COPYING_H

#include "core/plan/call.h"
#include "core/select/trial.h"

/* Below this, the system call costs more than the copy. */
#define BINE_SHORTEST_SINGLE_COPY_BYTES ((size_t) 4096)

#define BINE_NO_TRIALS (-1)
#define BINE_TRIAL_CLASSES 16

/* What the choice depends on, besides the call. */
typedef struct bine_copy_conditions_t {
    int members; /* the call's ranks in this node */
    bool is_oversubscribed;
    bool swaps_in_place; /* an alltoall, -v or -w with MPI_IN_PLACE */
    bool is_request;     /* nonblocking or persistent */
    bool allows_trials;
    size_t single_copy_bytes; /* the user's threshold, or 0 */
} bine_copy_conditions_t;

typedef struct bine_copying_t {
    size_t single_copy_bytes; /* the shortest message sent by single copy; SIZE_MAX for none */
    bool streams;             /* cells are usually written past the cache */
    int sender_percent;       /* the share of a single copy that an idle sender does itself */
    int trial_class;          /* calls within a factor of two in size share their trials */
    size_t eager_bytes;       /* the longest message that does not wait for an absent receiver */
    /* The limits within which a trial may move single_copy_bytes. */
    size_t shortest_single_copy_bytes;
    size_t longest_through_cells;
} bine_copying_t;

bine_copying_t bine_choose_copying(const bine_call_t *call,
                                   const bine_copy_conditions_t *conditions);

/* Returns `usual`, changed to the method that a trial is timing or has chosen. */
bine_copying_t bine_copying_by(bine_copying_t usual, bine_method_t method);

#endif
