/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the beginning and end of a communicator mean for its context id; see channel.h. */

#ifndef BINE_SHM_CONTEXTS_H
#define BINE_SHM_CONTEXTS_H

#include "shm/channel.h"

/* The lives of a context id, by member, for a new communicator to raise. NULL if out of memory. */
uint8_t *bine_shm_lives(bine_shm_t *shm, uint32_t context);

/* When a communicator is freed: drops what a member has sent under its id, in any life. */
void bine_shm_forget(bine_shm_t *shm, uint32_t context, int member);

#endif
