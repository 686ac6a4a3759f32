/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/syntax.h"

#include <stdio.h>
#include <string.h>

static bine_setting_name_t write_name(bine_syntax_t syntax, const char *before, const char *stem,
                                      const char *suffix, const char *after)
{
    bine_setting_name_t name;
    snprintf(name.text, sizeof(name.text), "%s%s%s%s%s", before,
             BINE_SHELL_EXPORT == syntax ? "BINE_" : "coll_bine_", stem, suffix, after);
    /* toupper() would follow the program's locale. */
    for (char *letter = name.text + strlen(before); '\0' != *letter; ++letter) {
        if (BINE_SHELL_EXPORT == syntax && *letter >= 'a' && *letter <= 'z') {
            *letter = (char) (*letter - 'a' + 'A');
        }
    }
    return name;
}

bine_setting_name_t bine_setting_name(bine_syntax_t syntax, const char *stem, const char *suffix)
{
    return write_name(syntax, "", stem, suffix, "");
}

bine_setting_name_t bine_setting_variable(bine_syntax_t syntax, const char *stem,
                                          const char *suffix)
{
    return write_name(syntax, BINE_SHELL_EXPORT == syntax ? "" : "OMPI_MCA_", stem, suffix, "");
}

bine_setting_name_t bine_setting_line(bine_syntax_t syntax, const char *stem, const char *suffix)
{
    static const char *const around[][2] = {[BINE_MCA_ASSIGNMENT] = {"", " = "},
                                            [BINE_MCA_OPTION] = {"--mca ", " "},
                                            [BINE_SHELL_EXPORT] = {"export ", "="}};
    return write_name(syntax, around[syntax][0], stem, suffix, around[syntax][1]);
}
