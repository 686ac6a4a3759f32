/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/discovery/exchange.h"

#define TAG BINE_HOST_SPARE_TAG

/* Sends to the member `distance` below, and receives from the one as far above. */
static int shift(const void *from, void *to, size_t count, ompi_datatype_t *type,
                 const bine_team_t *team, int64_t distance, ompi_communicator_t *comm)
{
    int above = bine_team_rank(team, (int) ((team->me + distance) % team->size));
    int below = bine_team_rank(team, (int) ((team->me - distance + team->size) % team->size));
    ompi_request_t *request;
    int error = MCA_PML_CALL(irecv(to, count, type, above, TAG, comm, &request));
    if (OMPI_SUCCESS != error) {
        return error;
    }
    error = MCA_PML_CALL(send(from, count, type, below, TAG, MCA_PML_BASE_SEND_STANDARD, comm));
    if (OMPI_SUCCESS != error) {
        ompi_request_cancel(request);
    }
    int receive_error = ompi_request_wait(&request, MPI_STATUS_IGNORE);
    return OMPI_SUCCESS != error ? error : receive_error;
}

int bine_exchange_among(const bine_team_t *team, uint64_t *words, int count,
                        ompi_communicator_t *comm)
{
    for (int64_t distance = 1; distance < team->size; distance *= 2) {
        uint64_t received[BINE_MAX_EXCHANGED_WORDS];
        int error = shift(words, received, (size_t) count, MPI_UINT64_T, team, distance, comm);
        if (OMPI_SUCCESS != error) {
            return error;
        }
        for (int i = 0; i < count; ++i) {
            words[i] = received[i] > words[i] ? received[i] : words[i];
        }
    }
    return OMPI_SUCCESS;
}

int bine_exchange_records(void *records, size_t record_bytes, ompi_communicator_t *comm)
{
    bine_team_t all = bine_exchange_team(comm);
    int64_t size = all.size;
    int error = OMPI_SUCCESS;
    for (int64_t held = 1; held < size && OMPI_SUCCESS == error; held *= 2) {
        size_t count = (size_t) (held < size - held ? held : size - held);
        error = shift(records, (char *) records + (size_t) held * record_bytes,
                      count * record_bytes, MPI_BYTE, &all, held, comm);
    }
    return error;
}

int bine_exchange_memory_verdict(bool has_enough, ompi_communicator_t *comm)
{
    uint64_t is_short = !has_enough;
    int error = bine_exchange_maxima(&is_short, 1, comm);
    return OMPI_SUCCESS == error && (!has_enough || is_short) ? OMPI_ERR_OUT_OF_RESOURCE : error;
}
