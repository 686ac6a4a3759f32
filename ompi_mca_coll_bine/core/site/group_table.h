/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads a table of hosts and their groups, typed by hand or saved by a spreadsheet. The header is
 * optional, and spaces, tabs, commas or semicolons separate the columns:
 *
 *   host        rack  cell
 *   n[001-016]  r1    east
 *   n[017-032]  r2    east
 */

#ifndef BINE_CORE_SITE_GROUP_TABLE_H
#define BINE_CORE_SITE_GROUP_TABLE_H

#include "core/site/config_file.h"
#include "core/site/group_map.h"

bool bine_group_table_is_header(const char *line);

/* Whether a line is HOST GROUP. A line with more fields does not count, as it may be a title. */
bool bine_group_table_is_row(const char *line);

/* Whether a line is a row with as many groups as `header` has, and a digit in its first field. */
bool bine_group_table_fits(const char *line, const char *header);

/*
 * Whether a line that looks like HOST GROUP is really a title. It is one if its first field has no
 * digit and `header`, the next line, is a header with several columns of groups.
 */
bool bine_group_table_is_title(const char *line, const char *header);

/* Reads the lines from index `first_line` on. `level` is as for bine_topology_file_read(). */
bool bine_group_table_read(bine_config_file_t *config, int first_line, int level,
                           bine_group_map_t *map, bine_complaint_t *complaint);

#endif
