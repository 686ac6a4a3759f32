/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Finds the job's PML. Asking for its name would fail, as pml/monitoring and pml/v hide it. */

#ifndef BINE_OPEN_MPI_SETTINGS_PML_H
#define BINE_OPEN_MPI_SETTINGS_PML_H

#include "engine/host.h"

/* Call it after Open MPI has selected the PML. */
void mca_coll_bine_find_pml(void);

/* What is known of the transport from this rank to other nodes. */
typedef struct mca_coll_bine_wire_t {
    bool is_tcp;        /* TCP is the best transport that there is */
    size_t eager_bytes; /* the eager limit, or 0 if it is unknown */
} mca_coll_bine_wire_t;

mca_coll_bine_wire_t mca_coll_bine_find_wire(void);

#endif
