/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Nonblocking calls beside a receive of any tag, which must get only the program's own message.
 * Tags that never repeat overflow into the user's after millions of calls, so each rank also prints
 * the span of those that it has sent with: after a tenth of the calls, and after all.
 *
 * usage: any_tag CALLS
 */

#include "open_mpi/compat.h"

#include "mpi/expect.h"

#include <limits.h>

#define WINDOW 50

static mca_pml_base_module_isend_fn_t real_isend;
static int lowest_tag = INT_MAX;
static int highest_tag = INT_MIN;

static int watch_isend(const void *buffer, size_t count, ompi_datatype_t *type, int rank, int tag,
                       mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                       ompi_request_t **request)
{
    lowest_tag = tag < lowest_tag ? tag : lowest_tag;
    highest_tag = tag > highest_tag ? tag : highest_tag;
    return real_isend(buffer, count, type, rank, tag, mode, comm, request);
}

static void make_calls(int first, int end, MPI_Request *receive)
{
    for (; first < end; first += WINDOW) {
        int sums[WINDOW];
        MPI_Request requests[WINDOW];
        for (int i = 0; i < WINDOW; ++i) {
            sums[i] = first + i;
            MPI_Iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                           &requests[i]);
        }
        for (int are_over = 0; !are_over;) {
            int has_matched = 0;
            MPI_Test(receive, &has_matched, MPI_STATUS_IGNORE);
            EXPECT(!has_matched);
            MPI_Testall(WINDOW, requests, &are_over, MPI_STATUSES_IGNORE);
        }
        for (int i = 0; i < WINDOW; ++i) {
            EXPECT((first + i) * size_of(MPI_COMM_WORLD) == sums[i]);
        }
    }
    EXPECT(lowest_tag <= highest_tag && highest_tag < MPI_ANY_TAG);
    printf("tags %d\n", highest_tag - lowest_tag + 1);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(2 == argc);
    int calls = number_from(argv[1]);
    real_isend = mca_pml.pml_isend;
    mca_pml.pml_isend = watch_isend;

    int received = 0;
    MPI_Request receive = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &receive);
    make_calls(0, calls / 10, &receive);
    make_calls(calls / 10, calls, &receive);

    MPI_Status status;
    MPI_Send(&calls, 1, MPI_INT, rank_in(MPI_COMM_WORLD), 7, MPI_COMM_WORLD);
    MPI_Wait(&receive, &status);
    EXPECT(calls == received && 7 == status.MPI_TAG);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
