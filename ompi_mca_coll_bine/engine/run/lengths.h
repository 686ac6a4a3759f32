/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Erroneous calls, in which ranks disagree on a length. All follows from MPI's rule for matching: a
 * message may be shorter than its receive, but not longer.
 *
 *   A short block is delivered, and the rest of its room stays as it was. Stock Open MPI mostly
 *   does so too, and programs rely on it to broadcast or gather strings.
 *   A long block is an error of truncation. The rank goes on, so that no peer waits for ever.
 *
 * A rank's own block counts as a message to itself. Other files only call these functions, where a
 * description's `own_block` or a state's `is_irregular` tells them to.
 */

#ifndef BINE_ENGINE_RUN_LENGTHS_H
#define BINE_ENGINE_RUN_LENGTHS_H

#include "engine/run/state.h"

/* Before an algorithm is chosen: if the own block is short, gives the call the length sent. */
void bine_lengths_describe(const bine_arguments_t *arguments, bine_description_t *description);

/* These are called before and after the program runs. The second returns the call's error. */
void bine_lengths_start(bine_state_t *state);
int bine_lengths_finish(const bine_state_t *state);

/* Whether the output has no room for what the program will write. */
bool bine_lengths_overflow(const bine_description_t *description);

/* Accepts a receive that got only `bytes` if those are whole short blocks, or fails the call. */
void bine_lengths_receive(bine_state_t *state, const bine_action_t *action, size_t bytes);

/* Makes the data of a send ready, and returns their length. */
size_t bine_lengths_send(const bine_state_t *state, const bine_action_t *action);

/* The most bytes that a copy may move. */
size_t bine_lengths_copy(const bine_state_t *state, const bine_action_t *action);

#endif
