/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads a file into a list of lines. As in Slurm, an Include line inserts another file:
 *
 *   SwitchName=s0 Nodes=n[001-016]
 *   Include racks.conf
 */

#ifndef BINE_CORE_SITE_CONFIG_FILE_H
#define BINE_CORE_SITE_CONFIG_FILE_H

#include "core/site/complaint.h"

#include <stddef.h>

typedef struct bine_config_line_t {
    char *text;
    int file;
    int number;
} bine_config_line_t;

typedef struct bine_config_file_t {
    bine_config_line_t *lines;
    int line_count;
    size_t line_capacity;
    struct {
        char *path;
        char *text;
    } * files;
    int file_count;
    size_t file_capacity;
    size_t bytes;
    const char *path; /* the file that a complaint should name */
} bine_config_file_t;

/* The caller frees `config` even after a failure, when it holds the lines before the error. */
bool bine_config_file_read(const char *path, bine_config_file_t *config,
                           bine_complaint_t *complaint);

/* Returns the line at `index`, or NULL past the end. Later complaints name its file and line. */
char *bine_config_file_line(bine_config_file_t *config, int index, bine_complaint_t *complaint);

void bine_config_file_free(bine_config_file_t *config);

/* Resolves a relative `name` against the directory of `path`. The caller frees the result. */
char *bine_path_beside(const char *path, const char *name);

#endif
