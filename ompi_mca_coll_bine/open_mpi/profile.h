/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* coll_bine_profile: where a job's time in collectives went. See docs/profiling.md. */

#ifndef BINE_OPEN_MPI_PROFILE_H
#define BINE_OPEN_MPI_PROFILE_H

#include "diagnosis/profile/timer.h"
#include "engine/calls/communicator.h"

/* Call it when a module is enabled. If the profile is on, it sets `*number` and returns true. */
bool mca_coll_bine_profile_enable(ompi_communicator_t *comm, uint32_t *number);

/* Records a call whose timer has stopped. `request` is NULL for a blocking call. */
void mca_coll_bine_profile_record(const bine_timer_t *timer, const bine_comm_t *comm,
                                  uint32_t number, const bine_arguments_t *arguments, size_t bytes,
                                  bine_form_t form, ompi_request_t **request);

void mca_coll_bine_profile_close(void);

#endif
