/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Follows the requests of nonblocking and persistent calls, whether they are bine's or another
 * module's. Such a call's time is what the program spends starting it, testing it and waiting for
 * it, so the profile puts itself into Open MPI's table of those functions while it is on.
 */

#ifndef BINE_OPEN_MPI_WORKAROUNDS_TIMED_REQUESTS_H
#define BINE_OPEN_MPI_WORKAROUNDS_TIMED_REQUESTS_H

#include "diagnosis/profile/timer.h"

void bine_profile_requests_open(void);
void bine_profile_requests_close(void);

/* Records the call that has just made the request. */
void bine_profile_add_request(const bine_profile_call_t *call, const bine_timer_t *timer,
                              ompi_request_t *request);

#endif
