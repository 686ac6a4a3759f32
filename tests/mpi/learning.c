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
 *   mixed        an MPI_Ibcast of one int, which the root alone calls MPI_INT
 *   show         rank 0 prints "sends N" for one more, and then for one of each other form
 */

#include "runtime/compat.h"

#include "mpi/case/forms.h"
#include "mpi/expect.h"

#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static mca_pml_base_module_t real_pml;
static bool is_broadcasting;
static bool is_made_up;
static long long message_ns;
static long long leaf_ns;
static long long now_ns;
static int sends;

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
    now_ns += is_broadcasting ? message_ns + (0 == ompi_comm_rank(comm) ? 0 : leaf_ns) : 0;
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
    is_broadcasting = true;
    CALL_FORM(form, &request, Bcast, Ibcast, &value, 1, MPI_LONG_LONG, 0, MPI_COMM_WORLD);
    if (FORM_PERSISTENT == form) {
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    if (FORM_PERSISTENT == form) {
        MPI_Request_free(&request);
    }
    is_broadcasting = false;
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

static void take(const char *step, int number)
{
    if (0 == strcmp(step, "message")) {
        message_ns = number;
    } else if (0 == strcmp(step, "leaf")) {
        leaf_ns = number;
    } else if (0 == strcmp(step, "mixed")) {
        broadcast_mixed_types();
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
