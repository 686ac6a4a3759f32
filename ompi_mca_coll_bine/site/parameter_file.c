/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "site/parameter_file.h"

#include "site/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* With the bytes of a no-break space. */
#define PADDING " \t\"'\xc2\xa0"

static bool has_lone_carriage_return(const char *text)
{
    while (NULL != (text = strchr(text, '\r')) && '\n' == text[1]) {
        ++text;
    }
    return NULL != text;
}

static char *skip_option(char *line)
{
    char *word = line + strspn(line, "-");
    return word != line && 0 == strncasecmp(word, "mca", strlen("mca")) ? word + strlen("mca")
                                                                        : line;
}

/* Cuts the line off after its name. */
static bool find_setting(char *line, bine_parameter_line_t *found)
{
    found->flaw = NULL != strstr(line, "\xc2\xa0") ? "it has a no-break space"
                                                   : "it is not of the form NAME = VALUE";
    char *name = skip_option(line);
    name += strspn(name, PADDING);
    char *end = name;
    while (isalnum((unsigned char) *end) || '_' == *end) {
        ++end;
    }
    bool has_value = '\0' != end[strspn(end, PADDING "=")];
    *end = '\0';
    found->name = name;
    return has_value
           && 0 == strncasecmp(name, BINE_PARAMETER_PREFIX, strlen(BINE_PARAMETER_PREFIX));
}

bool bine_parameter_file_read(const char *path, bine_parameter_visitor_t *visit, void *context,
                              bine_complaint_t *complaint)
{
    bine_lines_t lines;
    if (!bine_lines_read(path, &lines, complaint)) {
        free(lines.text);
        return false;
    }
    bool is_one_line = has_lone_carriage_return(lines.text);
    bool is_in_comment = false;
    bine_parameter_line_t found;
    for (char *line; NULL != (line = bine_lines_next(&lines, &found.number));) {
        if (is_in_comment || 0 == strncmp(line, "/*", strlen("/*"))) {
            is_in_comment = NULL == strstr(line, "*/");
        } else if (find_setting(line, &found)) {
            found.flaw =
                is_one_line ? "its lines end in CR alone; save it with LF or CRLF" : found.flaw;
            visit(&found, context);
        }
    }
    free(lines.text);
    return true;
}
