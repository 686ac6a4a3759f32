/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Stands in for the functions that start, complete and free requests. Unless diagnosis is on, the
 * tests and waits go straight to the library. Otherwise bine does the waiting, so that it can time
 * it, and so that the watchdog runs even in a library without the hook.
 */

#ifndef BINE_MPICH_WAITS_H
#define BINE_MPICH_WAITS_H

#include "diagnosis/observe.h"

/* Follows the request of a collective, whoever serves it, until it is freed. */
void bine_mpich_follow(const bine_observation_t *observation, MPI_Request handle);

/* From now on, every test and wait runs bine's progress loop. That makes up for the hook. */
void bine_mpich_drive_requests(void);

void bine_mpich_waits_close(void);

#endif
