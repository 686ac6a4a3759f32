/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Preloaded, makes Open MPI claim the release in the variable CLAIMED_RELEASE. */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int PMPI_Get_library_version(char *version, int *length)
{
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "Open MPI v%s, package: test",
                       getenv("CLAIMED_RELEASE"));
    return MPI_SUCCESS;
}
