/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/slurm_conf.h"

#include "core/site/switches.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Slurm reads topology.conf only if TopologyPlugin is tree, block or ring. */
static bool find_plugin(const char *slurm_conf, bool *reads_file, bine_complaint_t *complaint)
{
    bine_config_file_t config;
    bool is_known = bine_config_file_read(slurm_conf, &config, complaint);
    if (!is_known) {
        bine_complaint_locate(complaint, config.path);
    }
    *reads_file = false;
    for (int i = 0; i < config.line_count; ++i) {
        const char *line = config.lines[i].text;
        if (0 == strncasecmp(line, "TopologyPlugin", strlen("TopologyPlugin"))) {
            is_known = true;
            *reads_file = NULL != strstr(line, "tree") || NULL != strstr(line, "block")
                          || NULL != strstr(line, "ring");
        }
    }
    bine_config_file_free(&config);
    return is_known;
}

static bool find_switches(const char *path, const char *host, char *switches, size_t bytes,
                          bine_complaint_t *complaint)
{
    bine_config_file_t config;
    bool is_read = bine_config_file_read(path, &config, complaint)
                   && bine_switches_above(&config, host, switches, bytes, complaint);
    if (!is_read) {
        bine_complaint_locate(complaint, config.path);
    } else if (0 != config.line_count && '\0' == switches[strspn(switches, ".")]) {
        is_read = BINE_COMPLAIN(complaint, "%s does not list %s", path, host);
    }
    bine_config_file_free(&config);
    return is_read;
}

bool bine_slurm_conf_switches(const char *slurm_conf, const char *host, char *switches,
                              size_t bytes, bine_complaint_t *complaint)
{
    switches[0] = '\0';
    char *yaml = bine_path_beside(slurm_conf, "topology.yaml");
    char *conf = bine_path_beside(slurm_conf, "topology.conf");
    bool reads_file;
    bool is_known = ((NULL != yaml && NULL != conf) || BINE_COMPLAIN(complaint, "out of memory"))
                    && (0 != access(yaml, F_OK)
                        || BINE_COMPLAIN(complaint, "Slurm uses %s; see bine-import", yaml))
                    && find_plugin(slurm_conf, &reads_file, complaint)
                    && (!reads_file || find_switches(conf, host, switches, bytes, complaint));
    free(yaml);
    free(conf);
    return is_known;
}
