/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/constraints.h"

#include "core/compose/mesh.h"
#include "core/plan/arithmetic.h"

static bool is_commutative(const bine_call_t *call)
{
    return call->commutative || !bine_collective_reduces(call->collective);
}

static bool is_power_of_two(const bine_call_t *call)
{
    return bine_is_power_of_two(call->size);
}

static bool has_grid(const bine_call_t *call)
{
    return NULL != call->grid;
}

static bool has_two_factors(const bine_call_t *call)
{
    bine_grid_t mesh;
    return bine_mesh_factor(call->size, 2, &mesh);
}

static bool has_three_factors(const bine_call_t *call)
{
    bine_grid_t mesh;
    return bine_mesh_factor(call->size, 3, &mesh);
}

static bool has_room_for_all(const bine_call_t *call)
{
    return call->size <= 256 && bine_call_bytes(call) <= 256 * BINE_MIB / (size_t) call->size;
}

static bool is_in_one_node(const bine_call_t *call)
{
    return !bine_call_spans_nodes(call);
}

static bool has_shared_memory(const bine_call_t *call)
{
    return !call->lacks_shared_memory;
}

const bine_constraint_t bine_constraints[] = {
    {BINE_NEEDS_COMMUTATIVE, "commutative", "the operation is non-commutative", is_commutative},
    {BINE_NEEDS_POWER_OF_TWO, "power_of_two", "the number of ranks is not a power of two",
     is_power_of_two},
    {BINE_NEEDS_GRID, "grid",
     "the communicator is not Cartesian, and coll_bine_cart_dims does not give its shape",
     has_grid},
    {BINE_NEEDS_TWO_FACTORS, "two_factors", "the number of ranks is not a product of two factors",
     has_two_factors},
    {BINE_NEEDS_THREE_FACTORS, "three_factors",
     "the number of ranks is not a product of three factors", has_three_factors},
    {BINE_NEEDS_ROOM_FOR_ALL, "room_for_all",
     "it keeps the input of every rank, and is limited to 256 ranks and 256 MiB in all",
     has_room_for_all},
    {BINE_NEEDS_ONE_NODE, "one_node", "the ranks are on several nodes", is_in_one_node},
    {BINE_NEEDS_SHARED_MEMORY, "shared_memory", "there is no shared memory", has_shared_memory},
};

const int bine_constraint_count = sizeof(bine_constraints) / sizeof(bine_constraints[0]);

const bine_constraint_t *bine_constraint_broken(const bine_algorithm_t *algorithm,
                                                const bine_call_t *call)
{
    for (int i = 0; i < bine_constraint_count; ++i) {
        const bine_constraint_t *constraint = &bine_constraints[i];
        if (0 != (algorithm->constraints & constraint->flag) && !constraint->holds(call)) {
            return constraint;
        }
    }
    return NULL;
}
