/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* An arrow of `bine show` stands for consecutive messages of one kind between two ranks. */

#ifndef BINE_TOOLS_CLI_ARROWS_H
#define BINE_TOOLS_CLI_ARROWS_H

#include "tools/analysis/schedule.h"

typedef struct bine_arrow_t {
    const bine_message_t *messages;
    size_t count;
} bine_arrow_t;

typedef enum bine_end_t {
    BINE_AT_SENDER,
    BINE_AT_RECEIVER
} bine_end_t;

/* Sorts the round's messages by sender. Unless `rank` is BINE_NOBODY, keeps only its own. */
void bine_arrows_sort(bine_schedule_t *schedule, int rank);

/* Moves to the round's next arrow; a zeroed one moves to the first. False after the last. */
bool bine_arrow_next(const bine_schedule_t *schedule, bine_arrow_t *arrow);

/* Whether the blocks have other offsets at the receiver than at the sender. */
bool bine_arrow_moves_blocks(const bine_schedule_t *schedule, const bine_arrow_t *arrow);

/* Prints a list such as "1-2,5,t0", for a call with one unit per block. */
void bine_arrow_print_blocks(const bine_schedule_t *schedule, const bine_arrow_t *arrow,
                             bine_end_t end);

#endif
