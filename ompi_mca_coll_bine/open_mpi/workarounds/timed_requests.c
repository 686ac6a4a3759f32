/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/workarounds/timed_requests.h"

#include "opal/class/opal_hash_table.h"

#include <stdlib.h>

#define FIRST_TABLE_SIZE 64
/* A wait's time is split evenly among its pending collectives, up to this many of them. */
#define MOST_SHARES 64

/* Requests come from pools, so the record of an address is kept for its next use. */
typedef struct record_t {
    ompi_communicator_t *comm; /* detects a reuse that bine never saw; NULL if not timed */
    bine_profile_call_t call;
    bine_profile_row_t *row;
    double unbooked_seconds; /* of a persistent request's creation; added to its first start */
    ompi_request_start_fn_t start;
} record_t;

typedef struct shares_t {
    bine_profile_row_t *rows[MOST_SHARES];
    int count;
    bine_timer_t timer;
} shares_t;

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static opal_hash_table_t records;
static ompi_request_fns_t original;

/* Only the thread that holds a request touches its record. */
static record_t *record_of(const ompi_request_t *request, bool may_add)
{
    void *record = NULL;
    OPAL_THREAD_LOCK(&lock);
    if (NULL != records.ht_table
        && OPAL_SUCCESS != opal_hash_table_get_value_uint64(&records, (uintptr_t) request, &record)
        && may_add && NULL != (record = calloc(1, sizeof(record_t)))
        && OPAL_SUCCESS
               != opal_hash_table_set_value_uint64(&records, (uintptr_t) request, record)) {
        free(record);
        record = NULL;
    }
    OPAL_THREAD_UNLOCK(&lock);
    return record;
}

static bool is_timed(const record_t *record, const ompi_request_t *request)
{
    return NULL != record && NULL != record->comm && record->comm == request->req_mpi_object.comm;
}

static int start_each(size_t count, ompi_request_t **requests)
{
    int error = OMPI_SUCCESS;
    for (size_t i = 0; i < count && OMPI_SUCCESS == error; ++i) {
        record_t *record = record_of(requests[i], false);
        bine_timer_t timer = bine_timer_start();
        error = record->start(1, &requests[i]);
        bine_timer_stop(&timer);
        if (timer.is_outermost && is_timed(record, requests[i])) {
            bine_profile_decide(&record->call, &timer);
            record->row =
                bine_profile_add_call(&record->call, timer.seconds + record->unbooked_seconds);
            record->unbooked_seconds = 0;
        }
    }
    return error;
}

void bine_profile_add_request(const bine_profile_call_t *call, const bine_timer_t *timer,
                              ompi_request_t *request)
{
    bool is_persistent = BINE_PERSISTENT == call->key.form;
    bine_profile_row_t *row =
        timer->is_outermost && !is_persistent ? bine_profile_add_call(call, timer->seconds) : NULL;
    if (OMPI_REQUEST_COLL != request->req_type) {
        return; /* the shared request that calls without data return */
    }
    record_t *record = record_of(request, timer->is_outermost);
    if (NULL == record) {
        if (timer->is_outermost) {
            bine_profile_lose_call();
        }
        return;
    }
    record->comm = timer->is_outermost ? request->req_mpi_object.comm : NULL;
    record->call = *call;
    record->row = row;
    record->unbooked_seconds = timer->seconds;
    if (is_persistent && start_each != request->req_start) {
        record->start = request->req_start;
        request->req_start = start_each;
    }
}

static void begin(shares_t *shares, size_t count, ompi_request_t *const *requests)
{
    shares->count = 0;
    if (bine_timer_is_running()) {
        return;
    }
    for (size_t i = 0; i < count && shares->count < MOST_SHARES; ++i) {
        if (OMPI_REQUEST_COLL == requests[i]->req_type && !REQUEST_COMPLETE(requests[i])) {
            const record_t *record = record_of(requests[i], false);
            if (is_timed(record, requests[i]) && NULL != record->row) {
                shares->rows[shares->count++] = record->row;
            }
        }
    }
    if (0 != shares->count) {
        shares->timer = bine_timer_start();
    }
}

static int end(shares_t *shares, int error)
{
    if (0 != shares->count) {
        bine_timer_stop(&shares->timer);
    }
    for (int i = 0; i < shares->count; ++i) {
        bine_profile_add_time(shares->rows[i], shares->timer.seconds / shares->count);
    }
    return error;
}

#define TIMED(count, requests, call)                                                               \
    shares_t shares;                                                                               \
    begin(&shares, count, requests);                                                               \
    return end(&shares, original.call)

static int test_one(ompi_request_t **request, int *completed, ompi_status_public_t *status)
{
    TIMED(1, request, req_test(request, completed, status));
}

static int test_any(size_t count, ompi_request_t **requests, int *index, int *completed,
                    ompi_status_public_t *status)
{
    TIMED(count, requests, req_test_any(count, requests, index, completed, status));
}

static int test_all(size_t count, ompi_request_t **requests, int *completed,
                    ompi_status_public_t *statuses)
{
    TIMED(count, requests, req_test_all(count, requests, completed, statuses));
}

static int test_some(size_t count, ompi_request_t **requests, int *found, int *indices,
                     ompi_status_public_t *statuses)
{
    TIMED(count, requests, req_test_some(count, requests, found, indices, statuses));
}

static int wait_one(ompi_request_t **request, ompi_status_public_t *status)
{
    TIMED(1, request, req_wait(request, status));
}

static int wait_any(size_t count, ompi_request_t **requests, int *index,
                    ompi_status_public_t *status)
{
    TIMED(count, requests, req_wait_any(count, requests, index, status));
}

static int wait_all(size_t count, ompi_request_t **requests, ompi_status_public_t *statuses)
{
    TIMED(count, requests, req_wait_all(count, requests, statuses));
}

static int wait_some(size_t count, ompi_request_t **requests, int *found, int *indices,
                     ompi_status_public_t *statuses)
{
    TIMED(count, requests, req_wait_some(count, requests, found, indices, statuses));
}

void bine_profile_requests_open(void)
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

void bine_profile_requests_close(void)
{
    ompi_request_functions = original;
    uint64_t key = 0;
    void *record = NULL;
    void *cursor = NULL;
    while (
        NULL != records.ht_table
        && OPAL_SUCCESS
               == opal_hash_table_get_next_key_uint64(&records, &key, &record, cursor, &cursor)) {
        free(record);
    }
    OBJ_DESTRUCT(&records);
}
