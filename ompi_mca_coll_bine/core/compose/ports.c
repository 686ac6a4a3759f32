/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/compose/ports.h"

#include "core/compose/timing.h"

/* Bine's hops wrap round, which a dimension that is not periodic cannot do cheaply. */
static bool takes_xor(const bine_grid_t *grid, int dimension)
{
    return !grid->periodic[dimension] && bine_is_power_of_two(grid->sizes[dimension]);
}

/* The grid coordinate of a seat on a butterfly's circle. */
static int coordinate_of(const bine_grid_t *grid, int dimension, int seat, bool mirrored)
{
    int size = grid->sizes[dimension];
    if (takes_xor(grid, dimension)) {
        return seat;
    }
    seat = mirrored ? bine_mod(-seat, size) : seat;
    if (grid->periodic[dimension]) {
        return seat;
    }
    /* Out on the even coordinates and back on the odd ones, so that neighbours stay close. */
    return 2 * seat < size ? 2 * seat : 2 * (size - seat) - 1;
}

static void seat_ranks(bine_plan_t *plan, bine_port_t *port, bool mirrored)
{
    const bine_grid_t *grid = port->grid;
    bool is_identity = !mirrored;
    for (int dimension = 0; dimension < grid->dimension_count; ++dimension) {
        is_identity &= grid->periodic[dimension] || takes_xor(grid, dimension);
    }
    if (is_identity) {
        return;
    }

    int *ranks = bine_plan_allocate(plan, (size_t) plan->call.size, sizeof(int));
    for (int dimension = 0; dimension < grid->dimension_count; ++dimension) {
        int stride = bine_grid_stride(grid, dimension);
        for (int member = 0; member < plan->call.size; ++member) {
            int seat = member / stride % grid->sizes[dimension];
            ranks[member] += stride * coordinate_of(grid, dimension, seat, mirrored);
        }
    }
    port->team = bine_team_of(ranks, plan->call.size, plan->call.rank);
    port->root = bine_team_of(ranks, plan->call.size, plan->call.root).me;
}

void bine_ports_run(bine_plan_t *plan, bool multiport, bine_port_builder_t *builder)
{
    int dimensions = plan->call.grid->dimension_count;
    bine_port_t port = {.grid = plan->call.grid,
                        .count = multiport ? bine_max(2 * dimensions, 1) : 1,
                        .team = plan->world,
                        .root = plan->call.root};
    bine_parallel_t parallel = bine_parallel(plan);
    for (; port.number < port.count; ++port.number) {
        if (0 == port.number || dimensions == port.number) {
            seat_ranks(plan, &port, 0 != port.number);
        }
        bine_parallel_branch(plan, &parallel, 0);
        builder(plan, &port);
    }
    bine_parallel_join(plan, &parallel);
}

static int dimension_at(const bine_port_t *port, int turn)
{
    return (port->number + turn) % port->grid->dimension_count;
}

static int coordinate_at(const bine_port_t *port, int turn, int member)
{
    int dimension = dimension_at(port, turn);
    return member / bine_grid_stride(port->grid, dimension) % port->grid->sizes[dimension];
}

/* Whether two members have the same coordinates in the turns from `first` to `end` - 1. */
static bool agree(const bine_port_t *port, int first, int end, int member, int other)
{
    while (first < end && coordinate_at(port, first, member) == coordinate_at(port, first, other)) {
        ++first;
    }
    return first >= end;
}

bine_line_t bine_port_line(const bine_port_t *port, int turn)
{
    const bine_grid_t *grid = port->grid;
    int dimension = dimension_at(port, turn);
    int stride = bine_grid_stride(grid, dimension);
    int me = port->team.me;
    bool by_xor = takes_xor(grid, dimension);
    return (bine_line_t){.team = bine_team_slice(&port->team,
                                                 me - stride * coordinate_at(port, turn, me),
                                                 stride, grid->sizes[dimension]),
                         .root = coordinate_at(port, turn, port->root),
                         .has_root = agree(port, turn + 1, grid->dimension_count, me, port->root),
                         .rule = by_xor ? BINE_RULE_XOR : BINE_RULE_BINE,
                         .tree = by_xor ? bine_tree_line : bine_tree_bine};
}

bine_butterfly_t *bine_port_butterfly(bine_plan_t *plan, const bine_port_t *port)
{
    const bine_grid_t *grid = port->grid;
    bine_rule_t rules[BINE_MAX_DIMENSIONS];
    for (int dimension = 0; dimension < grid->dimension_count; ++dimension) {
        rules[dimension] = takes_xor(grid, dimension) ? BINE_RULE_XOR : BINE_RULE_BINE;
    }
    return bine_butterfly_create_grid(plan, rules, grid->sizes, grid->dimension_count,
                                      port->number);
}

bine_view_t bine_port_view(const bine_port_t *port, bine_view_t view)
{
    view.chunks = port->team.ranks;
    view.part = port->number;
    view.parts = port->count;
    return view;
}

bine_view_t bine_port_line_view(bine_plan_t *plan, const bine_port_t *port, int turn, bool narrowed,
                                bine_view_t view)
{
    int size = port->grid->sizes[dimension_at(port, turn)];
    int width = port->team.size / size;
    for (int earlier = 0; narrowed && earlier < turn; ++earlier) {
        width /= port->grid->sizes[dimension_at(port, earlier)];
    }

    int *chunks = bine_plan_allocate(plan, (size_t) size * (size_t) width, sizeof(int));
    int *bounds = bine_plan_allocate(plan, (size_t) size + 1, sizeof(int));
    for (int coordinate = 0; coordinate < size; ++coordinate) {
        bounds[coordinate + 1] = coordinate * width;
    }
    /* Each block's end moves up as it fills, and finishes where the next one starts. */
    for (int member = 0; member < port->team.size; ++member) {
        if (agree(port, 0, narrowed ? turn : 0, member, port->team.me)) {
            chunks[bounds[coordinate_at(port, turn, member) + 1]++] =
                bine_team_rank(&port->team, member);
        }
    }
    view = bine_port_view(port, view);
    view.chunks = chunks;
    view.bounds = bounds;
    return view;
}
