/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Direct exchanges along the dimensions of a mesh that is found by factoring the team's size. */

#ifndef BINE_CORE_COMPOSE_MESH_H
#define BINE_CORE_COMPOSE_MESH_H

#include "core/plan/plan.h"

/* Factors `size` into 2 or 3 near-equal, rising dimensions above 1. False if it cannot. */
bool bine_mesh_factor(int size, int dimensions, bine_grid_t *mesh);

/* Runs along the last dimension first, and leaves out those before `first_dimension`. */
void bine_mesh_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                         const bine_grid_t *mesh, int first_dimension);

#endif
