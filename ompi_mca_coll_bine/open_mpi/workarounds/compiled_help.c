/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Formats help texts from a copy that is compiled in. workarounds.h says why. */

#include "open_mpi/workarounds/workarounds.h"

#include <stdio.h>
#include <string.h>

#define RULE "--------------------------------------------------------------------------\n"

static const char help_text[] =
#include "help_text.h"
    ;

char *mca_coll_bine_compiled_help(const char *topic, va_list values)
{
    char heading[64];
    snprintf(heading, sizeof(heading), "\n[%s]\n", topic);
    const char *start = strstr(help_text, heading) + strlen(heading);

    char format[1024];
    snprintf(format, sizeof(format), RULE "%.*s\n" RULE, (int) (strstr(start, "\n#") - start),
             start);
    char *message;
    return vasprintf(&message, format, values) < 0 ? NULL : message;
}
