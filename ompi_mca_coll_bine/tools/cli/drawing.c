/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/drawing.h"

#include <stdlib.h>

/* In points. */
#define COLUMN_WIDTH 120
#define ROW_HEIGHT 130

/* With more, the labels of the arrows would run into each other. */
#define MAX_LABELLED_RANKS 16

#define COPY_COLOUR "#0072b2"
#define REDUCE_COLOUR "#d55e00"
#define SIGNAL_COLOUR "#666666"

void bine_drawing_open_title(void)
{
    fputs("digraph bine {\n  label=\"", stdout);
}

/* A line between the columns of two ranks that are apart: heavier for a larger level. */
static void draw_boundary(const bine_schedule_t *schedule, int rank)
{
    const bine_topology_t *topology = schedule->plans->call.topology;
    int level = BINE_LEVELS - 1;
    while (level >= 0
           && (!bine_level_is_shown(topology, level)
               || bine_topology_cluster_of(topology, level, rank - 1)
                      == bine_topology_cluster_of(topology, level, rank))) {
        --level;
    }
    if (level < 0) {
        return;
    }
    int x = rank * COLUMN_WIDTH - COLUMN_WIDTH / 2;
    printf("  \"above %d\" [shape=plain, fixedsize=false, fontsize=10, fontcolor=gray40, label=%s, "
           "pos=\"%d,%d!\"];\n",
           rank, bine_level_name(level, (char[BINE_LEVEL_NAME_BYTES]){0}), x, ROW_HEIGHT / 3);
    printf("  \"below %d\" [style=invis, pos=\"%d,%d!\"];\n", rank, x,
           -schedule->rounds * ROW_HEIGHT - ROW_HEIGHT / 3);
    printf("  \"above %d\" -> \"below %d\" [dir=none, color=gray40, style=%s, penwidth=%d];\n",
           rank, rank,
           level < BINE_NODE    ? "dotted"
           : BINE_NODE == level ? "dashed"
                                : "solid",
           level < BINE_GROUP ? 1 : 1 + level - BINE_NODE);
}

/* Node "rank@row" is the rank before the round numbered `row`. */
void bine_drawing_start(const bine_schedule_t *schedule)
{
    puts("\\nblue: copy, orange: reduce, dashed: signal\\n \";\n"
         "  graph [layout=neato, inputscale=72, labelloc=t, fontname=Helvetica, pad=0.2,"
         " outputorder=edgesfirst];\n"
         "  node [shape=circle, fixedsize=true, width=0.36, style=filled, fillcolor=white,"
         " fontname=Helvetica, fontsize=12];\n"
         "  edge [arrowsize=0.7];");
    for (int row = 0; row <= schedule->rounds; ++row) {
        if (row < schedule->rounds) {
            printf("  \"round %d\" [shape=plain, fixedsize=false, pos=\"%d,%d!\"];\n", row,
                   -COLUMN_WIDTH, -row * ROW_HEIGHT - ROW_HEIGHT / 2);
        }
        for (int rank = 0; rank < schedule->size; ++rank) {
            printf("  \"%d@%d\" [label=%d, pos=\"%d,%d!\"];\n", rank, row, rank,
                   rank * COLUMN_WIDTH, -row * ROW_HEIGHT);
        }
    }
    for (int rank = 0; rank < schedule->size && schedule->rounds > 0; ++rank) {
        printf("  \"%d@0\" -> \"%d@%d\" [dir=none, color=gray90];\n", rank, rank, schedule->rounds);
    }
    for (int rank = 1; NULL != schedule->plans->call.topology && rank < schedule->size; ++rank) {
        draw_boundary(schedule, rank);
    }
}

/* A node on the arrow, near its tail. Graphviz's own labels would be crossed by other arrows. */
static void add_label(const bine_schedule_t *schedule, const bine_arrow_t *arrow,
                      const char *colour)
{
    int from = arrow->messages->from;
    int stride = arrow->messages->to - from;
    double along = 1 == abs(stride) ? 0.25 : 0.4 / abs(stride);
    printf("  \"label %d.%td\" [shape=plain, fixedsize=false, fontsize=10, fontcolor=\"%s\","
           " pos=\"%.0f,%.0f!\", label=\"",
           schedule->round, arrow->messages - schedule->messages, colour,
           (from + along * stride) * COLUMN_WIDTH, -(schedule->round + along) * ROW_HEIGHT);
    bine_arrow_print_blocks(schedule, arrow, BINE_AT_SENDER);
    puts("\"];");
}

void bine_drawing_add(const bine_schedule_t *schedule, const bine_arrow_t *arrow)
{
    const bine_message_t *first = arrow->messages;
    printf("  \"%d@%d\" -> \"%d@%d\" [", first->from, schedule->round, first->to,
           schedule->round + 1);
    if (0 == first->send->run_count || BINE_BARRIER == schedule->plans->call.collective) {
        puts("color=\"" SIGNAL_COLOUR "\", style=dashed];");
        return;
    }

    const char *colour = BINE_COMBINE == first->receive->kind ? REDUCE_COLOUR : COPY_COLOUR;
    printf("color=\"%s\", tooltip=\"", colour);
    bine_arrow_print_blocks(schedule, arrow, BINE_AT_SENDER);
    puts("\"];");
    if (schedule->size <= MAX_LABELLED_RANKS && first->from != first->to) {
        add_label(schedule, arrow, colour);
    }
}

void bine_drawing_finish(void)
{
    puts("}");
}
