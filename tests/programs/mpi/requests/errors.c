/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Requests whose ranks disagree on a length. */

#include "mpi/requests/scenes.h"

#include <unistd.h>

#define MANY_ERRORS 40

/* More than a wait makes before it asks whether a peer has failed. */
#define SUSPICIOUS_POLLS 20000

static int input[LONG];
static int output[LONG];

/* Open MPI 4.1 raises the error of any collective's request on the world. */
static MPI_Comm returning_errors(MPI_Comm comm)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    return comm;
}

/* The root, rank 0, has room for less than the others send. */
static MPI_Request start_truncated_gather(bool is_persistent, MPI_Comm comm)
{
    int count = SHORT;
    int sent = 0 == rank_in(comm) ? count : 2 * count;
    MPI_Request request = MPI_REQUEST_NULL;
    if (is_persistent) {
        EXPECT(MPI_SUCCESS
               == INIT(Gather)(input, sent, MPI_INT, output, count, MPI_INT, 0, comm, MPI_INFO_NULL,
                               &request));
        EXPECT(MPI_SUCCESS == MPI_Startall(1, &request));
    } else {
        EXPECT(MPI_SUCCESS
               == MPI_Igather(input, sent, MPI_INT, output, count, MPI_INT, 0, comm, &request));
    }
    return request;
}

static void expect_truncation(MPI_Request *request, int rank)
{
    int class = error_class(MPI_Wait(request, MPI_STATUS_IGNORE));
    EXPECT(MPI_ERR_TRUNCATE == class || (0 != rank && MPI_SUCCESS == class));
    if (MPI_REQUEST_NULL != *request) {
        MPI_Request_free(request);
    }
}

/* The calls before and after it are pending meanwhile, and must not suffer. */
void error_in_request(void)
{
    MPI_Comm comm = returning_errors(duplicate_world());
    for (int turn = 0; turn < 2; ++turn) {
        call_t before = call_start(ALLREDUCE, MEDIUM, turn, comm);
        MPI_Request request = start_truncated_gather(1 == turn, comm);
        call_t after = call_start(GATHER, SHORT, turn, comm);
        expect_truncation(&request, rank_in(comm));
        call_finish(&after);
        call_finish(&before);
        /* These come round to the channel of the failed one. */
        for (int i = 0; i < 100; ++i) {
            call_t call = call_start(GATHER, SHORT, i, comm);
            call_finish(&call);
        }
    }
    MPI_Comm_free(&comm);
}

/* Rank 0 fails in all of them while the other ranks, which have more to send, are outside MPI. */
void many_errors(void)
{
    MPI_Comm comm = returning_errors(duplicate_world());
    int rank = rank_in(comm);
    MPI_Request requests[MANY_ERRORS];
    for (int i = 0; i < MANY_ERRORS; ++i) {
        INIT(Reduce)
        (input, output, 0 == rank ? LONG / 2 : LONG, MPI_INT, MPI_SUM, 0, comm, MPI_INFO_NULL,
         &requests[i]);
    }
    MPI_Startall(MANY_ERRORS, requests);
    usleep(0 == rank ? 0 : 100000);
    for (int i = 0; i < MANY_ERRORS; ++i) {
        expect_truncation(&requests[i], rank);
    }
    MPI_Comm_free(&comm);
}

/* The halves of a split have one context id. Ranks 0 and 1 fail, and then rank 2 waits for 3. */
void error_next_door(void)
{
    int rank = rank_in(MPI_COMM_WORLD);
    EXPECT(4 == size_of(MPI_COMM_WORLD));
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &half);
    returning_errors(half);
    if (rank < 2) {
        MPI_Request request = start_truncated_gather(false, half);
        expect_truncation(&request, rank);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (3 == rank) {
        hear(2);
    }
    if (rank >= 2) {
        call_t call = call_start(ALLREDUCE, SHORT, 0, half);
        for (int polls = 0, is_over = 0; 2 == rank && polls < SUSPICIOUS_POLLS; ++polls) {
            MPI_Request_get_status(call.request, &is_over, MPI_STATUS_IGNORE);
            EXPECT(!is_over);
        }
        if (2 == rank) {
            tell(3);
        }
        call_finish(&call);
    }
    MPI_Comm_free(&half);
}
