/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/waits.h"

#include "diagnosis/check/check.h"
#include "mpich/handle_table.h"
#include "mpich/progress.h"
#include "mpich/request.h"

#include <stdlib.h>

typedef struct record_t {
    bine_handle_entry_t entry;
    bine_observed_request_t observed;
    bool is_persistent;
    /* While a test or a wait has it. */
    bine_host_request_t *request;
    int index;
    bool has_share; /* of the time, as it was not complete at the start */
    struct record_t *next;
} record_t;

/* One test or wait. */
typedef struct wait_t {
    const MPI_Request *handles;
    record_t *records;
    int shares;
    bine_timer_t timer;
} wait_t;

static bine_handle_table_t records = {.lock = BINE_UNLOCKED};
static _Atomic int64_t record_count;
static bool drives_requests;

void bine_mpich_follow(const bine_observation_t *observation, MPI_Request handle)
{
    /* Calls that are complete at once may all get the same request. */
    bool is_new = MPI_REQUEST_NULL != handle && NULL == bine_handle_find(&records, handle);
    record_t *record = is_new ? calloc(1, sizeof(*record)) : NULL;
    bine_host_request_t *request =
        bine_mpich_wrap(handle, BINE_PERSISTENT == observation->description->form);
    bine_observe_request(observation, request, NULL == record ? NULL : &record->observed);
    if (NULL != record) {
        record->request = request;
        record->is_persistent = BINE_PERSISTENT == observation->description->form;
        bine_handle_add(&records, &record->entry, handle);
        bine_add_to(&record_count, 1);
    }
}

bool bine_host_is_active(const bine_host_request_t *request)
{
    return NULL != request && 0 == ((bine_word_t) request & BINE_INACTIVE_BIT);
}

static void set_activity(record_t *record, bool is_active)
{
    record->request = bine_mpich_wrap(record->entry.handle, !is_active);
    bine_lock(&bine_observed_lock);
    record->observed.followed.request = record->request;
    bine_unlock(&bine_observed_lock);
}

static void forget(record_t *record)
{
    bine_followed_remove(&record->observed.followed);
    bine_observe_last_wait(&record->observed);
    bine_add_to(&record_count, -1);
    free(record);
}

static void take_and_forget(bine_handle_entry_t *entry)
{
    forget((record_t *) bine_handle_take(&records, entry->handle));
}

void bine_mpich_drive_requests(void)
{
    drives_requests = true;
}

void bine_mpich_waits_close(void)
{
    drives_requests = false;
    bine_handle_table_empty(&records, take_and_forget);
}

/* Takes the requests' records from the table, since the library may reuse a handle at once. */
static wait_t begin(int count, const MPI_Request *handles, bool waits_for_all)
{
    wait_t wait = {.handles = handles, .timer = bine_timer_start()};
    for (int i = 0; i < count && NULL != handles; ++i) {
        record_t *record = (record_t *) bine_handle_take(&records, handles[i]);
        if (NULL == record) {
            continue;
        }
        record->index = i;
        record->has_share = !bine_host_test(record->request);
        record->next = wait.records;
        wait.records = record;
        wait.shares += record->has_share;
        /* Without the hook, a rank in another MPI call would not answer the check. */
        const bine_followed_t *followed = &record->observed.followed;
        if (waits_for_all && bine_mpich_is_hooked() && NULL != followed->observed
            && 0 != followed->call && bine_host_is_active(record->request)) {
            bine_check_wait(followed->observed, followed->call);
        }
    }
    return wait;
}

/* The library may free the requests in a test, so meanwhile the watchdog must not look at them. */
static void hide(const wait_t *wait, bool is_hidden)
{
    bine_mpich_hook_is_paused = is_hidden;
    bine_lock(&bine_observed_lock);
    for (record_t *record = wait->records; NULL != record; record = record->next) {
        bool is_gone = is_hidden || MPI_REQUEST_NULL == wait->handles[record->index];
        record->observed.followed.request = is_gone ? NULL : record->request;
    }
    bine_unlock(&bine_observed_lock);
}

static int end(wait_t *wait, int error)
{
    bine_timer_stop(&wait->timer);
    for (record_t *record; NULL != (record = wait->records);) {
        wait->records = record->next;
        if (record->has_share && bine_is_profiling()) {
            bine_observe_wait(&record->observed, wait->timer.seconds / wait->shares);
        }
        if (MPI_REQUEST_NULL == wait->handles[record->index]) {
            forget(record);
        } else {
            /* A test may have left a complete request active. The check then misses it. */
            if (record->is_persistent && bine_host_test(record->request)) {
                set_activity(record, false);
            }
            bine_handle_add(&records, &record->entry, record->entry.handle);
        }
    }
    return error;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists */

/* Calls the library's `test` until `is_over`. */
#define OBSERVED(name, parameters, values, count, waits_for_all, test, is_over)                    \
    BINE_STAND_IN_TWICE(name, parameters, values)                                                  \
    {                                                                                              \
        if (0 == record_count && !drives_requests) {                                               \
            return BINE_ORIGINAL(name) values;                                                     \
        }                                                                                          \
        wait_t wait = begin(count, handles, waits_for_all);                                        \
        __attribute__((unused)) int done = 0;                                                      \
        int error;                                                                                 \
        do {                                                                                       \
            bine_host_progress();                                                                  \
            hide(&wait, true);                                                                     \
            error = bine_pmpi.test;                                                                \
            hide(&wait, false);                                                                    \
        } while (MPI_SUCCESS == error && !(is_over));                                              \
        return end(&wait, error);                                                                  \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
OBSERVED(Test, (MPI_Request *handles, int *flag, void *status), (handles, flag, status),
         1, false, Test(handles, flag, status), true)
OBSERVED(Wait, (MPI_Request *handles, void *status), (handles, status),
         1, true, Test(handles, &done, status), done)
OBSERVED(Testall, (int count, MPI_Request *handles, int *flag, void *statuses),
         (count, handles, flag, statuses),
         count, false, Testall(count, handles, flag, statuses), true)
OBSERVED(Waitall, (int count, MPI_Request *handles, void *statuses), (count, handles, statuses),
         count, true, Testall(count, handles, &done, statuses), done)
OBSERVED(Testany, (int count, MPI_Request *handles, int *index, int *flag, void *status),
         (count, handles, index, flag, status),
         count, false, Testany(count, handles, index, flag, status), true)
OBSERVED(Waitany, (int count, MPI_Request *handles, int *index, void *status),
         (count, handles, index, status),
         count, false, Testany(count, handles, index, &done, status), done)
OBSERVED(Testsome, (int count, MPI_Request *handles, int *found, int *indices, void *statuses),
         (count, handles, found, indices, statuses),
         count, false, Testsome(count, handles, found, indices, statuses), true)
OBSERVED(Waitsome, (int count, MPI_Request *handles, int *found, int *indices, void *statuses),
         (count, handles, found, indices, statuses),
         count, false, Testsome(count, handles, found, indices, statuses), 0 != *found)
/* clang-format on */

static bool may_be_ours(const MPI_Request *handles)
{
    return NULL != handles && (0 != record_count || bine_mpich_has_persistent_requests());
}

static int start(MPI_Request *handle)
{
    record_t *record = 0 == record_count ? NULL : (record_t *) bine_handle_find(&records, *handle);
    if (NULL == record) {
        return bine_mpich_start(handle);
    }
    bine_timer_t timer = bine_timer_start();
    int error = bine_mpich_start(handle);
    bine_timer_stop(&timer);
    set_activity(record, true);
    bine_observe_start(&record->observed, &timer);
    return error;
}

BINE_STAND_IN_TWICE(Start, (MPI_Request * handle), (handle))
{
    return may_be_ours(handle) ? start(handle) : BINE_ORIGINAL(Start)(handle);
}

BINE_STAND_IN_TWICE(Startall, (int count, MPI_Request *handles), (count, handles))
{
    if (count < 0 || !may_be_ours(handles)) {
        return BINE_ORIGINAL(Startall)(count, handles);
    }
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && MPI_SUCCESS == error; ++i) {
        error = start(&handles[i]);
    }
    return error;
}

BINE_STAND_IN_TWICE(Request_free, (MPI_Request * handle), (handle))
{
    if (!may_be_ours(handle)) {
        return BINE_ORIGINAL(Request_free)(handle);
    }
    record_t *record = (record_t *) bine_handle_take(&records, *handle);
    if (NULL != record) {
        forget(record);
    }
    return bine_mpich_free_request(handle);
}
