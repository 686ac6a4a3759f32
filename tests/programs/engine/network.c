/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The host's messages. They match in MPI's order, but each then takes a random time, so they
 * complete in any order. The data move only at the end, which shows a buffer that is reused early.
 */

#include "world.h"

#include "core/plan/arithmetic.h"
#include "engine/buffers/datatype.h"

#include <string.h>

struct bine_host_request_t {
    int tag;
    bine_extract_t data;
    char *copy; /* of an eager send, whose request is complete before its message is delivered */
    bool is_complete;
    int error;
    size_t received_bytes;
    int references;
    bine_host_request_t *match; /* of a receive: its send */
    bine_host_request_t *next;
};

/* Oldest first. A send leaves its list when it is matched, and a receive when it is delivered. */
typedef struct pair_t {
    bine_host_request_t *sends;
    bine_host_request_t *receives;
} pair_t;

size_t bine_host_injected_bytes;

static pair_t pairs[MOST_RANKS][MOST_RANKS]; /* by source and target */
static int request_count;

static void release(bine_host_request_t *request)
{
    if (0 == --request->references) {
        free(request->copy);
        free(request);
        --request_count;
    }
}

static bine_host_request_t *post(bine_host_request_t **list, const void *data, size_t count,
                                 const bine_host_type_t *type, int tag)
{
    static const bine_host_type_t byte = {1, 1};
    type = NULL == type ? &byte : type;
    while (NULL != *list) {
        list = &(*list)->next;
    }
    *list = allocate(1, sizeof(bine_host_request_t));
    **list = (bine_host_request_t){
        .tag = tag,
        .data = {.type = type, .elements = (char *) data, .bytes = count * type->size},
        .references = 2};
    ++request_count;
    return *list;
}

static void pack(bine_host_request_t *send)
{
    send->copy = allocate(send->data.bytes + 1, 1);
    bine_host_pack(&send->data, send->copy);
    send->is_complete = true;
}

static void deliver(bine_host_request_t *receive)
{
    bine_host_request_t *send = receive->match;
    if (NULL == send->copy) {
        pack(send);
    }
    if (world.loses_a_message && 0 != send->data.bytes) {
        memset(send->copy, 0, send->data.bytes);
        world.loses_a_message = false;
    }
    receive->error = send->data.bytes > receive->data.bytes ? BINE_TRUNCATED : BINE_SUCCESS;
    receive->received_bytes = receive->data.bytes =
        bine_min_size(send->data.bytes, receive->data.bytes);
    bine_host_unpack(&receive->data, send->copy);
    receive->is_complete = true;
    release(send);
    release(receive);
}

static bine_host_request_t *take_send(pair_t *pair, int tag)
{
    bine_host_request_t **link = &pair->sends;
    while (NULL != *link && (*link)->tag != tag) {
        link = &(*link)->next;
    }
    bine_host_request_t *send = *link;
    *link = NULL == send ? NULL : send->next;
    return send;
}

static void advance_pair(pair_t *pair)
{
    for (bine_host_request_t **link = &pair->receives; NULL != *link;) {
        bine_host_request_t *receive = *link;
        if (NULL == receive->match) {
            receive->match = take_send(pair, receive->tag);
        }
        if (NULL != receive->match && 0 == roll(&world.dice, 2)) {
            *link = receive->next;
            deliver(receive);
        } else {
            link = &receive->next;
        }
    }
}

void network_advance(int rank)
{
    for (int peer = 0; peer < world.size; ++peer) {
        advance_pair(&pairs[peer][rank]);
        advance_pair(&pairs[rank][peer]);
    }
}

bool network_is_empty(void)
{
    return 0 == request_count;
}

int bine_host_start_send(const void *data, size_t count, bine_host_type_t *type, int rank, int tag,
                         bool is_synchronous, bine_host_comm_t *comm, bine_host_request_t **request)
{
    *request = post(&pairs[comm->rank][rank].sends, data, count, type, tag);
    if (!is_synchronous && (*request)->data.bytes < world.eager_bytes) {
        pack(*request);
    }
    world.host_messages++;
    return BINE_SUCCESS;
}

int bine_host_start_receive(void *data, size_t count, bine_host_type_t *type, int rank, int tag,
                            bine_host_comm_t *comm, bine_host_request_t **request)
{
    *request = post(&pairs[rank][comm->rank].receives, data, count, type, tag);
    return BINE_SUCCESS;
}

bool bine_host_test(bine_host_request_t *request)
{
    return request->is_complete;
}

void bine_host_abandon(bine_host_request_t **request)
{
    release(*request);
    *request = NULL;
}

int bine_host_finish(bine_host_request_t **request, size_t *received_bytes)
{
    int error = (*request)->error;
    *received_bytes = (*request)->received_bytes;
    bine_host_abandon(request);
    return error;
}

/* The engine cancels only after an error, and these tests make none. */
void bine_host_cancel(bine_host_request_t *request)
{
    (void) request;
    abort();
}

static int wait_for(bine_host_request_t *request, size_t *received_bytes)
{
    while (!request->is_complete) {
        bine_host_progress();
    }
    return bine_host_finish(&request, received_bytes);
}

int bine_host_send(const void *data, size_t bytes, int rank, int tag, bool is_synchronous,
                   bine_host_comm_t *comm)
{
    bine_host_request_t *request;
    bine_host_start_send(data, bytes, NULL, rank, tag, is_synchronous, comm, &request);
    return wait_for(request, &bytes);
}

int bine_host_receive(void *data, size_t *bytes, int rank, int tag, bine_host_comm_t *comm)
{
    bine_host_request_t *request;
    bine_host_start_receive(data, *bytes, NULL, rank, tag, comm, &request);
    return wait_for(request, bytes);
}
