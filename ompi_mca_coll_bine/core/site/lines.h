/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Reads a UTF-8 text file by lines, which may end in LF, CRLF or CR. */

#ifndef BINE_CORE_SITE_LINES_H
#define BINE_CORE_SITE_LINES_H

#include "core/site/complaint.h"

#define BINE_MAX_FILE_MIB 64

typedef struct bine_lines_t {
    char *text; /* for the caller to free, also after a failure */
    char *rest; /* the unread text, without any byte order mark */
    int lines_read;
} bine_lines_t;

bool bine_lines_read(const char *path, bine_lines_t *lines, bine_complaint_t *complaint);

/*
 * Returns the next line without its "#" comment and outer blanks, or NULL at the end. It skips
 * lines that are empty or have only separators. A line that ends in a backslash continues on the
 * next. Unicode's spaces become plain ones. The caller may change the line.
 */
char *bine_lines_next(bine_lines_t *lines, int *number);

/* Cuts the given characters off both ends. */
char *bine_text_trim(char *text, const char *characters);

#endif
