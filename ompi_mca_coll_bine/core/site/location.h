/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A host's network groups, from what its site tells every job. They are written as a path: their
 * names from the smallest outwards, with commas between them.
 */

#ifndef BINE_CORE_SITE_LOCATION_H
#define BINE_CORE_SITE_LOCATION_H

#include "core/plan/topology.h"
#include "core/site/complaint.h"

/* Instead of one level: all of a tree's or a file's, and Cray's cabinets. */
#define BINE_ALL_LEVELS (-1)

#define BINE_GROUP_NAME_BYTES 1024

/*
 * Takes a host's switch at each level from the top down, such as "core..leaf3" if it has none at
 * level 1. Level 0 is the leaf. False if there is no switch at all.
 */
bool bine_group_from_switches(const char *path, int level, char group[BINE_GROUP_NAME_BYTES]);

/*
 * The same from SLURM_TOPOLOGY_ADDR, its pattern and SLURMD_NODENAME, such as "core.leaf3.n17",
 * "switch.switch.node" and "n17". Any of them may be NULL.
 */
bool bine_group_from_slurm(const char *address, const char *pattern, const char *node, int level,
                           char group[BINE_GROUP_NAME_BYTES]);

/* Reads a file with an xname such as x1203c5s2b0n1. Level 0 is the chassis, any other the cabinet.
 */
bool bine_group_from_xname_file(const char *path, int level, char group[BINE_GROUP_NAME_BYTES]);

/* Appends a larger group to a path, as far as there is room. */
void bine_path_add(char path[BINE_GROUP_NAME_BYTES], const char *name, size_t length);

/* Gives a place the groups of a path. Those past the last level are left out. */
void bine_path_keys(const char *path, bine_location_t *place);

/* Checks a value of coll_bine_topology_pattern: REGEX, env:NAME or env:NAME:REGEX. */
bool bine_pattern_check(const char *pattern, bine_complaint_t *complaint);

/* False if it does not match, or its variable is not set. */
bool bine_group_from_pattern(const char *pattern, const char *host,
                             char group[BINE_GROUP_NAME_BYTES]);

/*
 * Gives a place the cache, domain and socket in a launcher's locality string, such as
 * "SK1:L32:L216-17:L116-17:CR16-17:HT16-17:NM2". A rank that may run on several gets none.
 */
void bine_locality_keys(const char *locality, bine_location_t *place);

#endif
