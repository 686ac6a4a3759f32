/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Formats help texts from a copy that is compiled in, since a library may be copied anywhere alone.
 */

#include "common/messages.h"

#include <stdio.h>
#include <string.h>

#define RULE "--------------------------------------------------------------------------\n"

static const char help_text[] =
#include "help_text.h"
    ;

/* The texts name parameters as Open MPI does. This changes no text of the user's. */
static void rename_parameters(char *format)
{
    static const char prefix[] = "coll_bine_";
    for (char *name; NULL != (name = strstr(format, prefix));) {
        char *end = name + strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        char stem[64];
        snprintf(stem, sizeof(stem), "%.*s", (int) (end - name - strlen(prefix)),
                 name + strlen(prefix));
        format = stpcpy(name, bine_setting_name(BINE_SHELL_EXPORT, stem, "").text);
        memmove(format, end, strlen(end) + 1);
    }
}

char *bine_compiled_help(const char *topic, va_list values)
{
    char heading[64];
    snprintf(heading, sizeof(heading), "\n[%s]\n", topic);
    const char *start = strstr(help_text, heading) + strlen(heading);

    char format[1024];
    snprintf(format, sizeof(format), RULE "%.*s\n" RULE, (int) (strstr(start, "\n#") - start),
             start);
    if (BINE_SHELL_EXPORT == BINE_HOST_SYNTAX) {
        rename_parameters(format);
    }
    char *message;
    return vasprintf(&message, format, values) < 0 ? NULL : message;
}
