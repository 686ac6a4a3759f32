/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/mesh.h"

#include "core/patterns/direct.h"

/* The largest factor from `least` to the square root, or 0. */
static int middle_factor(int size, int least)
{
    int found = 0;
    for (int factor = least; factor <= size / factor; ++factor) {
        found = 0 == size % factor ? factor : found;
    }
    return found;
}

bool bine_mesh_factor(int size, int dimensions, bine_grid_t *mesh)
{
    int depth = 1;
    for (int factor = 2; 3 == dimensions && factor <= size / factor / factor; ++factor) {
        depth = 0 == size % factor && 0 != middle_factor(size / factor, factor) ? factor : depth;
    }
    int height = middle_factor(size / depth, 2);
    if (0 == height) {
        return false;
    }
    *mesh = (bine_grid_t){0};
    bine_grid_add_dimension(mesh, depth, false);
    bine_grid_add_dimension(mesh, height, false);
    bine_grid_add_dimension(mesh, size / depth / height, false);
    return mesh->dimension_count == dimensions;
}

void bine_mesh_allgather(bine_plan_t *plan, bine_team_t team, bine_view_t view,
                         const bine_grid_t *mesh, int first_dimension)
{
    for (int dimension = mesh->dimension_count - 1; dimension >= first_dimension; --dimension) {
        int size = mesh->sizes[dimension];
        int stride = bine_grid_stride(mesh, dimension);
        int corner = team.me - team.me % (size * stride);
        int *bounds = bine_plan_allocate(plan, (size_t) size + 1, sizeof(int));
        for (int i = 0; i <= size; ++i) {
            bounds[i] = corner + i * stride;
        }
        view.bounds = bounds;
        bine_direct_allgather(plan, bine_team_slice(&team, corner + team.me % stride, stride, size),
                              view, BINE_BY_SHIFT, BINE_ALL_AT_ONCE);
    }
}
