/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A topology file: lines of HOST GROUP, or a Slurm topology.conf. */

#ifndef BINE_CORE_SITE_TOPOLOGY_FILE_H
#define BINE_CORE_SITE_TOPOLOGY_FILE_H

#include "core/site/group_map.h"

/*
 * Fills a map for the caller to free. `level` picks one column of groups, or one level of switches,
 * from 0 for the smallest; or it is BINE_ALL_LEVELS.
 * After a failure the map is empty, and complaint->text reads
 * "FILE:LINE: cause". A file of comments, or of empty switches, also gives an empty map.
 */
bool bine_topology_file_read(const char *path, int level, bine_group_map_t *map,
                             bine_complaint_t *complaint);

#endif
