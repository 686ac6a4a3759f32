/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A set of names, numbered from 0 in the order in which they were added. Letter case is ignored. */

#ifndef BINE_CORE_SITE_NAMES_H
#define BINE_CORE_SITE_NAMES_H

#include <stddef.h>
#include <stdint.h>

/* A zeroed struct is an empty set. */
typedef struct bine_names_t {
    int count;
    char *text; /* the names, one after another */
    size_t text_length;
    size_t text_capacity;
    size_t *starts;
    size_t start_capacity;
    int *slots; /* a hash table: each slot has a name's number plus one, or 0 if it is free */
    size_t slot_count;
} bine_names_t;

uint64_t bine_name_hash(const char *name);

/* The name's number, or -1 if it is absent. */
int bine_names_find(const bine_names_t *names, const char *name);

/* Adds the name if it is new. Returns its number, or -1 if out of memory. */
int bine_names_add(bine_names_t *names, const char *name);

void bine_names_free(bine_names_t *names);

static inline const char *bine_names_at(const bine_names_t *names, int number)
{
    return names->text + names->starts[number];
}

#endif
