/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Which network groups each host is in. A group is named by its path; see core/site/location.h. */

#ifndef BINE_CORE_SITE_GROUP_MAP_H
#define BINE_CORE_SITE_GROUP_MAP_H

#include "core/site/complaint.h"
#include "core/site/names.h"

typedef struct bine_membership_t {
    int group; /* -1 for a short name that hosts of different groups share */
    int line;
    bool is_listed; /* as opposed to being only the short form of a listed name */
} bine_membership_t;

/* Starts zeroed. */
typedef struct bine_group_map_t {
    bine_names_t groups;
    bine_names_t hosts;
    bine_membership_t *memberships; /* by host */
    size_t membership_capacity;
    bool keeps_first_group; /* of a host that is listed in two, which is otherwise a fault */
} bine_group_map_t;

/* Puts a host list in a group, as line complaint->line of a file asks. */
bool bine_group_map_add(bine_group_map_t *map, const char *hosts, const char *group,
                        bine_complaint_t *complaint);

/* The host's number in map->groups, or -1. A name with a domain matches one without. */
int bine_group_map_group_of(const bine_group_map_t *map, const char *host);

void bine_group_map_free(bine_group_map_t *map);

#endif
