/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Keeps apart the communicators that have had the same context id; see engine/shm/channel.h. */

#ifndef BINE_ENGINE_SHM_CONTEXT_IDS_H
#define BINE_ENGINE_SHM_CONTEXT_IDS_H

#include "engine/shm/channel.h"

/* A context id's generation for each member, which a new communicator raises. NULL if no memory. */
uint8_t *bine_shm_generations(bine_shm_t *shm, uint32_t context_id);

/* Drops what a member has sent under a context id, in any generation, when its holder is freed. */
void bine_shm_forget(bine_shm_t *shm, uint32_t context_id, int member);

#endif
