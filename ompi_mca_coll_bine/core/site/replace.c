/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A temporary file that is written beside the target and then renamed over it. */
typedef struct draft_t {
    char target[PATH_MAX]; /* with symbolic links resolved, so that they are not replaced */
    char path[PATH_MAX + 48];
    int descriptor;
} draft_t;

static bool refuse(bine_complaint_t *complaint)
{
    return BINE_COMPLAIN(complaint, "%s", strerror(errno));
}

static bool open_draft(const char *path, draft_t *draft, bine_complaint_t *complaint)
{
    snprintf(draft->target, sizeof(draft->target), "%s", path);
    struct stat old;
    bool exists = 0 == stat(path, &old);
    if (exists && !S_ISREG(old.st_mode)) {
        return BINE_COMPLAIN(complaint, "it is not a regular file");
    }
    if (exists ? 0 != access(path, W_OK) || NULL == realpath(path, draft->target)
               : ENOENT != errno || '\0' == *path) {
        return refuse(complaint);
    }
    /* mkstemp() would ignore the umask, and there is no thread-safe call to read it. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(draft->path, sizeof(draft->path), "%s.%ld.%ld", draft->target, (long) getpid(),
             now.tv_nsec);
    draft->descriptor =
        open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (draft->descriptor >= 0 && exists) {
        fchmod(draft->descriptor, old.st_mode & 0777);
    }
    return draft->descriptor >= 0 || refuse(complaint);
}

bool bine_can_replace(const char *path, bine_complaint_t *complaint)
{
    draft_t draft = {.descriptor = -1};
    if (!open_draft(path, &draft, complaint)) {
        return false;
    }
    close(draft.descriptor);
    unlink(draft.path);
    return true;
}

bool bine_replace(const char *path, const char *text, bine_complaint_t *complaint)
{
    draft_t draft = {.descriptor = -1};
    if (!open_draft(path, &draft, complaint)) {
        return false;
    }
    bool is_replaced = dprintf(draft.descriptor, "%s", text) >= 0 && 0 == fsync(draft.descriptor)
                       && 0 == rename(draft.path, draft.target);
    if (!is_replaced) {
        refuse(complaint);
        unlink(draft.path);
    }
    close(draft.descriptor);
    return is_replaced;
}
