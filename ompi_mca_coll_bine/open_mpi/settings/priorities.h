/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The components above bine. Open MPI gives them the calls, and tells bine nothing. */

#ifndef BINE_OPEN_MPI_SETTINGS_PRIORITIES_H
#define BINE_OPEN_MPI_SETTINGS_PRIORITIES_H

#include "core/plan/collective.h"
#include "open_mpi/compat.h"

#include <stdio.h>

void mca_coll_bine_read_priorities(void);

/* Those that would take calls of any form from bine, sorted. */
const char *mca_coll_bine_higher_components(void);

/* Collective, once the world has its modules. In strict mode, one that hides a choice is fatal. */
void mca_coll_bine_check_outranking(ompi_communicator_t *world);

/* After that: the component that has a function of the world instead of bine, or NULL. */
const char *mca_coll_bine_outranker(bine_collective_t collective, bine_form_t form);
void mca_coll_bine_report_outranking(FILE *stream);

#endif
