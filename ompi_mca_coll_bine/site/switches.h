/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The switches and blocks of a Slurm topology.conf. */

#ifndef BINE_SITE_SWITCHES_H
#define BINE_SITE_SWITCHES_H

#include "site/host_map.h"
#include "site/lines.h"

#define BINE_MAX_LEVELS 16

/*
 * Reads `line`, which is number complaint->line, and the rest of the file. Leaf switches and
 * blocks are level 0, and a switch is one level above its highest child. A group is the hosts that
 * reach each other through switches up to `level`, so a switch may have several parents.
 */
bool bine_switches_read(char *line, bine_lines_t *lines, int level, bine_host_map_t *map,
                        bine_complaint_t *complaint);

#endif
