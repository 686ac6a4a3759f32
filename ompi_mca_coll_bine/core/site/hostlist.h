/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Checks and expands Slurm's host lists, such as "login,rack[1-2]n[01-04,09]". */

#ifndef BINE_CORE_SITE_HOSTLIST_H
#define BINE_CORE_SITE_HOSTLIST_H

#include "core/site/complaint.h"

#include <stddef.h>

/* The most names in a list, and in a whole topology file. */
#define BINE_MAX_HOSTS 1000000
#define BINE_MAX_HOST_NAME 255

/* Returns false, after complaining, to stop the expansion. */
typedef bool (*bine_host_visitor_t)(const char *name, void *context, bine_complaint_t *complaint);

/* Checks a list without expanding it. Adds its size to *count, failing past BINE_MAX_HOSTS. */
bool bine_hostlist_count(const char *list, size_t *count, bine_complaint_t *complaint);

/* Rejects characters that a host name cannot have. Slurm itself accepts nearly any character. */
bool bine_hostlist_check_characters(const char *list, bine_complaint_t *complaint);

/* Checks a list, then visits its names in order. */
bool bine_hostlist_expand(const char *list, bine_host_visitor_t visit, void *context,
                          bine_complaint_t *complaint);

/* Copies a name without its domain. An IPv4 address stays whole. */
void bine_host_shorten(const char *name, char short_name[BINE_MAX_HOST_NAME + 1]);

#endif
