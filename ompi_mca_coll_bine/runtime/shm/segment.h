/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Creates and destroys a communicator's shared memory. The file behind it never has a name, so only
 * its user can reach it and no kill can leave it behind.
 */

#ifndef BINE_RUNTIME_SHM_SEGMENT_H
#define BINE_RUNTIME_SHM_SEGMENT_H

#include "plan/team.h"
#include "runtime/compat.h"
#include "runtime/shm/ring.h"

#include <limits.h>

/* Above every errno value, since a file system with a quota has its own use for EDQUOT. */
#define BINE_SHM_OVER_LIMIT INT_MAX

typedef struct bine_shm_request_t {
    ompi_communicator_t *comm;
    bine_team_t node;
    const char *directory;
    size_t limit_bytes; /* for the rings that this process owns, in all communicators */
    bool allows_single_copy;
    size_t single_copy_bytes;
    bool allows_trials;
    int cores; /* of the node, or 0 to ask the system */
} bine_shm_request_t;

/*
 * Collective over the communicator. Either every node has shared memory afterwards, or none has:
 * then `*shm` is NULL and `*failure` is what some rank met, an errno value or BINE_SHM_OVER_LIMIT.
 * Returns MPI errors only.
 */
int bine_shm_create(const bine_shm_request_t *request, bine_shm_t **shm, int *failure);

void bine_shm_destroy(bine_shm_t *shm);

#endif
