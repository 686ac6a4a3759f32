/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Which PML the job runs on. Its name would be hidden by pml/monitoring or pml/v. */

#ifndef BINE_OPEN_MPI_SETTINGS_PML_H
#define BINE_OPEN_MPI_SETTINGS_PML_H

#include "engine/host.h"

/* Once Open MPI has selected it. */
void mca_coll_bine_find_pml(void);

/* What is known of the way from this rank to other nodes. */
typedef struct mca_coll_bine_wire_t {
    bool is_tcp;        /* and there is nothing faster */
    size_t eager_bytes; /* or 0 */
} mca_coll_bine_wire_t;

mca_coll_bine_wire_t mca_coll_bine_find_wire(void);

#endif
