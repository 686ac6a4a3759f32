/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "site/location.h"

#include "site/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_dots(const char *text)
{
    int dots = 0;
    for (; '\0' != *text; ++text) {
        dots += '.' == *text;
    }
    return dots;
}

bool bine_group_from_slurm(const char *address, const char *pattern, int level,
                           char group[BINE_GROUP_NAME_BYTES])
{
    if (NULL == address) {
        return false;
    }
    /* A node's name may have dots of its own, which only the pattern shows. */
    int switches = count_dots(NULL != pattern ? pattern : address);
    if (0 == switches || switches > count_dots(address)) {
        return false;
    }

    /* The group's name is the path from the top down to its switch. */
    size_t length = strcspn(address, ".");
    for (int below = switches - 1; below > 0 && below > level; --below) {
        length += 1 + strcspn(address + length + 1, ".");
    }
    snprintf(group, BINE_GROUP_NAME_BYTES, "%.*s", (int) length, address);
    return true;
}

bool bine_group_from_xname_file(const char *path, int level, char group[BINE_GROUP_NAME_BYTES])
{
    bine_lines_t lines;
    bine_complaint_t ignored;
    const char *xname =
        bine_lines_read(path, &lines, &ignored) ? bine_lines_next(&lines, &ignored.line) : NULL;
    int cabinet_end = 0;
    int chassis_end = 0;
    bool is_xname =
        NULL != xname
        && 0 == sscanf(xname, "%*1[xX]%*[0-9]%n%*1[cC]%*[0-9]%n", &cabinet_end, &chassis_end)
        && 0 != chassis_end;
    if (is_xname) {
        snprintf(group, BINE_GROUP_NAME_BYTES, "%.*s", 0 == level ? chassis_end : cabinet_end,
                 xname);
    }
    free(lines.text);
    return is_xname;
}
