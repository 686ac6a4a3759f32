/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/topology_file.h"

#include "core/site/group_table.h"
#include "core/site/switches.h"

#include <string.h>
#include <strings.h>

/* Slurm's topology.yaml is a list in which each item has the key "topology". */
static bool is_topology_yaml(const bine_config_file_t *config)
{
    bool is_in_list = false;
    for (int index = 0; index < config->line_count; ++index) {
        const char *line = config->lines[index].text;
        is_in_list |= '-' == line[0] && '-' != line[1];
        if (is_in_list
            && 0 == strncmp(line + strspn(line, "- "), "topology:", strlen("topology:"))) {
            return true;
        }
    }
    return false;
}

static bool read_map(bine_config_file_t *config, int level, bine_group_map_t *map,
                     bine_complaint_t *complaint)
{
    if (0 == config->line_count) {
        return 0 != config->bytes || BINE_COMPLAIN(complaint, "the file names no hosts");
    }
    if (is_topology_yaml(config)) {
        return BINE_COMPLAIN(complaint, "this is Slurm's topology.yaml, which bine does not read; "
                                        "convert it with \"bine-import slurm FILE\"");
    }
    /* Skips a first line such as "sep=;", which tells Excel the separator. */
    int first = 0 == strncasecmp(config->lines[0].text, "sep=", strlen("sep=")) ? 1 : 0;

    /* Text above a header or a KEY= line is a title, and is skipped. Elsewhere it is a bad row. */
    for (int index = first; index < config->line_count; ++index) {
        const char *line = config->lines[index].text;
        if (bine_is_setting(line)) {
            return bine_switches_read(config, index, level, map, complaint);
        }
        if (bine_group_table_is_header(line)) {
            bool follows_rows =
                index > first && bine_group_table_fits(config->lines[index - 1].text, line);
            return bine_group_table_read(config, follows_rows ? first : index, level, map,
                                         complaint);
        }
        const char *next = index + 1 < config->line_count ? config->lines[index + 1].text : "";
        if (bine_group_table_is_row(line) && !bine_group_table_is_title(line, next)) {
            break;
        }
    }
    return bine_group_table_read(config, first, level, map, complaint);
}

bool bine_topology_file_read(const char *path, int level, bine_group_map_t *map,
                             bine_complaint_t *complaint)
{
    *map = (bine_group_map_t){0};
    bine_config_file_t config;
    bool is_read =
        bine_config_file_read(path, &config, complaint) && read_map(&config, level, map, complaint);
    if (!is_read) {
        bine_group_map_free(map);
        bine_complaint_locate(complaint, config.path);
    }
    bine_config_file_free(&config);
    return is_read;
}
