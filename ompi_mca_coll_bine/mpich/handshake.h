/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Makes bine's own communicator, which shows whether all ranks have bine. */

#ifndef BINE_MPICH_HANDSHAKE_H
#define BINE_MPICH_HANDSHAKE_H

#include "mpich/library.h"

/* Collective over MPI_COMM_WORLD. Stops the job with a message if some ranks never come. */
int bine_mpich_shake_hands(MPI_Comm *made);

#endif
