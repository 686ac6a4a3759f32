/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/tally.h"

#include "core/plan/arithmetic.h"
#include "core/site/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 256

/*
 * Finding a caller takes longer than a short call. So after a row's first calls, that is done only
 * when it has taken this long since the last time, and the caller gets all that time.
 */
#define FIRST_PLACED_CALLS 16
#define SAMPLE_SECONDS 200e-6

struct bine_tally_t {
    bine_profile_row_t row;
    uint32_t *users; /* by context id: the last communicator that made such a call */
    size_t user_count;
    size_t last_bytes;
    double unplaced_seconds;
    struct bine_tally_t *next;
    struct bine_tally_t *next_in_bucket;
};

static bine_lock_t lock = BINE_UNLOCKED;
static bine_tally_t *tallies;
static bine_tally_t *buckets[BUCKETS];
static uint64_t lost_calls;

void bine_tallies_close(void)
{
    while (NULL != tallies) {
        bine_tally_t *next = tallies->next;
        free(tallies->users);
        free(tallies);
        tallies = next;
    }
    memset(buckets, 0, sizeof(buckets));
    lost_calls = 0;
}

static bine_tally_t *tally_of(const bine_profile_key_t *key, const char *reason)
{
    uint64_t words[2];
    _Static_assert(sizeof(words) == sizeof(*key), "a key is hashed as two words");
    memcpy(words, key, sizeof(words));
    bine_tally_t **link =
        &buckets[(bine_fingerprint_add(bine_fingerprint_add(1, words[0]), words[1]) >> 32)
                 % BUCKETS];
    while (NULL != *link && 0 != memcmp(&(*link)->row.key, key, sizeof(*key))) {
        link = &(*link)->next_in_bucket;
    }
    if (NULL != *link) {
        return *link;
    }
    bine_tally_t *tally = *link = calloc(1, sizeof(*tally));
    if (NULL == tally) {
        return NULL;
    }
    tally->row.key = *key;
    tally->row.least_bytes = UINT64_MAX;
    snprintf(tally->row.reason, sizeof(tally->row.reason), "%s", NULL == reason ? "" : reason);
    tally->next = tallies;
    tallies = tally;
    return tally;
}

/* If memory runs out, the communicator goes uncounted. */
static void count_communicator(bine_tally_t *tally, const bine_profile_call_t *call)
{
    if (call->context_id >= tally->user_count) {
        size_t count = 2 * (size_t) call->context_id + 1;
        uint32_t *users = realloc(tally->users, count * sizeof(*users));
        if (NULL == users) {
            return;
        }
        memset(users + tally->user_count, 0, (count - tally->user_count) * sizeof(*users));
        tally->users = users;
        tally->user_count = count;
    }
    tally->row.communicators += tally->users[call->context_id] != call->communicator;
    tally->users[call->context_id] = call->communicator;
}

bine_tally_t *bine_tally_call(const bine_profile_call_t *call)
{
    bine_lock(&lock);
    bine_tally_t *tally = tally_of(&call->key, call->reason);
    if (NULL == tally) {
        ++lost_calls;
    } else {
        bine_profile_row_t *row = &tally->row;
        row->changed_calls += 0 != row->calls && call->bytes != tally->last_bytes;
        tally->last_bytes = call->bytes;
        ++row->calls;
        row->in_place_calls += (uint64_t) call->in_place_ranks;
        row->least_bytes = bine_min_size(row->least_bytes, call->bytes);
        row->most_bytes = bine_max_size(row->most_bytes, call->bytes);
        row->bytes += (double) call->bytes;
        count_communicator(tally, call);
    }
    bine_unlock(&lock);
    return tally;
}

static BINE_NOINLINE void place_time(bine_tally_t *tally, const char *comm_name,
                                     const bine_caller_t *caller)
{
    bine_place_t place = {.comm_name = bine_name(comm_name), .seconds = tally->unplaced_seconds};
    if (NULL == caller || 0 == caller->address) {
        bine_caller_find(&place.caller);
    } else {
        place.caller = *caller;
    }
    bine_profile_add_place(&tally->row, &place);
    tally->unplaced_seconds = 0;
}

void bine_tally_time(bine_tally_t *tally, double seconds, const char *comm_name,
                     const bine_caller_t *caller)
{
    bine_lock(&lock);
    tally->row.seconds += seconds;
    tally->unplaced_seconds += seconds;
    if (tally->row.calls <= FIRST_PLACED_CALLS || tally->unplaced_seconds >= SAMPLE_SECONDS) {
        place_time(tally, comm_name, caller);
    }
    bine_unlock(&lock);
}

void bine_tally_end(bine_tally_t *tally, double seconds)
{
    bine_lock(&lock);
    bine_histogram_add(&tally->row.times, seconds);
    bine_unlock(&lock);
}

void bine_tallies_read(bine_profile_t *profile, double run_seconds, const bine_name_t *host)
{
    bine_profile_rank_t own = {
        .rank = bine_host_process_rank(), .host = *host, .run_seconds = run_seconds};
    bine_lock(&lock);
    for (const bine_tally_t *tally = tallies; NULL != tally; tally = tally->next) {
        bine_profile_row_t row = tally->row;
        row.callers = 1;
        row.least_seconds = row.most_seconds = row.seconds;
        row.usual_seconds = (double) row.calls * bine_histogram_fastest(&row.times, 0.5);
        row.quickest_call = row.seconds / (double) row.calls;
        row.quickest_rank = own.rank;
        bine_profile_add_row(profile, &row);
        own.calls += row.calls;
        own.seconds += row.seconds;
    }
    profile->lost_calls += lost_calls;
    bine_unlock(&lock);
    bine_profile_add_rank(profile, &own);
}
