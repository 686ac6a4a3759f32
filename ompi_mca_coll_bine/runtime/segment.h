/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Sets up the shared memory of a node. The file behind it never has a name, so only its user can
 * reach it and no kill can leave it behind.
 */

#ifndef BINE_RUNTIME_SEGMENT_H
#define BINE_RUNTIME_SEGMENT_H

#include "plan/team.h"
#include "runtime/compat.h"
#include "shm/node.h"

#include <limits.h>

/* Above every errno value, since a file system with a quota has its own use for EDQUOT. */
#define BINE_SEGMENT_OVER_LIMIT INT_MAX

typedef struct bine_segment_settings_t {
    const char *directory; /* empty for memory that is in no file system */
    size_t limit_bytes;    /* for all regions that this process owns */
    bool allows_single_copy;
    int cores; /* of the node, or 0 to ask the system */
} bine_segment_settings_t;

/* Starts zeroed. */
typedef struct bine_segment_t {
    bine_shm_t *shm;
    char *regions;
    size_t allocated_bytes; /* of this process's region */
    size_t mapped_bytes;
} bine_segment_t;

/*
 * Collective over the node's ranks, all of which get it or none. `*failure` is then what one of
 * them met, an errno value or BINE_SEGMENT_OVER_LIMIT. Returns MPI errors only.
 */
int bine_segment_create(ompi_communicator_t *comm, const bine_team_t *node,
                        const bine_segment_settings_t *settings, bine_segment_t *segment,
                        int *failure);

void bine_segment_destroy(bine_segment_t *segment);

#endif
