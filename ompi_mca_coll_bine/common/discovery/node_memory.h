/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Sets up the shared memory of a node. The file behind it never has a name, so only its user can
 * reach it and no kill can leave it behind.
 */

#ifndef BINE_COMMON_DISCOVERY_NODE_MEMORY_H
#define BINE_COMMON_DISCOVERY_NODE_MEMORY_H

#include "common/host.h"
#include "core/plan/team.h"
#include "engine/shm/node.h"

#include <limits.h>

/* The failure of exceeding `limit_bytes`. It is not EDQUOT, which a file system may return. */
#define BINE_NODE_MEMORY_OVER_LIMIT INT_MAX

typedef struct bine_node_memory_settings_t {
    const char *directory; /* empty for memory that is in no file system */
    size_t limit_bytes;    /* for all regions that this process owns */
    bool allows_single_copy;
    int cores; /* of the node, or 0 to ask the system */
} bine_node_memory_settings_t;

/* Starts zeroed. */
typedef struct bine_node_memory_t {
    bine_shm_t *shm;
    char *regions;
    size_t allocated_bytes; /* of this process's region */
    size_t mapped_bytes;
} bine_node_memory_t;

/*
 * Collective over the node's ranks. All of them get the memory or none. If none, `*failure` is one
 * rank's cause: an errno value or BINE_NODE_MEMORY_OVER_LIMIT. Returns MPI errors only.
 */
int bine_node_memory_create(bine_host_comm_t *comm, const bine_team_t *node,
                            const bine_node_memory_settings_t *settings, bine_node_memory_t *memory,
                            int *failure);

void bine_node_memory_destroy(bine_node_memory_t *memory);

#endif
