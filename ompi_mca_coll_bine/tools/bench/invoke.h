/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A workload's MPI calls, in each form. */

#ifndef BINE_BENCH_INVOKE_H
#define BINE_BENCH_INVOKE_H

#include "tools/bench/workload.h"

#include <mpi.h>

/*
 * Runs one call to completion. `turn` is the index of its communicator. In the persistent form, the
 * first call with a turn and a root makes the request, and later ones only start it. So a turn must
 * keep its communicator until bench_free_requests().
 */
void bench_invoke(bench_workload_t *workload, MPI_Comm comm, int turn, int root);

void bench_free_requests(bench_workload_t *workload);

#endif
