/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The parameters as variables of the environment: coll_bine_report is BINE_REPORT. */

#ifndef BINE_MPICH_SETTINGS_H
#define BINE_MPICH_SETTINGS_H

#include <stdbool.h>

/* In this mode of Intel MPI, threads must not share a communicator, as they would bine's. */
#define BINE_THREAD_SPLIT "I_MPI_THREAD_SPLIT"

/* Whether a variable of the MPI library is set to anything but a word for no. */
bool bine_mpich_is_switched_on(const char *variable);

/* Only the first call reads them. */
void bine_mpich_read_settings(void);

void bine_mpich_warn_of_unknown_names(void);

#endif
