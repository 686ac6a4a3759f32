/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the process knows of itself, its node and its launcher. */

#ifndef BINE_MPICH_PROCESS_H
#define BINE_MPICH_PROCESS_H

#include <stdbool.h>

void bine_mpich_process_open(void);

/* Collective: learns the names of all ranks' nodes, for diagnosis. False if out of memory. */
bool bine_mpich_gather_node_names(void);
void bine_mpich_process_close(void);

/* The rank by the launcher's variables, or 0. It needs no MPI library. */
int bine_mpich_launched_rank(void);

#endif
