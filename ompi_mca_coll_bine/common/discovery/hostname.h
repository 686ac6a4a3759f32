/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The machine that this process runs on. */

#ifndef BINE_COMMON_DISCOVERY_HOSTNAME_H
#define BINE_COMMON_DISCOVERY_HOSTNAME_H

#include "core/site/hostlist.h"

#include <stdint.h>

/* The kernel's name for the host. Open MPI's own may have lost its domain, or a prefix. */
void bine_hostname(char name[BINE_MAX_HOST_NAME + 1]);

/* A key that is equal in all processes, of any job, that share a node and a kernel. */
uint64_t bine_node_key(void);

#endif
