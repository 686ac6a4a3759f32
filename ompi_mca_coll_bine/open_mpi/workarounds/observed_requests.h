/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Follows the requests of nonblocking and persistent calls, whether they are bine's or another
 * module's. Open MPI does not tell a component when a request is started, tested, waited for or
 * freed. So while diagnosis is on, this puts itself into Open MPI's table of tests and waits, and
 * into each request's functions.
 */

#ifndef BINE_OPEN_MPI_WORKAROUNDS_OBSERVED_REQUESTS_H
#define BINE_OPEN_MPI_WORKAROUNDS_OBSERVED_REQUESTS_H

#include "diagnosis/observe.h"

void mca_coll_bine_open_observed_requests(void);
void mca_coll_bine_close_observed_requests(void);

/* Follows the request that a call has just made. */
void mca_coll_bine_observe_request(const bine_observation_t *observation, ompi_request_t *request);

#endif
