/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/messages.h"

#include "common/host.h"
#include "mpich/datatype.h"
#include "mpich/progress.h"

int bine_mpich_context_tags;

/* No library says up to which length a send cannot block. */
size_t bine_host_injected_bytes;

/* The engine compares errors with classes. */
static inline int class_of(int error)
{
    if (BINE_UNLIKELY(MPI_SUCCESS != error)) {
        bine_pmpi.Error_class(error, &error);
    }
    return error;
}

static inline int tag_of(const bine_host_comm_t *comm, int tag)
{
    return comm->context_id * bine_mpich_context_tags - tag;
}

static inline size_t bytes_of(const MPI_Status *status)
{
    int count = 0;
    bine_pmpi.Get_count(status, MPI_BYTE, &count);
    MPI_Count large = count;
    if (BINE_UNLIKELY(MPI_UNDEFINED == count)) {
        bine_pmpi.Get_elements_x(status, MPI_BYTE, &large);
    }
    return (size_t) large;
}

/* Calls a function, or for a large count its _c form. Only the world has a wildcard receive. */
#define START(function, buffer)                                                                    \
    (BINE_LIKELY(count <= INT_MAX)    ? START_WITH(function, buffer, (int) count)                  \
     : NULL == bine_pmpi.function##_c ? MPI_ERR_COUNT                                              \
                                      : START_WITH(function##_c, buffer, (MPI_Count) count))
#define START_WITH(function, buffer, count)                                                        \
    bine_pmpi.function(buffer, count, NULL == type ? MPI_BYTE : bine_mpich_as_bytes(type),         \
                       bine_world_rank_of(comm, rank), tag_of(comm, tag), bine_mpich_world,        \
                       &handle)

int bine_host_start_send(const void *data, size_t count, bine_host_type_t *type, int rank, int tag,
                         bool is_synchronous, bine_host_comm_t *comm, bine_host_request_t **request)
{
    MPI_Request handle = 0;
    int error = is_synchronous ? START(Issend, data) : START(Isend, data);
    *request = bine_mpich_wrap(handle, false);
    return class_of(error);
}

/*
 * Over UCX, MPICH 4.3 and 5.0 never complete a wildcard receive whose message has already arrived.
 * So this names the sender of such a message. A probe that finds none may itself let one in.
 */
static int source_of_arrived(const bine_host_comm_t *comm, int tag)
{
    MPI_Status status;
    int has_arrived = 0;
    for (int probes = 0; probes < 2 && 0 == has_arrived; ++probes) {
        bine_pmpi.Iprobe(MPI_ANY_SOURCE, tag_of(comm, tag), bine_mpich_world, &has_arrived,
                         &status);
    }
    return 0 != has_arrived ? status.MPI_SOURCE : MPI_ANY_SOURCE;
}

int bine_host_start_receive(void *data, size_t count, bine_host_type_t *type, int rank, int tag,
                            bine_host_comm_t *comm, bine_host_request_t **request)
{
    rank = BINE_UNLIKELY(MPI_ANY_SOURCE == rank) ? source_of_arrived(comm, tag) : rank;
    MPI_Request handle = 0;
    int error = START(Irecv, data);
    *request = bine_mpich_wrap(handle, false);
    return class_of(error);
}

bool bine_host_test(bine_host_request_t *request)
{
    if (NULL == request) {
        return true;
    }
    if (bine_mpich_is_hooked()) {
        return 0 != bine_pmpi.Request_is_complete(bine_mpich_unwrap(request));
    }
    /* This makes progress, but without the hook that cannot lead back into bine. */
    int is_complete = 0;
    int error =
        bine_pmpi.Request_get_status(bine_mpich_unwrap(request), &is_complete, MPI_STATUS_IGNORE);
    return 0 != is_complete || MPI_SUCCESS != error;
}

int bine_host_finish(bine_host_request_t **request, size_t *received_bytes)
{
    MPI_Request handle = bine_mpich_unwrap(*request);
    MPI_Status status = {0};
    int error = bine_pmpi.Wait(&handle, &status);
    *received_bytes = bytes_of(&status);
    *request = NULL;
    return class_of(error);
}

void bine_host_abandon(bine_host_request_t **request)
{
    bine_pmpi.Request_free(&(MPI_Request){bine_mpich_unwrap(*request)});
    *request = NULL;
}

void bine_host_cancel(bine_host_request_t *request)
{
    bine_pmpi.Cancel(&(MPI_Request){bine_mpich_unwrap(request)});
}

/* The library's own wait would neither yield nor, without the hook, run bine's polls. */
int bine_mpich_wait(MPI_Request *request, MPI_Status *status)
{
    for (;;) {
        int is_complete = 0;
        int error = bine_pmpi.Test(request, &is_complete, status);
        if (0 != is_complete || MPI_SUCCESS != error) {
            return class_of(error);
        }
        bine_mpich_idle();
    }
}

int bine_host_send(const void *data, size_t bytes, int rank, int tag, bool is_synchronous,
                   bine_host_comm_t *comm)
{
    bine_host_request_t *request;
    int error = bine_host_start_send(data, bytes, NULL, rank, tag, is_synchronous, comm, &request);
    return MPI_SUCCESS != error
               ? error
               : bine_mpich_wait(&(MPI_Request){bine_mpich_unwrap(request)}, MPI_STATUS_IGNORE);
}

int bine_host_receive(void *data, size_t *bytes, int rank, int tag, bine_host_comm_t *comm)
{
    bine_host_request_t *request;
    MPI_Status status = {0};
    int error = bine_host_start_receive(data, *bytes, NULL, rank, tag, comm, &request);
    if (MPI_SUCCESS == error) {
        error = bine_mpich_wait(&(MPI_Request){bine_mpich_unwrap(request)}, &status);
    }
    *bytes = bytes_of(&status);
    return error;
}

int bine_host_shift(const void *from, void *to, size_t count, bine_host_type_t *type, int target,
                    int source, bine_host_comm_t *comm)
{
    size_t bytes = count * type->size;
    bine_host_request_t *request;
    int error =
        bine_host_start_send(from, bytes, NULL, target, BINE_HOST_SPARE_TAG, false, comm, &request);
    if (MPI_SUCCESS != error) {
        return error;
    }
    error = bine_host_receive(to, &bytes, source, BINE_HOST_SPARE_TAG, comm);
    int send_error = bine_mpich_wait(&(MPI_Request){bine_mpich_unwrap(request)}, MPI_STATUS_IGNORE);
    return MPI_SUCCESS != error ? error : send_error;
}
