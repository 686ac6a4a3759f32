/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Finds this process's location: its cache, NUMA domain, socket, node and network groups. */

#ifndef BINE_COMMON_DISCOVERY_LOCATION_H
#define BINE_COMMON_DISCOVERY_LOCATION_H

#include "common/discovery/discovery.h"

/* The groups come from the first source that has any. A bad topology file is noted as a mistake. */
bine_location_t bine_find_location(void);

/* The source from which bine_find_location() took the groups, or NULL. */
const char *bine_group_source(void);

#endif
