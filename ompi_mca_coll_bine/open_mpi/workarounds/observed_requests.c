/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/workarounds/observed_requests.h"

#include "diagnosis/check/check.h"
#include "opal/class/opal_hash_table.h"

#include <stdlib.h>

#define FIRST_TABLE_SIZE 64
/* A wait's time is split evenly among its pending collectives, up to this many of them. */
#define MOST_SHARES 64

typedef struct record_t {
    bine_observed_request_t observed;
    ompi_request_start_fn_t start;
    ompi_request_free_fn_t free;
    bool has_share; /* of a test or a wait that is under way, which frees the record if it has to */
    bool is_freed;
} record_t;

typedef struct shares_t {
    record_t *records[MOST_SHARES];
    int count;
    bine_timer_t timer;
} shares_t;

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static opal_hash_table_t records;
static ompi_request_fns_t original;

/* Only the thread that holds a request touches its record. NULL if it has none. */
static record_t *record_of(const ompi_request_t *request)
{
    void *record = NULL;
    if (OMPI_REQUEST_COLL == request->req_type) {
        OPAL_THREAD_LOCK(&lock);
        opal_hash_table_get_value_uint64(&records, (uintptr_t) request, &record);
        OPAL_THREAD_UNLOCK(&lock);
    }
    return record;
}

static int start_each(size_t count, ompi_request_t **requests)
{
    int error = OMPI_SUCCESS;
    for (size_t i = 0; i < count && OMPI_SUCCESS == error; ++i) {
        record_t *record = record_of(requests[i]);
        bine_timer_t timer = bine_timer_start();
        error = record->start(1, &requests[i]);
        bine_timer_stop(&timer);
        bine_observe_start(&record->observed, &timer);
    }
    return error;
}

static void wait_for_check(const record_t *record)
{
    const bine_followed_t *followed = &record->observed.followed;
    if (NULL != followed->observed && 0 != followed->call) {
        bine_check_wait(followed->observed, followed->call);
    }
}

static void forget(record_t *record)
{
    bine_observe_last_wait(&record->observed);
    free(record);
}

/* Requests come from pools, so each gets its own functions back. */
static int free_request(ompi_request_t **handle)
{
    ompi_request_t *request = *handle;
    record_t *record = record_of(request);
    ompi_request_free_fn_t own_free = record->free;
    if (!REQUEST_COMPLETE(request)) {
        return own_free(handle);
    }
    /* Open MPI frees a failed request before it calls the error handler, which would say less. */
    if (MPI_SUCCESS != request->req_status.MPI_ERROR) {
        wait_for_check(record);
    }
    bine_followed_remove(&record->observed.followed);
    OPAL_THREAD_LOCK(&lock);
    opal_hash_table_remove_value_uint64(&records, (uintptr_t) request);
    OPAL_THREAD_UNLOCK(&lock);
    request->req_start = record->start;
    request->req_free = own_free;
    record->is_freed = true;
    if (!record->has_share) {
        forget(record);
    }
    return own_free(handle);
}

void mca_coll_bine_observe_request(const bine_observation_t *observation, ompi_request_t *request)
{
    /* Calls without data return one shared request, of another type. */
    record_t *record = OMPI_REQUEST_COLL == request->req_type ? calloc(1, sizeof(*record)) : NULL;
    OPAL_THREAD_LOCK(&lock);
    if (NULL != record
        && (NULL == records.ht_table
            || OPAL_SUCCESS
                   != opal_hash_table_set_value_uint64(&records, (uintptr_t) request, record))) {
        free(record);
        record = NULL;
    }
    OPAL_THREAD_UNLOCK(&lock);
    bine_observe_request(observation, request, NULL == record ? NULL : &record->observed);
    if (NULL != record) {
        record->start = request->req_start;
        record->free = request->req_free;
        request->req_start = request->req_persistent ? start_each : request->req_start;
        request->req_free = free_request;
    }
}

/* A call that waits for all its requests may also wait for their checks. A test must not. */
static void begin(shares_t *shares, size_t count, ompi_request_t *const *requests,
                  bool waits_for_all)
{
    shares->count = 0;
    if (bine_timer_is_running()) {
        return;
    }
    for (size_t i = 0; i < count && shares->count < MOST_SHARES && bine_is_profiling(); ++i) {
        record_t *record = REQUEST_COMPLETE(requests[i]) ? NULL : record_of(requests[i]);
        if (NULL != record && !record->has_share) {
            record->has_share = true;
            shares->records[shares->count++] = record;
        }
    }
    if (0 != shares->count) {
        shares->timer = bine_timer_start();
    }
    for (size_t i = 0; i < count && waits_for_all && bine_settings.check; ++i) {
        const record_t *record = record_of(requests[i]);
        if (NULL != record && bine_host_is_active(requests[i])) {
            wait_for_check(record);
        }
    }
}

static int end(shares_t *shares, int error)
{
    if (0 != shares->count) {
        bine_timer_stop(&shares->timer);
    }
    for (int i = 0; i < shares->count; ++i) {
        record_t *record = shares->records[i];
        bine_observe_wait(&record->observed, shares->timer.seconds / shares->count);
        record->has_share = false;
        if (record->is_freed) {
            forget(record);
        }
    }
    return error;
}

#define OBSERVED(count, requests, waits_for_all, call)                                             \
    shares_t shares;                                                                               \
    begin(&shares, count, requests, waits_for_all);                                                \
    return end(&shares, original.call)

static int test_one(ompi_request_t **request, int *completed, ompi_status_public_t *status)
{
    OBSERVED(1, request, false, req_test(request, completed, status));
}

static int test_any(size_t count, ompi_request_t **requests, int *index, int *completed,
                    ompi_status_public_t *status)
{
    OBSERVED(count, requests, false, req_test_any(count, requests, index, completed, status));
}

static int test_all(size_t count, ompi_request_t **requests, int *completed,
                    ompi_status_public_t *statuses)
{
    OBSERVED(count, requests, false, req_test_all(count, requests, completed, statuses));
}

static int test_some(size_t count, ompi_request_t **requests, int *found, int *indices,
                     ompi_status_public_t *statuses)
{
    OBSERVED(count, requests, false, req_test_some(count, requests, found, indices, statuses));
}

static int wait_one(ompi_request_t **request, ompi_status_public_t *status)
{
    OBSERVED(1, request, true, req_wait(request, status));
}

static int wait_any(size_t count, ompi_request_t **requests, int *index,
                    ompi_status_public_t *status)
{
    OBSERVED(count, requests, false, req_wait_any(count, requests, index, status));
}

static int wait_all(size_t count, ompi_request_t **requests, ompi_status_public_t *statuses)
{
    OBSERVED(count, requests, true, req_wait_all(count, requests, statuses));
}

static int wait_some(size_t count, ompi_request_t **requests, int *found, int *indices,
                     ompi_status_public_t *statuses)
{
    OBSERVED(count, requests, false, req_wait_some(count, requests, found, indices, statuses));
}

void mca_coll_bine_open_observed_requests(void)
{
    OBJ_CONSTRUCT(&records, opal_hash_table_t);
    opal_hash_table_init(&records, FIRST_TABLE_SIZE);
    original = ompi_request_functions;
    ompi_request_functions = (ompi_request_fns_t){.req_test = test_one,
                                                  .req_test_any = test_any,
                                                  .req_test_all = test_all,
                                                  .req_test_some = test_some,
                                                  .req_wait = wait_one,
                                                  .req_wait_any = wait_any,
                                                  .req_wait_all = wait_all,
                                                  .req_wait_some = wait_some};
}

void mca_coll_bine_close_observed_requests(void)
{
    ompi_request_functions = original;
    uint64_t key = 0;
    void *record = NULL;
    void *cursor = NULL;
    while (
        NULL != records.ht_table
        && OPAL_SUCCESS
               == opal_hash_table_get_next_key_uint64(&records, &key, &record, cursor, &cursor)) {
        bine_followed_remove(&((record_t *) record)->observed.followed);
        free(record);
    }
    OBJ_DESTRUCT(&records);
}
