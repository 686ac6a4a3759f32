/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* bine_cart and bine_cart_multiport: every message stays within one dimension of the grid. */

#include "core/algorithms/builders.h"

#include "core/compose/allreduce.h"
#include "core/compose/ports.h"
#include "core/compose/segments.h"
#include "core/compose/thresholds.h"
#include "core/patterns/butterfly_stages.h"
#include "core/patterns/relay.h"

static bine_range_t part_of_vector(const bine_plan_t *plan, const bine_port_t *port)
{
    return bine_range_part(bine_call_vector(&plan->call), port->number, port->count);
}

static bool is_short(const bine_plan_t *plan, const bine_port_t *port)
{
    return bine_call_bytes(&plan->call) / (size_t) port->count
           < 2 * bine_network_prices(&plan->call).message;
}

static bine_butterfly_t *relabelled_butterfly(bine_plan_t *plan, const bine_port_t *port)
{
    bine_butterfly_t *butterfly = bine_port_butterfly(plan, port);
    butterfly->by_position = bine_is_power_of_two(butterfly->size);
    return butterfly;
}

static void allreduce(bine_plan_t *plan, const bine_port_t *port)
{
    bine_range_t range = part_of_vector(plan, port);
    if (!is_short(plan, port)) {
        bine_allreduce_scattered(plan, port->team, range, relabelled_butterfly(plan, port),
                                 BINE_COLLECT_REDUCING);
        return;
    }
    for (int turn = 0; turn < port->grid->dimension_count; ++turn) {
        bine_line_t line = bine_port_line(port, turn);
        bine_allreduce_whole(plan, line.team, range, line.rule, BINE_FOLD_EVENLY);
    }
}

/* A line that the data has not reached yet sits its turn out. */
static bine_line_t line_from_root(const bine_port_t *port, int turn)
{
    bine_line_t line = bine_port_line(port, turn);
    line.team.me = line.has_root ? line.team.me : BINE_NOBODY;
    return line;
}

static void broadcast(bine_plan_t *plan, const bine_port_t *port)
{
    bine_range_t range = part_of_vector(plan, port);
    if (!is_short(plan, port) && !bine_vector_is_short(&plan->call)) {
        bine_butterfly_t *butterfly = relabelled_butterfly(plan, port);
        bine_butterfly_broadcast(plan, port->team, range, port->root, butterfly,
                                 bine_should_pack(plan, range, butterfly));
        return;
    }
    for (int turn = 0; turn < port->grid->dimension_count; ++turn) {
        bine_line_t line = line_from_root(port, turn);
        bine_task_t task = {&plan->call,
                            BINE_ON_MAPPED_NETWORK,
                            1,
                            line.team.size,
                            range.length * plan->call.unit_bytes,
                            1,
                            1,
                            1};
        int radix = bine_cheapest_tree(&task).radix;
        bine_tree_broadcast(plan, line.team, range, line.root,
                            radix > 2 ? bine_tree_of_radix(radix) : line.tree);
    }
}

static void allgather(bine_plan_t *plan, const bine_port_t *port)
{
    bine_butterfly_t *butterfly = bine_port_butterfly(plan, port);
    bine_view_t view = bine_port_view(port, bine_view_of_call(&plan->call));
    bine_butterfly_allgather(plan, port->team, view, butterfly)->packed =
        bine_should_pack(plan, bine_range_part(view.range, 0, port->count), butterfly);
}

static void scatter(bine_plan_t *plan, const bine_port_t *port)
{
    for (int turn = 0; turn < port->grid->dimension_count; ++turn) {
        bine_line_t line = line_from_root(port, turn);
        bine_view_t view =
            bine_port_line_view(plan, port, turn, true, bine_view_of_call(&plan->call));
        bine_tree_scatter(plan, line.team, view, line.root, line.tree)->packed =
            bine_blocks_are_short(&plan->call);
    }
}

/* In each turn, one coordinate of a block's index changes from its target's to its source's. */
static void alltoall(bine_plan_t *plan, const bine_port_t *port)
{
    const bine_call_t *call = &plan->call;
    int turns = port->grid->dimension_count;
    if (0 == turns) {
        bine_alltoall_bine(plan);
        return;
    }
    size_t part = bine_range_part((bine_range_t){0, call->count}, port->number, port->count).length;
    bine_range_t stopover = bine_plan_temporary(plan, part * (size_t) call->size);
    bine_range_t from = bine_call_input(call);

    for (int turn = 0; turn < turns; ++turn) {
        bine_range_t to = 1 == (turns - turn) % 2 ? bine_call_output(call) : stopover;
        bine_view_t source =
            bine_port_line_view(plan, port, turn, false, bine_view_even(from, call->size));
        bine_view_t target = source;
        target.range = to;
        /* The stopover holds only this port's part of each block. */
        source.parts = from.offset == stopover.offset ? 0 : port->count;
        target.parts = to.offset == stopover.offset ? 0 : port->count;
        bine_team_t team = bine_port_line(port, turn).team;
        bine_relay_alltoall(plan, team, source, target, part * (size_t) (call->size / team.size));
        from = to;
    }
}

static void build(bine_plan_t *plan, bool multiport)
{
    static bine_port_builder_t *const builders[BINE_COLLECTIVE_COUNT] = {
        [BINE_ALLGATHER] = allgather,      [BINE_ALLGATHERV] = allgather,
        [BINE_ALLREDUCE] = allreduce,      [BINE_ALLTOALL] = alltoall,
        [BINE_BARRIER] = allreduce,        [BINE_BCAST] = broadcast,
        [BINE_GATHER] = scatter,           [BINE_REDUCE] = broadcast,
        [BINE_REDUCE_SCATTER] = allgather, [BINE_REDUCE_SCATTER_BLOCK] = allgather,
        [BINE_SCATTER] = scatter,
    };
    bine_ports_run(plan, multiport, builders[plan->call.collective]);
    bine_overlap(plan);
    bine_orient(plan);
}

void bine_cart(bine_plan_t *plan)
{
    build(plan, false);
}

void bine_cart_multiport(bine_plan_t *plan)
{
    build(plan, true);
}
