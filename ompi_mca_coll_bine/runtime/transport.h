/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * One message in flight, by shared memory to a peer in the node or by the PML to any other. A
 * program does not know which, and gives the same bits by both.
 */

#ifndef BINE_RUNTIME_TRANSPORT_H
#define BINE_RUNTIME_TRANSPORT_H

#include "shm/contexts.h"
#include "shm/message.h"
#include "runtime/rank_map.h"

#include <limits.h>

/* Returned instead of an error code by whatever is not over yet. */
#define BINE_PENDING INT_MAX

/* The error of ranks whose lengths have led them to different programs. */
#define BINE_MISMATCH (INT_MAX - 1)

/* How an operation's messages travel. */
typedef struct bine_route_t {
    ompi_communicator_t *comm;
    uint32_t context; /* in shared memory */
    int tag;
    bine_shm_t *shm; /* or NULL */
    const bine_members_t *members;
    bine_envelope_t envelope;
} bine_route_t;

typedef struct bine_message_t {
    bine_shm_message_t body; /* its bytes and done serve the PML too */
    ompi_request_t *request; /* NULL while it is in shared memory */
    char *pml_data;
    ompi_datatype_t *type; /* for the PML, if the data are elements with gaps; or NULL */
    int rank;
    bool sends;
    bool is_synchronous;
} bine_message_t;

/* Below this length, the PML's blocking send never waits for the receiver, and beats its isend. */
extern __attribute__((visibility("hidden"))) size_t bine_injected_bytes;

/* Threads share the mailboxes and cells of their process. */
extern opal_mutex_t bine_shm_lock;

/* From the first until the second, Open MPI's progress loop answers this memory's bell. */
void bine_bell_watch(bine_shm_t *shm);
void bine_bell_unwatch(bine_shm_t *shm);

static inline void bine_route_set_tag(bine_route_t *route, int tag, uint64_t sequence)
{
    route->tag = tag;
    route->envelope.channel = bine_channel_of(route->context, tag);
    route->envelope.sequence = sequence;
}

/* Frees a request that is complete, and returns its error. */
static inline int bine_request_retire(ompi_request_t **request)
{
    opal_atomic_rmb();
    int error = (*request)->req_status.MPI_ERROR;
    ompi_request_free(request);
    return error;
}

static inline int bine_route_member(const bine_route_t *route, int rank)
{
    return NULL == route->shm ? BINE_NOBODY : bine_member_of(route->members, rank);
}

static inline mca_pml_base_send_mode_t bine_send_mode(bool is_synchronous)
{
    return is_synchronous ? MCA_PML_BASE_SEND_SYNCHRONOUS : MCA_PML_BASE_SEND_STANDARD;
}

static inline int bine_route_start_send(const bine_route_t *route, const char *data, size_t bytes,
                                        int rank, bool is_synchronous, ompi_request_t **request)
{
    return MCA_PML_CALL(isend(data, bytes, MPI_BYTE, rank, route->tag,
                              bine_send_mode(is_synchronous), route->comm, request));
}

/* These two go by the PML, and wait. The second changes `*bytes` to those that have arrived. */

static inline int bine_route_send(const bine_route_t *route, const char *data, size_t bytes,
                                  int rank, bool is_synchronous)
{
    return MCA_PML_CALL(
        send(data, bytes, MPI_BYTE, rank, route->tag, bine_send_mode(is_synchronous), route->comm));
}

static inline int bine_route_receive(const bine_route_t *route, char *data, size_t *bytes, int rank)
{
    ompi_status_public_t status;
    status._ucount = 0;
    int error = MCA_PML_CALL(recv(data, *bytes, MPI_BYTE, rank, route->tag, route->comm, &status));
    *bytes = status._ucount;
    return error;
}

static inline int bine_message_start_by_pml(const bine_route_t *route, bine_message_t *message)
{
    ompi_datatype_t *type = NULL == message->type ? MPI_BYTE : message->type;
    size_t bytes = message->body.bytes;
    size_t count = NULL == message->type ? bytes : bytes / type->super.size;
    if (message->sends) {
        return MCA_PML_CALL(isend(message->pml_data, count, type, message->rank, route->tag,
                                  bine_send_mode(message->is_synchronous), route->comm,
                                  &message->request));
    }
    return MCA_PML_CALL(irecv(message->pml_data, count, type, message->rank, route->tag,
                              route->comm, &message->request));
}

/* After an error the message is not in flight. */
static inline int bine_message_start(const bine_route_t *route, bine_message_t *message, int rank)
{
    bine_shm_message_t *body = &message->body;
    body->envelope = &route->envelope;
    body->peer = bine_route_member(route, rank);
    bine_shm_message_reset(body);
    message->request = NULL;
    message->rank = rank;
    return BINE_NOBODY != body->peer ? OMPI_SUCCESS : bine_message_start_by_pml(route, message);
}

/* For a status that is neither pending nor done. Returns what bine_message_poll() does. */
int bine_message_divert(const bine_route_t *route, bine_message_t *message,
                        bine_shm_status_t status);

/* Returns BINE_PENDING, or how the message has ended. */
static inline int bine_message_poll(const bine_route_t *route, bine_message_t *message,
                                    bool is_idle)
{
    if (NULL != message->request) {
        if (!bine_request_is_over(message->request)) {
            return BINE_PENDING;
        }
        opal_atomic_rmb();
        message->body.done = message->request->req_status._ucount;
        return bine_request_retire(&message->request);
    }
    OPAL_THREAD_LOCK(&bine_shm_lock);
    bine_shm_status_t status = message->sends
                                   ? bine_shm_send(route->shm, &message->body)
                                   : bine_shm_receive(route->shm, &message->body, is_idle);
    OPAL_THREAD_UNLOCK(&bine_shm_lock);
    return BINE_SHM_PENDING == status ? BINE_PENDING
           : BINE_SHM_DONE == status  ? OMPI_SUCCESS
                                      : bine_message_divert(route, message, status);
}

/*
 * Gives a message up. False while a peer may still write to its buffer. A send by the PML cannot be
 * cancelled, and is left for the PML to free: that sets `*is_still_read`.
 */
bool bine_message_drop(const bine_route_t *route, bine_message_t *message, bool *is_still_read);

/* Tells the communicator's other ranks in this node not to wait for this one. */
void bine_route_send_notices(const bine_route_t *route, int error);

/* The error with which one of them has left this operation, or 0. */
int bine_route_find_notice(const bine_route_t *route);

#endif
