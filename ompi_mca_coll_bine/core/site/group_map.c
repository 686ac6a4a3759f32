/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/group_map.h"

#include "core/plan/array.h"
#include "core/site/hostlist.h"

#include <stdlib.h>
#include <string.h>

typedef struct addition_t {
    bine_group_map_t *map;
    int group;
} addition_t;

static bool add_name(bine_group_map_t *map, const char *name, bine_membership_t membership,
                     bine_complaint_t *complaint)
{
    int count = map->hosts.count;
    int host = BINE_RESERVE(map->memberships, map->membership_capacity, (size_t) count + 1)
                   ? bine_names_add(&map->hosts, name)
                   : -1;
    if (host < 0) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }

    bine_membership_t *known = &map->memberships[host];
    if (host == count) {
        *known = membership;
    } else if (known->group == membership.group) {
        known->is_listed |= membership.is_listed;
    } else if (!known->is_listed && !membership.is_listed) {
        known->group = -1;
    } else if (map->keeps_first_group) {
        *known = known->is_listed ? *known : membership;
    } else {
        return BINE_COMPLAIN(
            complaint, "host %s is in two groups: %s here, and %s on line %d", name,
            bine_names_at(&map->groups, membership.group),
            known->group < 0 ? "others" : bine_names_at(&map->groups, known->group), known->line);
    }
    return true;
}

static bool add_host(const char *name, void *context, bine_complaint_t *complaint)
{
    const addition_t *addition = context;
    bine_membership_t listed = {addition->group, complaint->line, true};
    bine_membership_t implied = {addition->group, complaint->line, false};
    char short_name[BINE_MAX_HOST_NAME + 1];
    bine_host_shorten(name, short_name);
    return add_name(addition->map, name, listed, complaint)
           && (0 == strcmp(name, short_name)
               || add_name(addition->map, short_name, implied, complaint));
}

bool bine_group_map_add(bine_group_map_t *map, const char *hosts, const char *group,
                        bine_complaint_t *complaint)
{
    addition_t addition = {map, bine_names_add(&map->groups, group)};
    return addition.group < 0 ? BINE_COMPLAIN(complaint, "out of memory")
                              : bine_hostlist_expand(hosts, add_host, &addition, complaint);
}

int bine_group_map_group_of(const bine_group_map_t *map, const char *host)
{
    int number = bine_names_find(&map->hosts, host);
    if (number < 0) {
        char short_name[BINE_MAX_HOST_NAME + 1];
        bine_host_shorten(host, short_name);
        number = bine_names_find(&map->hosts, short_name);
    }
    return number < 0 ? -1 : map->memberships[number].group;
}

void bine_group_map_free(bine_group_map_t *map)
{
    bine_names_free(&map->groups);
    bine_names_free(&map->hosts);
    free(map->memberships);
    *map = (bine_group_map_t){0};
}
