/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Broadcasts from rank 0, each followed by a barrier, on a network of made-up times: the clock
 * moves only when a rank sends by the PML. The steps are taken in order.
 *
 *   message=NS   from now on, a message costs this much
 *   leaf=NS      and this much more if another rank than 0 sends it
 *   calls=N      so many broadcasts
 *   allgatherv=N, reduce_scatter=N   so many of those instead, with no barrier
 *   empty        from now on, their first block is empty
 *   mixed        an MPI_Ibcast of one int, which the root alone calls MPI_INT
 *   show         rank 0 prints "sends N" for one more, and then for one of each other form
 */

#include "open_mpi/compat.h"

#include "mpi/case/forms.h"
#include "mpi/expect.h"

#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MOST_RANKS 8

static mca_pml_base_module_t real_pml;
static bool is_charged;
static bool is_made_up;
static long long message_ns;
static long long leaf_ns;
static long long now_ns;
static int sends;
static int first_count = 1;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!is_made_up || CLOCK_MONOTONIC != clock || gettid() != getpid()) {
        return (int) syscall(SYS_clock_gettime, clock, time);
    }
    *time = (struct timespec){now_ns / 1000000000, now_ns % 1000000000};
    return 0;
}

static void charge(ompi_communicator_t *comm)
{
    sends++;
    now_ns += is_charged ? message_ns + (0 == ompi_comm_rank(comm) ? 0 : leaf_ns) : 0;
}

static int pml_send(const void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                    mca_pml_base_send_mode_t mode, ompi_communicator_t *comm)
{
    charge(comm);
    return real_pml.pml_send(data, count, type, peer, tag, mode, comm);
}

static int pml_isend(const void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                     mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                     ompi_request_t **request)
{
    charge(comm);
    return real_pml.pml_isend(data, count, type, peer, tag, mode, comm, request);
}

/* Returns the messages that this rank has sent in it. */
static int broadcast(form_t form)
{
    static int calls;
    long long value = 0 == rank_in(MPI_COMM_WORLD) ? calls : -1;
    MPI_Request request = MPI_REQUEST_NULL;
    sends = 0;
    is_charged = true;
    CALL_FORM(form, &request, Bcast, Ibcast, &value, 1, MPI_LONG_LONG, 0, MPI_COMM_WORLD);
    if (FORM_PERSISTENT == form) {
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    if (FORM_PERSISTENT == form) {
        MPI_Request_free(&request);
    }
    is_charged = false;
    EXPECT(calls++ == value);
    int sent = sends;
    MPI_Barrier(MPI_COMM_WORLD);
    return sent;
}

static void broadcast_mixed_types(void)
{
    bool is_root = 0 == rank_in(MPI_COMM_WORLD);
    int value = is_root;
    MPI_Datatype type;
    MPI_Request request;
    MPI_Type_contiguous(1, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Ibcast(&value, 1, is_root ? MPI_INT : type, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    EXPECT(1 == value);
}

static void move_blocks(bool reduces)
{
    int size = size_of(MPI_COMM_WORLD);
    int counts[MOST_RANKS];
    int places[MOST_RANKS];
    int ones[MOST_RANKS];
    int results[MOST_RANKS] = {0};
    for (int i = 0; i < size; ++i) {
        counts[i] = 0 == i ? first_count : 1;
        places[i] = i;
        ones[i] = 1;
    }
    int own = counts[rank_in(MPI_COMM_WORLD)];
    is_charged = true;
    if (reduces) {
        MPI_Reduce_scatter(ones, results, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        EXPECT(own * size == results[0]);
    } else {
        MPI_Allgatherv(ones, own, MPI_INT, results, counts, places, MPI_INT, MPI_COMM_WORLD);
        EXPECT(0 == memcmp(results, counts, (size_t) size * sizeof(int)));
    }
    is_charged = false;
}

static void take(const char *step, int number)
{
    if (0 == strcmp(step, "message")) {
        message_ns = number;
    } else if (0 == strcmp(step, "leaf")) {
        leaf_ns = number;
    } else if (0 == strcmp(step, "mixed")) {
        broadcast_mixed_types();
    } else if (0 == strcmp(step, "empty")) {
        first_count = 0;
    } else if (0 == strcmp(step, "allgatherv") || 0 == strcmp(step, "reduce_scatter")) {
        for (int i = 0; i < number; ++i) {
            move_blocks('r' == step[0]);
        }
    } else if (0 == strcmp(step, "calls")) {
        for (int i = 0; i < number; ++i) {
            broadcast(FORM_BLOCKING);
        }
    } else {
        EXPECT(0 == strcmp(step, "show"));
        for (form_t form = FORM_BLOCKING; form <= FORM_PERSISTENT; ++form) {
            int sent = broadcast(form);
            if (0 == rank_in(MPI_COMM_WORLD)) {
                printf("sends %d\n", sent);
            }
        }
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    real_pml = mca_pml;
    mca_pml.pml_send = pml_send;
    mca_pml.pml_isend = pml_isend;
    is_made_up = true;
    for (int i = 1; i < argc; ++i) {
        char *number = strchr(argv[i], '=');
        if (NULL != number) {
            *number++ = '\0';
        }
        take(argv[i], NULL != number ? number_from(number) : 0);
    }
    is_made_up = false;
    mca_pml = real_pml;
    return MPI_Finalize();
}
