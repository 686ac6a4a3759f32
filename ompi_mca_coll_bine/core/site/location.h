/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds a process's location from Slurm, a Cray xname, a pattern or the launcher. Its network
 * groups are written as a path: their names from the smallest outwards, such as "rack3,east".
 */

#ifndef BINE_CORE_SITE_LOCATION_H
#define BINE_CORE_SITE_LOCATION_H

#include "core/plan/topology.h"
#include "core/site/complaint.h"

/* As a `level`, this asks for every level of a tree or a file. An xname then gives its cabinet. */
#define BINE_ALL_LEVELS (-1)

#define BINE_GROUP_NAME_BYTES 1024

/*
 * Finds a host's groups from its switches. `path` names one for each level from the top down, such
 * as "core..leaf3" if level 1 has none. Level 0 is the leaf. False if there is no switch at all.
 */
bool bine_group_from_switches(const char *path, int level, char group[BINE_GROUP_NAME_BYTES]);

/*
 * Finds a host's groups from SLURM_TOPOLOGY_ADDR, its pattern and SLURMD_NODENAME, such as
 * "core.leaf3.n17", "switch.switch.node" and "n17". Any of them may be NULL.
 */
bool bine_group_from_slurm(const char *address, const char *pattern, const char *node, int level,
                           char group[BINE_GROUP_NAME_BYTES]);

/* Reads an xname such as x1203c5s2b0n1. Level 0 gives the chassis, and any other the cabinet. */
bool bine_group_from_xname_file(const char *path, int level, char group[BINE_GROUP_NAME_BYTES]);

/* Appends a larger group to a path, as far as there is room. */
void bine_path_add(char path[BINE_GROUP_NAME_BYTES], const char *name, size_t length);

/* Sets a location's group keys from a path. Groups past BINE_NETWORK_LEVELS are ignored. */
void bine_path_keys(const char *path, bine_location_t *place);

/* Checks a value of coll_bine_topology_pattern: REGEX, env:NAME or env:NAME:REGEX. */
bool bine_pattern_check(const char *pattern, bine_complaint_t *complaint);

/* Finds a host's groups by such a pattern. False if it does not match or its variable is unset. */
bool bine_group_from_pattern(const char *pattern, const char *host,
                             char group[BINE_GROUP_NAME_BYTES]);

/*
 * Sets a location's cache, NUMA domain and socket from a launcher's locality string, such as
 * "SK1:L32:L216-17:L116-17:CR16-17:HT16-17:NM2". A level that lists several, as "SK0-1" does, is
 * left unset.
 */
void bine_locality_keys(const char *locality, bine_location_t *place);

#endif
