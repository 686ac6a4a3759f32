/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Whether cross-memory attach is allowed. Trying it is no way to find out: a site that turns it off
 * in Open MPI may have a seccomp filter that kills the caller.
 */

#ifndef BINE_OPEN_MPI_SETTINGS_SINGLE_COPY_H
#define BINE_OPEN_MPI_SETTINGS_SINGLE_COPY_H

#include <stdbool.h>

/* Reads bine's own switch if it is set, or else Open MPI's. Ranks may differ in it. */
void mca_coll_bine_read_single_copy_switch(void);

#endif
