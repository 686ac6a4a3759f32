/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads the switches or blocks of a Slurm topology.conf, or of `scontrol show topology`:
 *
 *   SwitchName=s0    Nodes=n[001-016]
 *   SwitchName=s1    Nodes=n[017-032]
 *   SwitchName=cell0 Switches=s[0-1]
 */

#ifndef BINE_CORE_SITE_SWITCHES_H
#define BINE_CORE_SITE_SWITCHES_H

#include "core/plan/topology.h"
#include "core/site/config_file.h"
#include "core/site/group_map.h"

#define BINE_MAX_LEVELS BINE_NETWORK_LEVELS

/* Whether the text starts with KEY=. */
bool bine_is_setting(const char *text);

/*
 * Reads the lines from index `first_line` on. Leaf switches and blocks are level 0, and a switch is
 * one level above its highest child. A group is the hosts that reach each other through switches up
 * to `level`, so a switch may have several parents.
 */
bool bine_switches_read(bine_config_file_t *config, int first_line, int level,
                        bine_group_map_t *map, bine_complaint_t *complaint);

/* Writes the first switch above a host at each level, as a path for bine_group_from_switches(). */
bool bine_switches_above(bine_config_file_t *config, const char *host, char *path, size_t bytes,
                         bine_complaint_t *complaint);

#endif
