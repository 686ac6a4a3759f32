/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads a topology file, after finding out which of two formats it has:
 *
 *   n[001-016] r1 east               a table of hosts and groups; see group_table.h
 *   SwitchName=s0 Nodes=n[001-016]   a Slurm topology.conf; see switches.h
 */

#ifndef BINE_CORE_SITE_TOPOLOGY_FILE_H
#define BINE_CORE_SITE_TOPOLOGY_FILE_H

#include "core/site/group_map.h"

/*
 * Fills a map for the caller to free. `level` is BINE_ALL_LEVELS, or picks one column of groups or
 * one level of switches, where 0 is the smallest. After a failure the map is empty, and
 * complaint->text reads "FILE:LINE: cause". A file of comments, or of empty switches, succeeds with
 * an empty map.
 */
bool bine_topology_file_read(const char *path, int level, bine_group_map_t *map,
                             bine_complaint_t *complaint);

#endif
