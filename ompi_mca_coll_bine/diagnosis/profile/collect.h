/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Collects the ranks' profiles at rank 0: at the end, and at every interval if one is set.
 *
 * The ranks form a tree. Each sends its parent a snapshot of its own rows, merged with the latest
 * snapshot of each child. Before the end no rank waits for another, so a rank that computes or has
 * stopped only leaves its part of the profile older.
 */

#ifndef BINE_DIAGNOSIS_PROFILE_COLLECT_H
#define BINE_DIAGNOSIS_PROFILE_COLLECT_H

#include "diagnosis/observed.h"

/* Starts the clock of the run. */
void bine_collect_open(void);

/* False if out of memory. */
bool bine_collect_join(bine_observed_t *world);

/* Sends or saves a snapshot if one is due. A late rank may never get to the progress loop. */
void bine_collect_poll(double now);

/* Collective after bine_collect_join(). Without that, rank 0 publishes its own calls. */
void bine_collect_finish(void);

#endif
