/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine env`: the shell exports with which Open MPI finds this installation. */

#include "tools/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMPONENT_PATH "OMPI_MCA_mca_base_component_path"

/* Prints text that stands between single quotes. */
static void print_escaped(const char *text)
{
    for (; '\0' != *text; ++text) {
        if ('\'' == *text) {
            fputs("'\\''", stdout);
        } else {
            putchar(*text);
        }
    }
}

static bool path_has(const char *path, const char *directory)
{
    for (;; ++path) {
        size_t length = strcspn(path, ":");
        if (length == strlen(directory) && 0 == strncmp(path, directory, length)) {
            return true;
        }
        path += length;
        if ('\0' == *path) {
            return false;
        }
    }
}

/* Puts a directory in front of a search path, which is `otherwise` if unset. */
static void export_prepended(const char *variable, const char *directory, const char *otherwise)
{
    const char *path = getenv(variable);
    if (NULL == path || '\0' == *path) {
        path = otherwise;
    }
    printf("export %s='", variable);
    if (!path_has(path, directory)) {
        print_escaped(directory);
        putchar(':');
    }
    print_escaped(path);
    puts("'");
}

static int run_env(const bine_arguments_t *arguments)
{
    (void) arguments;
    /* Setting the variable replaces Open MPI's own directory, so that must be listed too. */
    export_prepended(COMPONENT_PATH, BINE_COMPONENT_DIR, BINE_OMPI_COMPONENT_DIR);
    export_prepended("PATH", BINE_BINDIR, "/usr/bin:/bin");
    return EXIT_SUCCESS;
}

const bine_command_t bine_env_command = {
    .name = "env",
    .synopsis = "env",
    .summary = "Print the shell exports with which Open MPI finds this installation",
    .help = "Use it as: eval \"$(bine env)\"\n"
            "Directories that are already in the variables stay there.\n",
    .run = run_env,
};
