/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Checks that all ranks have bine, at one priority. It also names the variables of other components
 * on which the ranks must agree; common/settings/agreement.h compares those.
 */

#ifndef BINE_OPEN_MPI_SETTINGS_AGREEMENT_H
#define BINE_OPEN_MPI_SETTINGS_AGREEMENT_H

#include "open_mpi/compat.h"

/* Call the first before MPI_Init's modex, and the second after it. */
void mca_coll_bine_publish_priority(void);
void mca_coll_bine_prepare_settings(void);

/* Whether every job that has ranks in a communicator has bine, at this priority. Sends nothing. */
bool mca_coll_bine_is_in_all_jobs(ompi_communicator_t *comm);

#endif
