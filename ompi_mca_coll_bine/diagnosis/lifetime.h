/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Starts and ends the diagnosis of the process, and of each of its communicators. */

#ifndef BINE_DIAGNOSIS_LIFETIME_H
#define BINE_DIAGNOSIS_LIFETIME_H

#include "diagnosis/observe.h"

/* The first comes before any other of these functions, and the second after all. */
void bine_diagnosis_open(void);
void bine_diagnosis_close(void);

/* The check may use the communicator only if `can_check` is set, which must be so on all ranks. */
void bine_diagnosis_add(bine_observed_t *observed, bine_comm_t *comm, bool descends_from_world,
                        bool can_check);
void bine_diagnosis_remove(bine_observed_t *observed, bool is_world);

/*
 * Starts the watchdog and the profile, after the world has been added. Stops the job if it fails.
 */
void bine_diagnosis_start(bine_observed_t *world);

/* In MPI_Finalize, after the program's last call, while messages can still be sent. */
void bine_diagnosis_finalize(bine_observed_t *world);

#endif
