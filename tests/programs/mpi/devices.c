/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * usage: devices COLLECTIVE COUNT
 *        devices
 *
 * Makes one call of COUNT ints a block, with all buffers on the device of device.h.
 * Without arguments, it leaves an iallreduce pending for a while instead.
 */

#include "mpi/device.h"
#include "mpi/plain.h"

#include <string.h>
#include <unistd.h>

static int *to_device(int *values, size_t count)
{
    intptr_t distance = device_create_twin(values, count * sizeof(int));
    device_update_twin(values, count * sizeof(int), distance, true);
    return pointer_to((intptr_t) values + distance);
}

static void from_device(int *values, size_t count, const int *twin)
{
    intptr_t distance = (intptr_t) twin - (intptr_t) values;
    device_update_twin(values, count * sizeof(int), distance, false);
    device_free_twin(values, distance);
}

static int leave_pending(void)
{
    int level = MPI_THREAD_MULTIPLE;
    MPI_Init_thread(NULL, NULL, level, &level);
    int sum = rank_in(MPI_COMM_WORLD) + 1;
    MPI_Request request = MPI_REQUEST_NULL;
    usleep(50000 * (unsigned) sum);
    int *twin = to_device(&sum, 1);
    MPI_Iallreduce(MPI_IN_PLACE, twin, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    usleep(200000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    from_device(&sum, 1, twin);
    EXPECT(triangle(size_of(MPI_COMM_WORLD)) == sum);
    return MPI_Finalize();
}

int main(int argc, char **argv)
{
    if (1 == argc) {
        return leave_pending();
    }
    MPI_Init(NULL, NULL);
    EXPECT(3 == argc && NULL != device_create_twin);
    int count = (int) strtol(argv[2], NULL, 10);
    plain_t call = {.comm = MPI_COMM_WORLD, .root = 1, .send_count = count, .recv_count = count};
    while (0 != strcmp(argv[1], bine_collective_name(call.collective))) {
        EXPECT(++call.collective < BINE_COLLECTIVE_COUNT);
    }
    size_t room = (size_t) count * (size_t) size_of(call.comm);
    int *send = allocate(room, sizeof(int));
    int *recv = allocate(room, sizeof(int));
    plain_fill(&call, send);

    int *send_twin = to_device(send, room);
    int *recv_twin = to_device(recv, room);
    EXPECT(MPI_SUCCESS == plain_call(&call, send_twin, recv_twin));
    from_device(send, room, send_twin);
    from_device(recv, room, recv_twin);
    for (int i = 0; i < plain_recv_blocks(&call) * count; ++i) {
        EXPECT(plain_expected(&call, i / count, i % count, count) == recv[i]);
    }
    free(send);
    free(recv);
    return MPI_Finalize();
}
