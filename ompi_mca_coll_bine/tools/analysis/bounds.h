/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The bytes that any algorithm must move for a call whose blocks are equal. Neighbours form a ring.
 */

#ifndef BINE_ANALYSIS_BOUNDS_H
#define BINE_ANALYSIS_BOUNDS_H

#include "core/plan/call.h"

/* Between the clusters of one level. A scan reaches it if they hold consecutive ranks. */
double bine_bound_between(const bine_call_t *call, int level);

/* On the busiest link of the call's grid, as a torus. It may be out of reach. */
double bine_bound_on_busiest_link(const bine_call_t *call);

#endif
