/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Communicators that are freed, left to MPI_Finalize, or used inside it.
 *
 * usage: lifetimes [foreign|weigh]
 *
 * With `foreign`, those that are freed at once pass for communicators of several jobs. `weigh` only
 * prints the memory that a duplicate holds.
 */

#include "mpi/foreign.h"

#include "mpi/expect.h"

#include <limits.h>
#include <malloc.h>
#include <string.h>

/* Long enough to need scratch memory. */
#define COUNT 20000
#define CYCLES 200
#define BATCH 20

static bool are_foreign;
static bool finalizer_ran;

static void use(MPI_Comm comm)
{
    static int values[COUNT];
    for (int i = 0; i < COUNT; ++i) {
        values[i] = rank_in(comm) + 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, values, COUNT, MPI_INT, MPI_SUM, comm);
    EXPECT(triangle(size_of(comm)) == values[0] && values[0] == values[COUNT - 1]);
}

static void create_use_and_free(int cycles)
{
    for (int i = 0; i < cycles; ++i) {
        MPI_Comm comm = MPI_COMM_NULL;
        /* A group that differs from the last one needs shared memory of its own. */
        if (are_foreign) {
            MPI_Comm_split(MPI_COMM_WORLD, 0, (i % 2 * 2 - 1) * rank_in(MPI_COMM_WORLD), &comm);
        } else {
            MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        }
        use(are_foreign ? as_foreign(comm) : comm);
        MPI_Comm_free(&comm);
    }
}

static long heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (long) (heap.uordblks + heap.hblkhd);
}

/* Open MPI's own pools grow now and then, but a leak shows in every batch. */
static long least_growth_in_a_batch(void)
{
    long least = LONG_MAX;
    for (int done = 0; done < CYCLES; done += BATCH) {
        long before = heap_bytes();
        create_use_and_free(BATCH);
        long growth = heap_bytes() - before;
        least = growth < least ? growth : least;
    }
    return least < 0 ? 0 : least;
}

static long bytes_of_a_duplicate(void)
{
    MPI_Comm held[BATCH];
    create_use_and_free(BATCH);
    long before = heap_bytes();
    for (int i = 0; i < BATCH; ++i) {
        MPI_Comm_dup(MPI_COMM_WORLD, &held[i]);
        use(held[i]);
    }
    return (heap_bytes() - before) / BATCH;
}

static int finalizer(MPI_Comm self, int key, void *value, void *state)
{
    (void) key;
    (void) state;
    use(self);
    use(MPI_COMM_WORLD);
    use(*(MPI_Comm *) value);
    create_use_and_free(1);
    finalizer_ran = true;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    are_foreign = argc > 1 && 0 == strcmp(argv[1], "foreign");
    MPI_Init(NULL, NULL);
    if (argc > 1 && 0 == strcmp(argv[1], "weigh")) {
        printf("holds %ld\n", bytes_of_a_duplicate());
        return MPI_Finalize();
    }
    printf("leaked %ld\n", least_growth_in_a_batch());

    /* Each is a duplicate of the last, so the even ones outlive their parents. */
    MPI_Comm chain[7] = {MPI_COMM_WORLD};
    for (int i = 1; i < LENGTH(chain); ++i) {
        MPI_Comm_dup(chain[i - 1], &chain[i]);
        use(chain[i]);
    }
    for (int i = 1; i < LENGTH(chain); i += 2) {
        MPI_Comm_free(&chain[i]);
        use(chain[i + 1]);
    }

    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalizer, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &chain[2]);
    MPI_Finalize();
    EXPECT(finalizer_ran);
    return EXIT_SUCCESS;
}
