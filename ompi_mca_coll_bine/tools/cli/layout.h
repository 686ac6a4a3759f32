/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Where the ranks are, as the options describe it: in groups, on named hosts, or on a torus. */

#ifndef BINE_TOOLS_CLI_LAYOUT_H
#define BINE_TOOLS_CLI_LAYOUT_H

#include "tools/analysis/network.h"
#include "core/site/complaint.h"
#include "tools/cli/arguments.h"

#define BINE_LAYOUT_OPTIONS                                                                        \
    (BINE_BIT(BINE_OPTION_GROUPS) | BINE_BIT(BINE_OPTION_HOSTS) | BINE_BIT(BINE_OPTION_LEVEL)      \
     | BINE_BIT(BINE_OPTION_RANKS_PER_NODE) | BINE_BIT(BINE_OPTION_TOPOLOGY_FILE)                  \
     | BINE_BIT(BINE_OPTION_TORUS) | BINE_BIT(BINE_OPTION_NODE))

#define BINE_LAYOUT_HELP                                                                           \
    "LAYOUT is one of:\n"                                                                          \
    "  --groups 3+5+6+2 [NODE]\n"                                                                  \
    "        the nodes in each network group, in rank order. 4x8 is four groups of 8,\n"           \
    "        and 6x8/2+4 also puts those in larger groups of 2 and 4\n"                            \
    "  --hosts LIST [--topology-file FILE [--level L]] [NODE]\n"                                   \
    "        hosts in rank order, as in n[01-12],gpu3, and a file as for\n"                        \
    "        coll_bine_topology_file; level 0 is the leaf switches; default: all\n"                \
    "  --torus 8x8x8\n"                                                                            \
    "        one rank per node\n"                                                                  \
    "  --node 2x4x16\n"                                                                            \
    "        one node: sockets [x NUMA domains [x caches]] x cores\n"                              \
    "NODE is --ranks-per-node N, or --node.\n"

typedef struct bine_node_shape_t {
    int ranks;
    int ranks_in[BINE_NODE]; /* a cache, a domain and a socket */
} bine_node_shape_t;

typedef struct bine_job_layout_t {
    int size; /* 0 if the options give no layout */
    bine_network_t network;
} bine_job_layout_t;

/* Bad input ends the program. The caller frees the network. */
bine_job_layout_t bine_layout_read(const bine_command_line_t *arguments, int max_ranks);

/* From --node or --ranks-per-node. */
bine_node_shape_t bine_layout_node(const bine_command_line_t *arguments, int max_ranks);

/* Reads the value of --groups. */
bool bine_layout_of_groups(const char *text, bine_node_shape_t node, int max_ranks,
                           bine_job_layout_t *layout, bine_complaint_t *complaint);

#endif
