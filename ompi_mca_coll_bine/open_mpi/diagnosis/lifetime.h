/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Starts and ends the profile, the check and the watchdog, as Open MPI makes and frees
 * communicators. */

#ifndef BINE_OPEN_MPI_DIAGNOSIS_LIFETIME_H
#define BINE_OPEN_MPI_DIAGNOSIS_LIFETIME_H

#include "diagnosis/observe.h"

/* When a module is enabled, after its channels have been opened. `has_tags` says that they have. */
void mca_coll_bine_observe(bine_observed_t *observed, bine_comm_t *comm, bool has_tags);

/* When a module is destroyed. */
void mca_coll_bine_stop_observing(bine_observed_t *observed);

void mca_coll_bine_close_diagnosis(void);

#endif
