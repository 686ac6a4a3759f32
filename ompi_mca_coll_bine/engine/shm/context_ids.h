/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What the beginning and end of a communicator mean for its context id; see channel.h. */

#ifndef BINE_ENGINE_SHM_CONTEXT_IDS_H
#define BINE_ENGINE_SHM_CONTEXT_IDS_H

#include "engine/shm/channel.h"

/* The generations of a context id, by member, for a new communicator to raise. NULL if out of
 * memory. */
uint8_t *bine_shm_generations(bine_shm_t *shm, uint32_t context);

/* When a communicator is freed: drops what a member has sent under its id, in any life. */
void bine_shm_forget(bine_shm_t *shm, uint32_t context, int member);

#endif
