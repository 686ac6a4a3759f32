/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Finds a process's L3 cache, NUMA domain and socket in sysfs, if its launcher does not say. */

#ifndef BINE_CORE_SITE_CPUS_H
#define BINE_CORE_SITE_CPUS_H

#include "core/plan/topology.h"

/* Sets the key of each cache, domain or socket that holds all CPUs that this process may use. */
void bine_affinity_keys(bine_location_t *place);

#endif
