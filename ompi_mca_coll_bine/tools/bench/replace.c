/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/replace.h"

#include "tools/bench/job.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".XXXXXX"

typedef struct draft_t {
    char target[PATH_MAX]; /* past any symbolic links, which stay */
    char path[PATH_MAX + sizeof(DRAFT_SUFFIX)];
    mode_t mode;
    int descriptor;
} draft_t;

static bool refuse(const char *path)
{
    return bench_complain("cannot write %s: %s", path, strerror(errno));
}

static bool open_draft(const char *path, draft_t *draft)
{
    mode_t mask = umask(0);
    umask(mask);
    *draft = (draft_t){.mode = 0666 & ~mask, .descriptor = -1};
    snprintf(draft->target, sizeof(draft->target), "%s", path);

    struct stat old;
    if (0 == stat(path, &old)) {
        if (!S_ISREG(old.st_mode)) {
            return bench_complain("cannot write %s: it is not a regular file", path);
        }
        if (0 != access(path, W_OK) || NULL == realpath(path, draft->target)) {
            return refuse(path);
        }
        draft->mode = old.st_mode & 0777;
    } else if (ENOENT != errno || '\0' == *path) {
        return refuse(path);
    }
    snprintf(draft->path, sizeof(draft->path), "%s" DRAFT_SUFFIX, draft->target);
    draft->descriptor = mkstemp(draft->path);
    return draft->descriptor >= 0 || refuse(path);
}

bool bench_can_replace(const char *path)
{
    draft_t draft;
    if (!open_draft(path, &draft)) {
        return false;
    }
    close(draft.descriptor);
    unlink(draft.path);
    return true;
}

bool bench_replace(const char *path, const char *text)
{
    draft_t draft;
    if (!open_draft(path, &draft)) {
        return false;
    }
    bool is_replaced = dprintf(draft.descriptor, "%s", text) >= 0
                       && 0 == fchmod(draft.descriptor, draft.mode) && 0 == fsync(draft.descriptor)
                       && 0 == rename(draft.path, draft.target);
    if (!is_replaced) {
        refuse(path);
        unlink(draft.path);
    }
    close(draft.descriptor);
    return is_replaced;
}
