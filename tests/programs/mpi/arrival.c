/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Ranks that enter a bcast or a reduce at different times. Needs the ob1 PML, whose queues it
 * reads.
 *
 * usage: arrival waves bcast|reduce PUSHED   6 ranks; the last finds PUSHED messages from the root
 *        arrival random CALLS standard|synchronous
 *        arrival failure                     the root's first push fails
 */

#include "open_mpi/compat.h"

#include "mpi/case/case.h"
#include "mpi/case/watchdog.h"
#include "mpi/expect.h"

#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD
#define MOST_RANKS 16
#define UNEXPECTED "pml_ob1_unexpected_msgq_length"
#define POSTED "pml_ob1_posted_recvq_length"

/* Too long to be sent before the receiver is there. */
#define LONG_COUNT 75000

static int rank;
static int size;
static mca_pml_base_module_t real_pml;

/* The entries for one peer in a queue of the PML. */
static int queued(const char *queue, int peer)
{
    /* 6.0 checks the handle as if it were the communicator itself, so zeros follow it. */
    MPI_Comm comm[128] = {WORLD};
    MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    unsigned lengths[MOST_RANKS];
    int index = 0;
    int count = 0;
    /* Lets messages come in. */
    MPI_Iprobe(peer, 0, WORLD, &count, MPI_STATUS_IGNORE);
    EXPECT(MPI_SUCCESS == MPI_T_pvar_get_index(queue, MPI_T_PVAR_CLASS_SIZE, &index));
    EXPECT(MPI_SUCCESS == MPI_T_pvar_session_create(&session));
    EXPECT(MPI_SUCCESS == MPI_T_pvar_handle_alloc(session, index, comm, &handle, &count));
    EXPECT(size == count && MPI_SUCCESS == MPI_T_pvar_read(session, handle, lengths));
    MPI_T_pvar_handle_free(session, &handle);
    MPI_T_pvar_session_free(&session);
    return (int) lengths[peer];
}

static void await_messages(int peer, int count)
{
    while (queued(UNEXPECTED, peer) < count) {
    }
}

static void release(int peer)
{
    MPI_Send(NULL, 0, MPI_BYTE, peer, 0, WORLD);
}

static void await_release(int peer)
{
    MPI_Recv(NULL, 0, MPI_BYTE, peer, 0, WORLD, MPI_STATUS_IGNORE);
}

/* Messages do not overtake, so after a last one from each peer, any stray one is in the queue. */
static void expect_empty_queues(void)
{
    for (int step = 1; step < size; ++step) {
        MPI_Sendrecv(NULL, 0, MPI_BYTE, (rank + step) % size, 1, NULL, 0, MPI_BYTE,
                     (rank + size - step) % size, 1, WORLD, MPI_STATUS_IGNORE);
    }
    for (int peer = 0; peer < size; ++peer) {
        EXPECT(0 == queued(UNEXPECTED, peer) && 0 == queued(POSTED, peer));
    }
}

/* Makes one call, with data that depend on its number, and checks the result. */
static void call(bool broadcasts, int number, int count, int root)
{
    static int own[LONG_COUNT];
    static int result[LONG_COUNT];
    bool in_place = rank == root && (broadcasts || 0 != number % 2);
    for (int i = 0; i < count; ++i) {
        own[i] = (rank + 1) * (number + i);
        result[i] = in_place ? own[i] : -1;
    }
    int error = broadcasts ? MPI_Bcast(result, count, MPI_INT, root, WORLD)
                           : MPI_Reduce(in_place ? MPI_IN_PLACE : own, result, count, MPI_INT,
                                        MPI_SUM, root, WORLD);
    EXPECT(MPI_SUCCESS == error);
    for (int i = 0; i < count && (broadcasts || rank == root); ++i) {
        EXPECT(result[i] == (broadcasts ? root + 1 : triangle(size)) * (number + i));
    }
}

/* Each wave enters only when the one before has left, so an algorithm that waits for all hangs. */
static void arrive_in_waves(bool broadcasts, int pushed)
{
    enum {
        ROOT = 2,
        LATE = 1,
        LAST = 4
    };
    static const int early[] = {3, 5, 0};
    EXPECT(6 == size);

    for (int i = 0; i < LENGTH(early); ++i) {
        if (ROOT == rank) {
            await_messages(early[i], 1);
        } else if (LATE == rank) {
            await_release(early[i]);
        }
    }
    if (LAST == rank) {
        await_release(LATE);
        await_messages(ROOT, pushed);
        EXPECT(pushed == queued(UNEXPECTED, ROOT));
    }
    call(broadcasts, 2, LONG_COUNT, ROOT);
    if (ROOT != rank && LAST != rank) {
        release(LATE == rank ? LAST : LATE);
    }
}

static void arrive_at_random(int calls)
{
    static const int counts[] = {1, 2, 7, 300, 5000, 20000};
    for (int number = 0; number < calls; ++number) {
        uint32_t shared = case_hash((uint32_t) number, 0);
        uint32_t own = case_hash(shared, (uint32_t) rank);
        if (0 == own % 8) {
            nanosleep(&(struct timespec){.tv_nsec = own % 500000}, NULL);
        }
        int count = counts[case_hash(shared, 100) % LENGTH(counts)];
        int root = (int) (case_hash(shared, 101) % (uint32_t) size);
        call(0 != number % 3, number, count, root);
    }
}

static int send_synchronously(const void *data, size_t count, ompi_datatype_t *type, int peer,
                              int tag, mca_pml_base_send_mode_t mode, ompi_communicator_t *comm)
{
    (void) mode;
    return real_pml.pml_send(data, count, type, peer, tag, MCA_PML_BASE_SEND_SYNCHRONOUS, comm);
}

static int isend_synchronously(const void *data, size_t count, ompi_datatype_t *type, int peer,
                               int tag, mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                               ompi_request_t **request)
{
    (void) mode;
    return real_pml.pml_isend(data, count, type, peer, tag, MCA_PML_BASE_SEND_SYNCHRONOUS, comm,
                              request);
}

static int fail_to_isend(const void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                         mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                         ompi_request_t **request)
{
    (void) data, (void) count, (void) type, (void) peer, (void) tag, (void) mode, (void) comm,
        (void) request;
    return OMPI_ERR_OUT_OF_RESOURCE;
}

/* The root fails before any other rank has entered. A receive left behind would steal a notice. */
static void fail_and_retry(void)
{
    if (0 == rank) {
        int value = 0;
        mca_pml.pml_isend = fail_to_isend;
        EXPECT(MPI_SUCCESS != MPI_Bcast(&value, 1, MPI_INT, 0, WORLD));
        mca_pml = real_pml;
        for (int peer = 1; peer < size; ++peer) {
            EXPECT(0 == queued(POSTED, peer));
            release(peer);
        }
    } else {
        await_release(0);
    }
    call(true, 1, 1, 0);
}

int main(int argc, char **argv)
{
    int provided = 0;
    MPI_Init(NULL, NULL);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    rank = rank_in(WORLD);
    size = size_of(WORLD);
    real_pml = mca_pml;
    EXPECT(argc >= 2 && size <= MOST_RANKS);
    watchdog_install();
    watchdog_watch(argv[1]);

    /* The first collective waits for all ranks, to discover where they are. */
    MPI_Barrier(WORLD);

    if (4 == argc && 0 == strcmp(argv[1], "waves")) {
        arrive_in_waves(0 == strcmp(argv[2], "bcast"), number_from(argv[3]));
    } else if (4 == argc && 0 == strcmp(argv[1], "random")) {
        if (0 == strcmp(argv[3], "synchronous")) {
            mca_pml.pml_send = send_synchronously;
            mca_pml.pml_isend = isend_synchronously;
        }
        arrive_at_random(number_from(argv[2]));
        mca_pml = real_pml;
    } else {
        EXPECT(0 == strcmp(argv[1], "failure"));
        fail_and_retry();
    }
    expect_empty_queues();

    watchdog_rest();
    MPI_T_finalize();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
