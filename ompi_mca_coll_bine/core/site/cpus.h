/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A process's cache, domain and socket by the kernel's word, for launchers that do not tell. */

#ifndef BINE_CORE_SITE_CPUS_H
#define BINE_CORE_SITE_CPUS_H

#include "core/plan/topology.h"

/* Gives a place each of those levels at which all cores that this process may use are together. */
void bine_affinity_keys(bine_location_t *place);

#endif
