/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Lower bounds on the bytes that a call with equal blocks must move. Neighbours form a ring. */

#ifndef BINE_ANALYSIS_BOUNDS_H
#define BINE_ANALYSIS_BOUNDS_H

#include "core/plan/call.h"

/*
 * The bound between the clusters of a level. A scan can attain it if their ranks are consecutive.
 */
double bine_bound_between(const bine_call_t *call, int level);

/* The bound on the busiest link of the call's grid, taken as a torus. It may be unattainable. */
double bine_bound_on_busiest_link(const bine_call_t *call);

#endif
