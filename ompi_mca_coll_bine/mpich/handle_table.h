/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A hash table from the library's handles to bine's structures, which begin with their entry. */

#ifndef BINE_MPICH_HANDLE_TABLE_H
#define BINE_MPICH_HANDLE_TABLE_H

#include "engine/lock.h"

/* The library numbers its objects in turn, so their low bits are a good hash. */
#define BINE_HANDLE_BUCKETS 1024

typedef struct bine_handle_entry_t {
    int handle;
    struct bine_handle_entry_t *next;
} bine_handle_entry_t;

typedef struct bine_handle_table_t {
    bine_lock_t lock;
    bine_handle_entry_t *buckets[BINE_HANDLE_BUCKETS];
} bine_handle_table_t;

static inline bine_handle_entry_t **bine_handle_link(bine_handle_table_t *table, int handle)
{
    bine_handle_entry_t **link = &table->buckets[(unsigned) handle % BINE_HANDLE_BUCKETS];
    while (NULL != *link && handle != (*link)->handle) {
        link = &(*link)->next;
    }
    return link;
}

static inline bine_handle_entry_t *bine_handle_find(bine_handle_table_t *table, int handle)
{
    bine_lock(&table->lock);
    bine_handle_entry_t *entry = *bine_handle_link(table, handle);
    bine_unlock(&table->lock);
    return entry;
}

static inline void bine_handle_add(bine_handle_table_t *table, bine_handle_entry_t *entry,
                                   int handle)
{
    bine_lock(&table->lock);
    *entry = (bine_handle_entry_t){handle, NULL};
    *bine_handle_link(table, handle) = entry;
    bine_unlock(&table->lock);
}

/* Returns the entry, or NULL. Call it before the library may give the handle to another thread. */
static inline bine_handle_entry_t *bine_handle_take(bine_handle_table_t *table, int handle)
{
    bine_lock(&table->lock);
    bine_handle_entry_t **link = bine_handle_link(table, handle);
    bine_handle_entry_t *entry = *link;
    *link = NULL == entry ? NULL : entry->next;
    bine_unlock(&table->lock);
    return entry;
}

/* Calls `remove`, which must take the entry, on each. No other thread may be using the table. */
static inline void bine_handle_table_empty(bine_handle_table_t *table,
                                           void (*remove)(bine_handle_entry_t *entry))
{
    for (int i = 0; i < BINE_HANDLE_BUCKETS; ++i) {
        while (NULL != table->buckets[i]) {
            remove(table->buckets[i]);
        }
    }
}

#endif
