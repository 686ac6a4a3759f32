/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Measures the parameters of the cost model, between two ranks. */

#ifndef BINE_PROBE_MODEL_H
#define BINE_PROBE_MODEL_H

#include <stdbool.h>

/*
 * Collective. Rank 0 prints settings: for a node if it shares one, and for the network if the job
 * has several. False if it has nothing to print, or cannot.
 */
bool probe_print_model(void);

#endif
