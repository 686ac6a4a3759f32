/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The classic alltoalls. The direct ones serve alltoallv too. */

#include "core/algorithms/builders.h"

#include "core/compose/mesh.h"
#include "core/patterns/bruck.h"
#include "core/patterns/direct.h"
#include "core/patterns/doubling.h"
#include "core/patterns/moves.h"

#define DIRECT(name, partners, pace)                                                               \
    void bine_alltoall_##name(bine_plan_t *plan)                                                   \
    {                                                                                              \
        bine_direct_alltoall(plan, partners, pace);                                                \
    }

DIRECT(pair, BINE_BY_XOR, BINE_ONE_BY_ONE)
DIRECT(pair_signals, BINE_BY_XOR, BINE_AFTER_EACH_SIGNAL)
DIRECT(pair_barriers, BINE_BY_XOR, BINE_AFTER_EACH_BARRIER)
DIRECT(pair_one_barrier, BINE_BY_XOR, BINE_AFTER_ONE_BARRIER)
DIRECT(shift, BINE_BY_SHIFT, BINE_ONE_BY_ONE)
DIRECT(shift_signals, BINE_BY_SHIFT, BINE_AFTER_EACH_SIGNAL)
DIRECT(shift_barriers, BINE_BY_SHIFT, BINE_AFTER_EACH_BARRIER)
DIRECT(shift_one_barrier, BINE_BY_SHIFT, BINE_AFTER_ONE_BARRIER)
DIRECT(spread, BINE_BY_SHIFT, BINE_ALL_AT_ONCE)
DIRECT(linear, BINE_BY_NUMBER, BINE_ALL_AT_ONCE)

void bine_alltoall_bruck(bine_plan_t *plan)
{
    bine_bruck_alltoall(plan, 2);
}

void bine_alltoall_k_bruck(bine_plan_t *plan)
{
    bine_bruck_alltoall(plan, bine_call_radix(&plan->call));
}

/*
 * A plane of `width` consecutive ranks gathers its members' entire inputs. Each member then sends
 * the plane's blocks to the rank at its own position in every plane.
 */
static void replicate(bine_plan_t *plan, int width, const bine_grid_t *mesh)
{
    const bine_call_t *call = &plan->call;
    int position = call->rank % width;
    bine_range_t input = bine_call_input(call);
    bine_range_t copies = bine_plan_temporary(plan, input.length * (size_t) width);
    bine_moves_copy(bine_moves_create(plan, 2, false), input,
                    bine_range_part(copies, position, width));

    bine_team_t plane = bine_team_slice(&plan->world, call->rank - position, 1, width);
    if (NULL == mesh) {
        bine_doubling_allgather(plan, plane, bine_view_even(copies, width));
    } else {
        bine_mesh_allgather(plan, plane, bine_view_even(copies, width), mesh, 1);
    }

    bine_moves_t *moves = bine_moves_create(plan, 2 * (size_t) call->size, true);
    for (int mate = position; mate < call->size; mate += width) {
        for (int member = 0; member < width; ++member) {
            bine_moves_send(
                moves, mate,
                bine_range_part(bine_range_part(copies, member, width), mate, call->size));
        }
        bine_moves_receive(moves, mate,
                           bine_call_blocks(call, call->size + mate - position, width));
    }
}

static void on_mesh(bine_plan_t *plan, int dimensions)
{
    bine_grid_t mesh;
    bine_mesh_factor(plan->call.size, dimensions, &mesh);
    replicate(plan, bine_grid_stride(&mesh, 0), &mesh);
}

void bine_alltoall_2dmesh(bine_plan_t *plan)
{
    on_mesh(plan, 2);
}

void bine_alltoall_3dmesh(bine_plan_t *plan)
{
    on_mesh(plan, 3);
}

void bine_alltoall_doubling(bine_plan_t *plan)
{
    replicate(plan, plan->call.size, NULL);
}
