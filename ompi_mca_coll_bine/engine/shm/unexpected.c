/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/unexpected.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_BUCKET_COUNT 16

/* The link to a channel's queue, which is NULL if there is none. */
static bine_fragment_t **link_of(const bine_unexpected_t *table, uint64_t channel)
{
    uint64_t hash = channel * UINT64_C(0x9E3779B97F4A7C15);
    bine_fragment_t **link = &table->buckets[(hash ^ hash >> 40) & (table->bucket_count - 1)];
    while (NULL != *link && (*link)->header.channel != channel) {
        link = &(*link)->next_queue;
    }
    return link;
}

static bool grow(bine_unexpected_t *table)
{
    size_t count = 0 == table->bucket_count ? FIRST_BUCKET_COUNT : 2 * table->bucket_count;
    bine_unexpected_t larger = {table->queue_count, count,
                                calloc(count, sizeof(bine_fragment_t *))};
    if (NULL == larger.buckets) {
        return false;
    }
    for (size_t i = 0; i < table->bucket_count; ++i) {
        while (NULL != table->buckets[i]) {
            bine_fragment_t *queue = table->buckets[i];
            table->buckets[i] = queue->next_queue;
            queue->next_queue = NULL;
            *link_of(&larger, queue->header.channel) = queue;
        }
    }
    free(table->buckets);
    *table = larger;
    return true;
}

bool bine_unexpected_add(bine_unexpected_t *table, const bine_header_t *header, const char *payload)
{
    if (table->queue_count == table->bucket_count && !grow(table)) {
        return false;
    }
    bine_fragment_t *copy = malloc(sizeof(*copy) + bine_payload_bytes(header));
    if (NULL == copy) {
        return false;
    }
    *copy = (bine_fragment_t){.header = *header};
    memcpy(copy->payload, payload, bine_payload_bytes(header));

    bine_fragment_t **link = link_of(table, header->channel);
    if (NULL == *link) {
        *link = copy;
        table->queue_count++;
    } else {
        (*link)->newest->next = copy;
    }
    (*link)->newest = copy;
    return true;
}

const bine_fragment_t *bine_unexpected_search(const bine_unexpected_t *table, uint64_t channel)
{
    return *link_of(table, channel);
}

static void remove_at(bine_unexpected_t *table, bine_fragment_t **link)
{
    bine_fragment_t *oldest = *link;
    if (NULL == oldest->next) {
        *link = oldest->next_queue;
        table->queue_count--;
    } else {
        *link = oldest->next;
        (*link)->newest = oldest->newest;
        (*link)->next_queue = oldest->next_queue;
    }
    free(oldest);
}

void bine_unexpected_remove_first(bine_unexpected_t *table, uint64_t channel)
{
    bine_fragment_t **link = link_of(table, channel);
    if (NULL != *link) {
        remove_at(table, link);
    }
}

void bine_unexpected_discard(bine_unexpected_t *table, uint64_t mask, uint64_t bits)
{
    for (size_t i = 0; 0 != table->queue_count && i < table->bucket_count; ++i) {
        for (bine_fragment_t **link = &table->buckets[i]; NULL != *link;) {
            if (((*link)->header.channel & mask) == bits) {
                remove_at(table, link);
            } else {
                link = &(*link)->next_queue;
            }
        }
    }
}

void bine_unexpected_free(bine_unexpected_t *table)
{
    bine_unexpected_discard(table, 0, 0);
    free(table->buckets);
    *table = (bine_unexpected_t){0};
}
