/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A step is what one rank does in one round: a list of transfers. Each transfer names runs, which
 * are contiguous ranges of the vector.
 *
 * Rounds are numbered alike on all ranks, and both ends of a message are in the same round, so no
 * plan can deadlock. The n-th message from a to b in a round meets the n-th that b expects from a.
 * A rank may be its own peer: that is a local copy, or a local reduction with BINE_PEER_FIRST.
 *
 * Sends read the vector as it was before the round. Then the other transfers write, in order:
 *   - a BINE_RECEIVE arrives in place, so no other transfer of the round may touch its runs;
 *   - a BINE_COMBINE may share units with other reductions and with sends, if the runs are equal
 *     (reductions that may come in either order need not have equal runs), and a send that
 *     shares units with it must be packed alike;
 *   - a BINE_REPLACE is packed, and may share units with packed sends.
 *
 * Rounds only define the meaning. The executor starts a transfer as soon as its data allow.
 */

#ifndef BINE_CORE_PLAN_STEP_H
#define BINE_CORE_PLAN_STEP_H

#include "core/plan/call.h"

typedef enum bine_transfer_kind_t {
    BINE_SEND,
    BINE_RECEIVE,
    BINE_REPLACE,
    BINE_COMBINE
} bine_transfer_kind_t;

/* The order of the operands in a BINE_COMBINE. */
typedef enum bine_order_t {
    BINE_EITHER_FIRST, /* the executor's choice; for results that only one rank computes */
    BINE_MINE_FIRST,
    BINE_PEER_FIRST
} bine_order_t;

/* One message. It has no empty runs; with no runs at all it is a signal. */
typedef struct bine_transfer_t {
    bine_transfer_kind_t kind;
    bine_order_t order;
    int peer;
    /* Equal at both ends. A packed message has any number of runs and is never segmented. */
    bool packed;
    size_t first_run;
    size_t run_count;
} bine_transfer_t;

typedef struct bine_step_t {
    bine_transfer_t *transfers;
    size_t transfer_count;
    bine_range_t *runs;
    size_t run_count;
    /* The round starts only when all that came before has finished on this rank. */
    bool fenced;
    /* Only message lengths are wanted, and blocks are equal, so a pattern may merge any runs. */
    bool only_counts;

    bine_transfer_t open;
    bool open_has_runs;
    bool out_of_memory;
    size_t transfer_capacity;
    size_t run_capacity;
} bine_step_t;

/* A step starts zeroed, and keeps its memory from one use to the next. */
void bine_step_clear(bine_step_t *step);
void bine_step_free(bine_step_t *step);

/* Opens a transfer like `transfer`, which is dropped unless bine_step_add() gives it data. */
void bine_step_open(bine_step_t *step, bine_transfer_t transfer);

/* Adjacent runs merge. Unless the transfer is packed, each other run starts a new message. */
void bine_step_add(bine_step_t *step, bine_range_t run);

/* Keeps the open transfer as a message without data. */
void bine_step_signal(bine_step_t *step);

/* The units in a transfer. */
size_t bine_step_length(const bine_step_t *step, const bine_transfer_t *transfer);

#endif
