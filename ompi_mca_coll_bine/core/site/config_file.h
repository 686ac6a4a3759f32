/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The lines of a file, with those of the files that it includes in Slurm's way. */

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
    const char *path; /* of the file that a complaint is about */
} bine_config_file_t;

/* The caller frees the result. After a failure, it holds the lines up to the fault. */
bool bine_config_file_read(const char *path, bine_config_file_t *config,
                           bine_complaint_t *complaint);

/* The text at an index, or NULL past the end. Complaints are about that line from now on. */
char *bine_config_file_line(bine_config_file_t *config, int index, bine_complaint_t *complaint);

void bine_config_file_free(bine_config_file_t *config);

/* A name in the directory of `path`, unless it is absolute. For the caller to free. */
char *bine_path_beside(const char *path, const char *name);

#endif
