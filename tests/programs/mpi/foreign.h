/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Communicators that derive nothing from the world, without the cost of spawning for each. */

#ifndef TESTS_FOREIGN_H
#define TESTS_FOREIGN_H

#include "tools/host.h"

#if BINE_FOR_MPICH
#    include <mpi.h>
#else
#    include "open_mpi/compat.h"
#endif

/* Before its first collective, on all its ranks: makes it pass for one of several jobs. Only Open
 * MPI can. */
static inline MPI_Comm as_foreign(MPI_Comm comm)
{
#if !BINE_FOR_MPICH
    if (MPI_COMM_NULL != comm) {
        comm->c_flags |= OMPI_COMM_DYNAMIC;
    }
#endif
    return comm;
}

#endif
