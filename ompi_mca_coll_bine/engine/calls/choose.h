/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The second step of a call: what serves it. The first of these that applies decides.
 *
 *   an obstacle -> a forced algorithm -> a rule -> what timing has found -> the cost model
 *
 * The decision and its compiled program are an entry of the cache, so a later call looks them up.
 */

#ifndef BINE_ENGINE_CALLS_CHOOSE_H
#define BINE_ENGINE_CALLS_CHOOSE_H

#include "engine/calls/communicator.h"

/*
 * Returns an entry, which the caller holds, or NULL if out of memory. Sets `*series` for a blocking
 * call that the tuner counts.
 */
bine_entry_t *bine_choose(bine_comm_t *comm, const bine_arguments_t *arguments,
                          bine_description_t *description, bine_series_t **series);

/*
 * Whether a call may use what timing has found. The host makes communicators with nonblocking calls
 * of one int, which come in any order and from any thread, so those must not. They are recognised
 * by size, since the ranks of a bcast may describe one int with different types.
 */
static inline bool bine_may_follow_tuner(const bine_description_t *description)
{
    return BINE_NONBLOCKING != description->form || sizeof(int) != description->bytes;
}

#endif
