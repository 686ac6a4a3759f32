/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Lines of HOST GROUP LARGER_GROUP ..., as people type them and spreadsheets save them. */

#ifndef BINE_CORE_SITE_GROUP_TABLE_H
#define BINE_CORE_SITE_GROUP_TABLE_H

#include "core/site/config_file.h"
#include "core/site/group_map.h"

bool bine_group_table_is_header(const char *line);

/* Only one of two columns counts, since a title may have more words. */
bool bine_group_table_is_row(const char *line);

/* Whether a line is a row for a header of several levels, with a number in its hosts. */
bool bine_group_table_fits(const char *line, const char *header);

/* Two words would pass for a row, but not above a wider header, and with no number in the first. */
bool bine_group_table_is_title(const char *line, const char *header);

/* Reads the file from an index on. */
bool bine_group_table_read(bine_config_file_t *config, int first_line, int level,
                           bine_group_map_t *map, bine_complaint_t *complaint);

#endif
