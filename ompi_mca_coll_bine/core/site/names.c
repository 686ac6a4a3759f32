/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/names.h"

#include "core/plan/array.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* FNV-1a, with the high half folded in because tables use the low bits. */
uint64_t bine_name_hash(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; '\0' != *name; ++name) {
        hash = (hash ^ (uint64_t) tolower((unsigned char) *name)) * 0x100000001b3;
    }
    return hash ^ hash >> 32;
}

/* The slot that holds the name, or the free one where it belongs. */
static int *slot_of(const bine_names_t *names, const char *name)
{
    for (size_t i = bine_name_hash(name);; ++i) {
        int *slot = &names->slots[i & (names->slot_count - 1)];
        if (0 == *slot || 0 == strcasecmp(bine_names_at(names, *slot - 1), name)) {
            return slot;
        }
    }
}

static bool double_slots(bine_names_t *names)
{
    size_t count = 0 == names->slot_count ? 16 : 2 * names->slot_count;
    int *slots = calloc(count, sizeof(*slots));
    if (NULL == slots) {
        return false;
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (int number = 0; number < names->count; ++number) {
        *slot_of(names, bine_names_at(names, number)) = number + 1;
    }
    return true;
}

int bine_names_find(const bine_names_t *names, const char *name)
{
    return 0 == names->count ? -1 : *slot_of(names, name) - 1;
}

int bine_names_add(bine_names_t *names, const char *name)
{
    size_t count = (size_t) names->count;
    if (2 * count >= names->slot_count && !double_slots(names)) {
        return -1;
    }
    int *slot = slot_of(names, name);
    if (0 == *slot) {
        size_t bytes = strlen(name) + 1;
        if (!BINE_RESERVE(names->text, names->text_capacity, names->text_length + bytes)
            || !BINE_RESERVE(names->starts, names->start_capacity, count + 1)) {
            return -1;
        }
        memcpy(names->text + names->text_length, name, bytes);
        names->starts[count] = names->text_length;
        names->text_length += bytes;
        *slot = ++names->count;
    }
    return *slot - 1;
}

void bine_names_free(bine_names_t *names)
{
    free(names->text);
    free(names->starts);
    free(names->slots);
    *names = (bine_names_t){0};
}
