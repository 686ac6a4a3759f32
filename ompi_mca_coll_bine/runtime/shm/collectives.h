/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The collectives of one node. */

#ifndef BINE_RUNTIME_SHM_COLLECTIVES_H
#define BINE_RUNTIME_SHM_COLLECTIVES_H

#include "runtime/arguments.h"
#include "runtime/shm/task.h"

/* The whole of a call, on a communicator whose ranks share one node. */
int bine_shm_run_call(const bine_arguments_t *arguments, const bine_binding_t *binding,
                      bine_memory_t *reduction);

/* Chooses between one copy and two, and returns the task's error. */
int bine_shm_run_task(bine_collective_t collective, bine_task_t *task);

#endif
