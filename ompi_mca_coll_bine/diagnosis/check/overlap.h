/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds buffers that overlap where MPI forbids it. What it finds is certain, but it may miss some.
 */

#ifndef BINE_DIAGNOSIS_CHECK_OVERLAP_H
#define BINE_DIAGNOSIS_CHECK_OVERLAP_H

#include "diagnosis/observed.h"
#include "engine/buffers/description.h"

/* What is wrong with a call's own buffers, or NULL. */
const char *bine_overlap_inside(const bine_arguments_t *arguments,
                                const bine_description_t *description,
                                const bine_neighbors_t *neighbors);

/* Sets the addresses that a call reads and writes, as bine_followed_t keeps them. */
void bine_overlap_reach(const bine_arguments_t *arguments, bine_reach_t *input,
                        bine_reach_t *output);

/* Whether a new call's buffers overlap those of a pending request, which it then describes. */
bool bine_overlap_with_request(const bine_arguments_t *arguments, bine_function_t *function,
                               bine_caller_t *caller);

#endif
