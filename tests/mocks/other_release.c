/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded, makes Open MPI claim the release in the variable CLAIMED_RELEASE, and that the class
 * in GROWN_CLASS, if that is set, is 8 bytes longer.
 */

#ifndef _GNU_SOURCE
#    define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* As opal_class_t, whose header may not be installed. */
typedef struct class_t {
    void *name_parent_and_functions[4];
    int initialized_and_depth[2];
    void *function_arrays[2];
    size_t bytes;
} class_t;

int PMPI_Get_library_version(char *version, int *length)
{
    static class_t *grown;
    const char *name = getenv("GROWN_CLASS");
    if (NULL == grown && NULL != name) {
        grown = dlsym(RTLD_DEFAULT, name);
        grown->bytes += 8;
    }
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "Open MPI v%s, package: test",
                       getenv("CLAIMED_RELEASE"));
    return MPI_SUCCESS;
}
