/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Open MPI's headers, and everything that differs between its versions. */

#ifndef BINE_RUNTIME_COMPAT_H
#define BINE_RUNTIME_COMPAT_H

#include "ompi_config.h"

#include "mpi.h"
#include "ompi/communicator/communicator.h"
#include "ompi/constants.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/mca/coll/base/base.h"
#include "ompi/mca/coll/base/coll_tags.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/op/op.h"
#include "ompi/request/request.h"
#include "opal/runtime/opal_progress.h"

#if OMPI_MAJOR_VERSION == 4
#    include "ompi/mca/rte/rte.h"
#    include "opal/threads/mutex.h"
#    define BINE_COLL_BASE_VERSION MCA_COLL_BASE_VERSION_2_0_0
#else
#    error "coll/bine does not support this version of Open MPI"
#endif

/* The types of the counts and displacements in a module's functions. */
typedef int bine_count_t;
typedef int bine_displacement_t;

/* The rank in MPI_COMM_WORLD, which may not exist yet, or any more. */
static inline int bine_process_rank(void)
{
    return (int) OMPI_PROC_MY_NAME->vpid;
}

static inline void bine_abort_job(void)
{
    ompi_rte_abort(1, NULL);
}

#endif
