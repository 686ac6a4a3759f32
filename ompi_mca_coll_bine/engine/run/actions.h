/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The local actions of a program: copies and reductions. */

#ifndef BINE_ENGINE_RUN_ACTIONS_H
#define BINE_ENGINE_RUN_ACTIONS_H

#include "engine/run/state.h"

/* Does the part of a copy action from byte `from` up to byte `to`. */
void bine_action_copy(bine_state_t *state, const bine_action_t *action, size_t from, size_t to);

/* The part of bine_action_reduce() for non-contiguous buffers. */
int bine_action_reduce_noncontiguous(bine_state_t *state, const bine_action_t *action,
                                     const char *arrival, size_t skip, size_t count);

/*
 * Reduces `count` elements from `skip` bytes on. Unless `arrival` is NULL, the operand that the
 * preceding receive brings is read from there, and not from that receive's target.
 */
static inline int bine_action_reduce(bine_state_t *state, const bine_action_t *action,
                                     const char *arrival, size_t skip, size_t count)
{
    if (BINE_UNLIKELY(0 != state->noncontiguous)) {
        return bine_action_reduce_noncontiguous(state, action, arrival, skip, count);
    }
    const char *left = bine_resolve(state, action->from) + skip;
    const char *right = bine_resolve(state, action->with) + skip;
    if (NULL != arrival) {
        *(action->from == action[-1].to ? &left : &right) = arrival;
    }
    return bine_reduce(&state->reducer, left, right, bine_resolve(state, action->to) + skip, count);
}

/* The number of elements in `bytes`. The usual case avoids a division, which slows short calls. */
static inline size_t bine_action_elements(const bine_state_t *state, const bine_action_t *action,
                                          size_t bytes)
{
    return BINE_LIKELY(bytes == action->length * state->unit_bytes)
               ? action->length * state->unit_elements
               : bytes / state->route.envelope.unit_bytes;
}

/* Does the part of a copy or a reduction from byte `from` up to byte `to`. */
static inline void bine_action_compute(bine_state_t *state, const bine_action_t *action,
                                       size_t from, size_t to)
{
    if (from == to || BINE_UNLIKELY(BINE_SUCCESS != state->error)) {
        return;
    }
    if (BINE_DO_COPY == action->verb) {
        bine_action_copy(state, action, from, to);
        return;
    }
    int error = bine_action_reduce(state, action, NULL, from,
                                   bine_action_elements(state, action, to - from));
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        bine_state_fail(state, error);
    }
}

/* Does a part of the action that a receive feeds, reading whole elements from `arrival`. */
static inline int bine_action_feed(bine_state_t *state, const bine_action_t *action,
                                   const char *arrival, size_t skip, size_t bytes)
{
    if (BINE_DO_COPY == action->verb) {
        bine_write(state, action->to, skip, bytes, arrival);
        return BINE_SUCCESS;
    }
    return bine_action_reduce(state, action, arrival, skip,
                              bine_action_elements(state, action, bytes));
}

#endif
