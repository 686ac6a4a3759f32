/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What MPI demands of each collective's result. */

#ifndef BINE_ANALYSIS_OUTPUTS_H
#define BINE_ANALYSIS_OUTPUTS_H

#include "tools/analysis/vectors.h"

/* Checks every rank's output after the last round. A fault has a rank and a unit, but no round. */
bool bine_outputs_check(bine_vectors_t *vectors, const bine_call_t *calls, bine_fault_t *fault);

/* Checks that right outputs also have the fixed brackets of a reproducible reduction. */
bool bine_outputs_check_brackets(bine_vectors_t *vectors, const bine_call_t *calls,
                                 bine_fault_t *fault);

#endif
