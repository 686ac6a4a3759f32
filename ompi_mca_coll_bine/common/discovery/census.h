/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The first exchange among a group of ranks. It finds whether their settings agree, whether bine
 * can serve them, what their network costs and where they are, and it sets up their shared memory.
 */

#ifndef BINE_COMMON_DISCOVERY_CENSUS_H
#define BINE_COMMON_DISCOVERY_CENSUS_H

#include "common/discovery/discovery.h"
#include "core/compose/model.h"
#include "core/select/constraints.h"

/* It starts zeroed. */
typedef struct bine_census_t {
    const bine_constraint_t *obstacle; /* why bine must serve no call, or NULL */
    bine_model_t model;
    bine_discovery_t found;
} bine_census_t;

/* Finds this process's own location. Call it once, before any census. */
void bine_locate_process(void);

/* Collective. Stops the job if any rank has a mistake in its settings. */
int bine_census_take(bine_host_comm_t *comm, bine_census_t *group);

#endif
