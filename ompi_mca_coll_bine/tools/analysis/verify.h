/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The verifier: runs all ranks' plans for one call in lockstep, on symbols instead of data.
 *
 * Nothing in it is sampled or probabilistic, so a pass is a proof for that call. Every message
 * meets its receive in its own round, so the plans also finish if every send is synchronous.
 */

#ifndef BINE_ANALYSIS_VERIFY_H
#define BINE_ANALYSIS_VERIFY_H

#include "tools/analysis/fault.h"
#include "core/plan/plan.h"

/*
 * `calls` has an entry per rank. If they have a grid, every message must stay within one dimension.
 * A reproducible result must have the brackets that its number of ranks fixes.
 * False, with the first fault, unless the algorithm is right.
 */
bool bine_verify(const bine_call_t *calls, bine_builder_t *builder, bool is_reproducible,
                 bine_fault_t *fault);

#endif
