/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What differs in the tools between a build for Open MPI and one for MPICH. */

#ifndef BINE_TOOLS_HOST_H
#define BINE_TOOLS_HOST_H

#include "core/select/syntax.h"

#ifndef BINE_FOR_MPICH
#    define BINE_FOR_MPICH 0
#endif

/*
 * A program that uses BINE_TOOL_SYNTAX includes mpi.h. BINE_USUAL_LAUNCHER starts a job unless the
 * user names a launcher.
 */
#if BINE_FOR_MPICH
#    define BINE_TOOL_SYNTAX BINE_SHELL_EXPORT
#    define BINE_STOCK "stock MPI"
#    define BINE_USUAL_LAUNCHER "mpiexec -n 2"
#    define BINE_USE_OF_RULES(file) ". " file " && mpiexec"
#else
#    define BINE_TOOL_SYNTAX BINE_SYNTAX_OF_OPEN_MPI(OMPI_MAJOR_VERSION)
#    define BINE_STOCK "stock Open MPI"
#    define BINE_USUAL_LAUNCHER "mpirun -n 2 --oversubscribe"
#    define BINE_USE_OF_RULES(file) "mpirun --tune " file
#endif

#endif
