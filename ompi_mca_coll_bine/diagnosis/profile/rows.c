/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/rows.h"

#include "core/plan/arithmetic.h"
#include "core/site/fingerprint.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 256
#define ROWS_PER_MESSAGE 12

typedef struct entry_t {
    bine_profile_row_t row;
    uint32_t *users; /* by context id: the last communicator that made such a call */
    size_t user_count;
    size_t last_bytes;
    struct entry_t *next;
    struct entry_t *next_in_bucket;
} entry_t;

/* All messages have one length, so a receiver keeps up with its sender even if out of memory. */
typedef struct message_t {
    bool is_last;
    uint8_t row_count;
    uint64_t ranks; /* these three are read only from the last message */
    double seconds;
    uint64_t lost_calls;
    bine_profile_row_t rows[ROWS_PER_MESSAGE];
} message_t;

static bine_lock_t lock = BINE_UNLOCKED;
static entry_t *entries;
static uint32_t entry_count;
static entry_t *buckets[BUCKETS];
static uint64_t lost_calls;

void bine_profile_rows_close(void)
{
    while (NULL != entries) {
        entry_t *next = entries->next;
        free(entries->users);
        free(entries);
        entries = next;
    }
    memset(buckets, 0, sizeof(buckets));
    entry_count = 0;
    lost_calls = 0;
}

static entry_t *entry_of(const bine_profile_key_t *key, const char *reason)
{
    uint64_t words[2];
    _Static_assert(sizeof(words) == sizeof(*key), "a key is hashed as two words");
    memcpy(words, key, sizeof(words));
    entry_t **link =
        &buckets[(bine_fingerprint_add(bine_fingerprint_add(1, words[0]), words[1]) >> 32)
                 % BUCKETS];
    while (NULL != *link && 0 != memcmp(&(*link)->row.key, key, sizeof(*key))) {
        link = &(*link)->next_in_bucket;
    }
    if (NULL != *link) {
        return *link;
    }
    entry_t *entry = *link = calloc(1, sizeof(*entry));
    if (NULL == entry) {
        return NULL;
    }
    entry->row.key = *key;
    entry->row.least_bytes = UINT64_MAX;
    entry->row.least_seconds = INFINITY;
    snprintf(entry->row.reason, sizeof(entry->row.reason), "%s", NULL == reason ? "" : reason);
    entry->next = entries;
    entries = entry;
    entry_count++;
    return entry;
}

/* If memory runs out, the communicator goes uncounted. */
static void count_communicator(entry_t *entry, const bine_profile_call_t *call)
{
    if (call->context_id >= entry->user_count) {
        size_t count = 2 * (size_t) call->context_id + 1;
        uint32_t *users = realloc(entry->users, count * sizeof(*users));
        if (NULL == users) {
            return;
        }
        memset(users + entry->user_count, 0, (count - entry->user_count) * sizeof(*users));
        entry->users = users;
        entry->user_count = count;
    }
    entry->row.communicators += entry->users[call->context_id] != call->communicator;
    entry->users[call->context_id] = call->communicator;
}

bine_profile_row_t *bine_profile_add_call(const bine_profile_call_t *call, double seconds)
{
    bine_lock(&lock);
    entry_t *entry = entry_of(&call->key, call->reason);
    bine_profile_row_t *row = NULL == entry ? NULL : &entry->row;
    if (NULL == row) {
        ++lost_calls;
    } else {
        row->changed_calls += 0 != row->calls && call->bytes != entry->last_bytes;
        entry->last_bytes = call->bytes;
        ++row->calls;
        row->in_place_calls += (uint64_t) call->in_place_ranks;
        row->least_bytes = bine_min_size(row->least_bytes, call->bytes);
        row->most_bytes = bine_max_size(row->most_bytes, call->bytes);
        row->bytes += (double) call->bytes;
        row->seconds += seconds;
        count_communicator(entry, call);
    }
    bine_unlock(&lock);
    return row;
}

void bine_profile_add_time(bine_profile_row_t *row, double seconds)
{
    bine_lock(&lock);
    row->seconds += seconds;
    bine_unlock(&lock);
}

void bine_profile_lose_call(void)
{
    bine_lock(&lock);
    ++lost_calls;
    bine_unlock(&lock);
}

static void add_row(const bine_profile_row_t *other)
{
    entry_t *entry = entry_of(&other->key, other->reason);
    if (NULL == entry) {
        lost_calls += other->calls;
        return;
    }
    bine_profile_row_t *row = &entry->row;
    row->callers += other->callers;
    row->calls += other->calls;
    row->in_place_calls += other->in_place_calls;
    row->changed_calls += other->changed_calls;
    row->communicators = bine_max_size(row->communicators, other->communicators);
    row->least_bytes = bine_min_size(row->least_bytes, other->least_bytes);
    row->most_bytes = bine_max_size(row->most_bytes, other->most_bytes);
    row->bytes += other->bytes;
    row->seconds += other->seconds;
    row->least_seconds = fmin(row->least_seconds, other->least_seconds);
    row->most_seconds = fmax(row->most_seconds, other->most_seconds);
}

/* After an error, such as the death of that rank, the profile has fewer ranks and says so. */
static void receive_rows(bine_profile_t *profile, int rank, bine_host_comm_t *comm)
{
    message_t message = {.is_last = false};
    while (!message.is_last) {
        if (BINE_SUCCESS
            != bine_host_receive(&message, &(size_t){sizeof(message)}, rank, BINE_HOST_SPARE_TAG,
                                 comm)) {
            return;
        }
        for (int i = 0; i < message.row_count; ++i) {
            add_row(&message.rows[i]);
        }
    }
    profile->ranks += message.ranks;
    profile->seconds += message.seconds;
    lost_calls += message.lost_calls;
}

static void send_rows(const bine_profile_t *profile, int rank, bine_host_comm_t *comm)
{
    message_t message;
    memset(&message, 0, sizeof(message));
    message.ranks = profile->ranks;
    message.seconds = profile->seconds;
    message.lost_calls = lost_calls;
    const entry_t *entry = entries;
    do {
        for (message.row_count = 0; NULL != entry && message.row_count < ROWS_PER_MESSAGE;
             entry = entry->next) {
            message.rows[message.row_count++] = entry->row;
        }
        message.is_last = NULL == entry;
    } while (
        BINE_SUCCESS
            == bine_host_send(&message, sizeof(message), rank, BINE_HOST_SPARE_TAG, false, comm)
        && !message.is_last);
}

/* Merges rows up a binomial tree, so no rank ever holds more than one row of each kind. */
static void gather_rows(bine_profile_t *profile, bine_host_comm_t *comm)
{
    int rank = bine_host_rank(comm);
    for (int64_t distance = 1; distance < bine_host_size(comm); distance *= 2) {
        if (0 != (rank & distance)) {
            send_rows(profile, rank - (int) distance, comm);
            return;
        }
        if (rank + distance < bine_host_size(comm)) {
            receive_rows(profile, rank + (int) distance, comm);
        }
    }
}

static int compare_time(const void *a, const void *b)
{
    const bine_profile_row_t *left = a;
    const bine_profile_row_t *right = b;
    return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

bine_profile_t bine_profile_merge(bine_host_comm_t *comm, double seconds)
{
    bine_profile_t profile = {.ranks = 1, .seconds = seconds};
    for (entry_t *entry = entries; NULL != entry; entry = entry->next) {
        entry->row.callers = 1;
        entry->row.least_seconds = entry->row.most_seconds = entry->row.seconds;
    }
    if (NULL != comm) {
        gather_rows(&profile, comm);
    }
    profile.rows = malloc((entry_count + 1) * sizeof(*profile.rows));
    profile.lost_calls = lost_calls;
    for (const entry_t *entry = entries; NULL != entry; entry = entry->next) {
        if (NULL == profile.rows) {
            profile.lost_calls += entry->row.calls;
        } else {
            profile.rows[profile.row_count++] = entry->row;
        }
    }
    if (NULL != profile.rows) {
        qsort(profile.rows, profile.row_count, sizeof(*profile.rows), compare_time);
    }
    return profile;
}
