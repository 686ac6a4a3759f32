/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Send and receive buffers that overlap. That is erroneous, but Open MPI lets most of it pass, and
 * programs do it. The call must act as if the send buffer had been copied first.
 */

#include "mpi/case/watchdog.h"
#include "mpi/plain.h"

#include <string.h>

/* The receive buffer starts `shift` ints after the send buffer. */
static void overlap(const plain_t *call, int shift)
{
    int count = call->recv_count;
    /* Open MPI refuses these before any component sees them. */
    if (0 == shift
        && (BINE_REDUCE == call->collective || (BINE_ALLREDUCE == call->collective && count > 1))) {
        shift = 1;
    }
    size_t third = (size_t) size_of(call->comm) * (size_t) count;
    int *memory = allocate(3 * third, sizeof(int));
    int *expected = allocate(3 * third, sizeof(int));
    plain_fill(call, memory + third);
    plain_fill(call, expected + third);
    for (int i = plain_recv_blocks(call) * count - 1; i >= 0; --i) {
        (expected + third)[shift + i] = plain_expected(call, i / count, i % count, count);
    }
    EXPECT(MPI_SUCCESS == plain_call(call, memory + third, memory + third + shift));
    EXPECT(0 == memcmp(expected, memory, 3 * third * sizeof(int)));
    free(memory);
    free(expected);
}

static void run(bine_collective_t collective, int count, int barriers)
{
    MPI_Comm comm = plain_duplicate(barriers);
    int rank = rank_in(comm);
    /* One buffer twice, nearly so, the own block where it belongs, and on the last rank only. */
    const int shifts[] = {0,
                          1,
                          -1,
                          -rank * count,
                          rank * count,
                          rank + 1 == size_of(comm) ? 0 : size_of(comm) * count};
    for (int i = 0; i < LENGTH(shifts); ++i) {
        watchdog_watch_briefly("%s of %d ints after %d barriers, shifted by %d on rank %d",
                               bine_collective_name(collective), count, barriers, shifts[i], rank);
        overlap(&(plain_t){collective, comm, i % size_of(comm), count, count, i}, shifts[i]);
    }
    MPI_Comm_free(&comm);
}

int main(void)
{
    const int counts[] = {1, 5, 700, 70000};
    MPI_Init(NULL, NULL);
    watchdog_install();
    for (int i = 0; i < LENGTH(plain_collectives); ++i) {
        bool has_two_buffers =
            BINE_BCAST != plain_collectives[i] && BINE_BARRIER != plain_collectives[i];
        for (int j = 0; j < LENGTH(counts) && has_two_buffers; ++j) {
            run(plain_collectives[i], counts[j], 0);
            run(plain_collectives[i], counts[j], 100);
        }
    }
    watchdog_rest();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
