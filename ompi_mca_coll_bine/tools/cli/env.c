/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine env`: the shell exports with which MPI programs find this installation. */

#include "tools/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY BINE_LIBDIR "/libbine_mpich.so"
#define COMPONENT_PATH "OMPI_MCA_mca_base_component_path"
#define PMIX_COMPONENT_PATH "PMIX_MCA_mca_base_component_path"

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

/*
 * Setting the variable replaces Open MPI's own directory and ~/.openmpi/components, so those must
 * be listed too. The second comes last, because Open MPI stops at a directory that does not exist.
 */
static void export_component_path(void)
{
    const char *path = getenv(COMPONENT_PATH);
    if (NULL == path || '\0' == *path) {
        path = BINE_OMPI_COMPONENT_DIR ":USER_DEFAULT";
    }
    fputs("export " COMPONENT_PATH "='", stdout);
    if (!path_has(path, BINE_COMPONENT_DIR)) {
        print_escaped(BINE_COMPONENT_DIR ":");
    }
    print_escaped(path);
    puts("'");
}

/* Open MPI 5's mpirun would otherwise hand that path to PMIx too. */
static void export_pmix_component_path(void)
{
    const char *path = getenv(PMIX_COMPONENT_PATH);
    if ((NULL == path || '\0' == *path) && '\0' != BINE_PMIX_COMPONENT_DIR[0]) {
        fputs("export " PMIX_COMPONENT_PATH "='", stdout);
        print_escaped(BINE_PMIX_COMPONENT_DIR);
        puts("'");
    }
}

static void export_preload(void)
{
    const char *path = getenv("LD_PRELOAD");
    bool has_others = NULL != path && '\0' != *path;
    fputs("export LD_PRELOAD='", stdout);
    /* It comes first. A profiler before it would pass the collectives straight to the library. */
    if (!has_others || !path_has(path, LIBRARY)) {
        print_escaped(has_others ? LIBRARY ":" : LIBRARY);
    }
    print_escaped(has_others ? path : "");
    puts("'");
}

static int run_env(const bine_command_line_t *arguments)
{
    (void) arguments;
    if (BINE_FOR_MPICH) {
        export_preload();
    } else {
        export_component_path();
        export_pmix_component_path();
    }
    fputs("export PATH='", stdout);
    print_escaped(BINE_BINDIR);
    puts("'\"${PATH:+:$PATH}\"");
    return EXIT_SUCCESS;
}

const bine_command_t bine_env_command = {
    .name = "env",
    .synopsis = "env",
    .summary = "Print the shell exports with which MPI programs find this installation",
    .help = "Use it as: eval \"$(bine env)\"\n"
            "Directories that are already in the variables stay there.\n",
    .run = run_env,
};
