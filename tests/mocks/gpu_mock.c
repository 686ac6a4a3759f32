/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded under the name of one of UCX's modules, so that this module seems loaded. It moves
 * searches of /dev to the directory MOCK_ROOT/dev, where a test puts the files of devices.
 */

#ifndef _GNU_SOURCE
#    define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int glob(const char *pattern, int flags, int (*errfunc)(const char *, int), glob_t *pglob)
{
    int (*real)(const char *, int, int (*)(const char *, int), glob_t *) = NULL;
    *(void **) &real = dlsym(RTLD_NEXT, "glob");
    const char *root = 0 == strncmp(pattern, "/dev/", strlen("/dev/")) ? getenv("MOCK_ROOT") : NULL;
    char moved[PATH_MAX];
    snprintf(moved, sizeof(moved), "%s%s", NULL == root ? "" : root, pattern);
    return real(moved, flags, errfunc, pglob);
}
