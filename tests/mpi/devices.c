/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * usage: devices COLLECTIVE COUNT
 *        devices
 *
 * Makes one call of COUNT ints a block, with all buffers on the device of device_mock.c.
 * Without arguments, it leaves an iallreduce pending for a while instead.
 */

#include "mpi/device_mock.h"
#include "mpi/plain.h"

#include <string.h>
#include <unistd.h>

static int leave_pending(void)
{
    int level = MPI_THREAD_MULTIPLE;
    MPI_Init_thread(NULL, NULL, level, &level);
    int sum = rank_in(MPI_COMM_WORLD) + 1;
    MPI_Request request = MPI_REQUEST_NULL;
    usleep(50000 * (unsigned) sum);
    MPI_Iallreduce(MPI_IN_PLACE, pointer_to((intptr_t) &sum + MOCK_DEVICE_OFFSET), 1, MPI_INT,
                   MPI_SUM, MPI_COMM_WORLD, &request);
    usleep(200000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(triangle(size_of(MPI_COMM_WORLD)) == sum);
    return MPI_Finalize();
}

int main(int argc, char **argv)
{
    if (1 == argc) {
        return leave_pending();
    }
    MPI_Init(NULL, NULL);
    EXPECT(3 == argc && NULL != mock_device_choose);
    int count = (int) strtol(argv[2], NULL, 10);
    plain_t call = {.comm = MPI_COMM_WORLD, .root = 1, .send_count = count, .recv_count = count};
    while (0 != strcmp(argv[1], bine_collective_name(call.collective))) {
        EXPECT(++call.collective < BINE_COLLECTIVE_COUNT);
    }
    size_t room = (size_t) count * (size_t) size_of(call.comm);
    int *send = allocate(room, sizeof(int));
    int *recv = allocate(room, sizeof(int));
    plain_fill(&call, send);

    EXPECT(MPI_SUCCESS
           == plain_call(&call, pointer_to((intptr_t) send + MOCK_DEVICE_OFFSET),
                         pointer_to((intptr_t) recv + MOCK_DEVICE_OFFSET)));
    for (int i = 0; i < plain_recv_blocks(&call) * count; ++i) {
        EXPECT(plain_expected(&call, i / count, i % count, count) == recv[i]);
    }
    free(send);
    free(recv);
    return MPI_Finalize();
}
