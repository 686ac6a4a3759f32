/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/config_file.h"

#include "core/plan/arithmetic.h"
#include "core/plan/array.h"
#include "core/site/lines.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_FILES 1000
#define MAX_LINES 2000000

char *bine_path_beside(const char *path, const char *name)
{
    const char *slash = '/' == name[0] ? NULL : strrchr(path, '/');
    int directory = NULL == slash ? 0 : (int) (slash + 1 - path);
    size_t bytes = (size_t) directory + strlen(name) + 1;
    char *joined = malloc(bytes);
    if (NULL != joined) {
        snprintf(joined, bytes, "%.*s%s", directory, path, name);
    }
    return joined;
}

static const char *included_name(char *line)
{
    size_t length = strlen("Include");
    return 0 == strncasecmp(line, "Include", length) && isblank((unsigned char) line[length])
               ? bine_text_trim(line + length, " \t\"")
               : NULL;
}

static bool add_line(bine_config_file_t *config, bine_config_line_t line,
                     bine_complaint_t *complaint)
{
    if (MAX_LINES == config->line_count) {
        return BINE_COMPLAIN(complaint, "the file is past the limit of %d lines", MAX_LINES);
    }
    if (!BINE_RESERVE(config->lines, config->line_capacity, (size_t) config->line_count + 1)) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    config->lines[config->line_count++] = line;
    return true;
}

static bool add_file(bine_config_file_t *config, const char *name, bine_complaint_t *complaint)
{
    int file = config->file_count;
    if (MAX_FILES == file || config->bytes > BINE_MAX_FILE_MIB * BINE_MIB) {
        return BINE_COMPLAIN(complaint, "Include lines form a loop, or pass %d files or %d MiB",
                             MAX_FILES, BINE_MAX_FILE_MIB);
    }
    /* As in Slurm, even a nested Include is relative to the first file's directory. */
    char *path = bine_path_beside(0 == file ? "" : config->files[0].path, name);
    if (NULL == path || !BINE_RESERVE(config->files, config->file_capacity, (size_t) file + 1)) {
        free(path);
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    bine_lines_t lines;
    bool is_read = bine_lines_read(path, &lines, complaint);
    config->files[file].path = path;
    config->files[file].text = lines.text;
    ++config->file_count;
    if (!is_read) {
        if (0 != file) {
            bine_complaint_t cause = *complaint;
            bine_complaint_write(complaint, "cannot include %s: %s", path, cause.text);
        }
        return false;
    }

    config->bytes += strlen(lines.text);
    for (char *text; is_read && NULL != (text = bine_lines_next(&lines, &complaint->line));) {
        config->path = path;
        const char *included = included_name(text);
        is_read =
            NULL != included
                ? add_file(config, included, complaint)
                : add_line(config, (bine_config_line_t){text, file, complaint->line}, complaint);
    }
    return is_read;
}

bool bine_config_file_read(const char *path, bine_config_file_t *config,
                           bine_complaint_t *complaint)
{
    *config = (bine_config_file_t){.path = path};
    complaint->line = 0;
    return add_file(config, path, complaint);
}

char *bine_config_file_line(bine_config_file_t *config, int index, bine_complaint_t *complaint)
{
    if (index >= config->line_count) {
        return NULL;
    }
    const bine_config_line_t *line = &config->lines[index];
    config->path = config->files[line->file].path;
    complaint->line = line->number;
    return line->text;
}

void bine_config_file_free(bine_config_file_t *config)
{
    for (int file = 0; file < config->file_count; ++file) {
        free(config->files[file].path);
        free(config->files[file].text);
    }
    free(config->files);
    free(config->lines);
}
