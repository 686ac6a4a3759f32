/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Maps each host to its network groups. They are stored as one path: see core/site/location.h. */

#ifndef BINE_CORE_SITE_GROUP_MAP_H
#define BINE_CORE_SITE_GROUP_MAP_H

#include "core/site/complaint.h"
#include "core/site/names.h"

typedef struct bine_membership_t {
    int group; /* -1 for a short name that hosts of different groups share */
    int line;
    bool is_listed; /* false if the name is only a listed name without its domain */
} bine_membership_t;

/* A zeroed struct is an empty map. */
typedef struct bine_group_map_t {
    bine_names_t groups;
    bine_names_t hosts;
    bine_membership_t *memberships; /* indexed by the host's number in `hosts` */
    size_t membership_capacity;
    bool keeps_first_group; /* if false, listing a host in a second group is an error */
} bine_group_map_t;

/* Puts every host of a list in a group, and records complaint->line for later messages. */
bool bine_group_map_add(bine_group_map_t *map, const char *hosts, const char *group,
                        bine_complaint_t *complaint);

/* Returns the number of the host's group in map->groups, or -1. "n1.example.org" matches "n1". */
int bine_group_map_group_of(const bine_group_map_t *map, const char *host);

void bine_group_map_free(bine_group_map_t *map);

#endif
