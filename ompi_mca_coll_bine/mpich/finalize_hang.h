/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Before 4.2, MPICH can hang in MPI_Finalize over UCX's TCP (pmodels/mpich#6596). Each rank flushes
 * the connections on which it has sent, and then blocks in the launcher's barrier. From there it
 * does not answer the flush of a rank that is later. bine's messages make that more likely.
 */

#ifndef BINE_MPICH_FINALIZE_HANG_H
#define BINE_MPICH_FINALIZE_HANG_H

/* Collective over all ranks. It must be the last communication before the library closes. */
void bine_mpich_avoid_finalize_hang(void);

#endif
