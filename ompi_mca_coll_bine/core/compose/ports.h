/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs patterns along the dimensions of a grid.
 *
 * A port is one way through the grid: the dimension that it starts on, and whether it mirrors the
 * directions. With D dimensions, 2D ports that each carry a part of the data keep all 2D links of a
 * torus busy (De Sensi et al., "Swing", NSDI 2024).
 */

#ifndef BINE_CORE_COMPOSE_PORTS_H
#define BINE_CORE_COMPOSE_PORTS_H

#include "core/patterns/butterfly.h"
#include "core/patterns/tree.h"

typedef struct bine_port_t {
    const bine_grid_t *grid;
    int number;
    int count;
    bine_team_t team; /* all ranks, as the members of a grid of the same shape */
    int root;
} bine_port_t;

/* The line of the grid through this member, along the dimension that a port takes in one turn. */
typedef struct bine_line_t {
    bine_team_t team; /* the members that differ from this one only in that dimension */
    int root;         /* the root's coordinate */
    bool has_root;    /* this member shares the root's coordinates in all later turns */
    bine_rule_t rule;
    bine_tree_shape_t *tree;
} bine_line_t;

typedef void bine_port_builder_t(bine_plan_t *plan, const bine_port_t *port);

/* Builds one port, or all 2D of them side by side. */
void bine_ports_run(bine_plan_t *plan, bool multiport, bine_port_builder_t *builder);

bine_line_t bine_port_line(const bine_port_t *port, int turn);

/* A butterfly whose steps take the dimensions in turn. */
bine_butterfly_t *bine_port_butterfly(bine_plan_t *plan, const bine_port_t *port);

/* The port's part of every block in a view with a chunk per rank, with member m owning block m. */
bine_view_t bine_port_view(const bine_port_t *port, bine_view_t view);

/*
 * The port's view for one line: block c is the blocks of the members with coordinate c. With
 * `narrowed`, only of those that share this member's coordinates in the earlier turns.
 */
bine_view_t bine_port_line_view(bine_plan_t *plan, const bine_port_t *port, int turn, bool narrowed,
                                bine_view_t view);

#endif
