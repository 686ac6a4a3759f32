/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Finds the coll components that outrank bine. Open MPI gives them calls without telling bine. */

#ifndef BINE_OPEN_MPI_SETTINGS_PRIORITIES_H
#define BINE_OPEN_MPI_SETTINGS_PRIORITIES_H

#include "open_mpi/compat.h"
#include "core/plan/collective.h"

#include <stdio.h>

void mca_coll_bine_read_priorities(void);

/* The sorted, comma-separated names of the components whose priority may take calls from bine. */
const char *mca_coll_bine_higher_components(void);

/*
 * Collective, once MPI_COMM_WORLD has its modules. In strict mode, it ends the job if another
 * component takes a function for which a parameter names one of bine's algorithms.
 */
void mca_coll_bine_check_outranking(ompi_communicator_t *world);

/* After that check: the component that serves a function of the world instead of bine, or NULL. */
const char *mca_coll_bine_outranker(bine_collective_t collective, bine_form_t form);
void mca_coll_bine_report_outranking(FILE *stream);

#endif
