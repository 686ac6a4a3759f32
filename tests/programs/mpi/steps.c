/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Takes the steps that its arguments name, in order, at first on MPI_COMM_WORLD.
 *
 *   COLLECTIVE=N, all=N   a checked call with N ints in a block, or one of each collective
 *   warm                  100 barriers
 *   hold=N                keep N duplicates of the world, each after 20 barriers
 *   messages=N            send N messages of 2,000 bytes to each rank, all at once
 *   file-size=N           limit files to N bytes
 *   drop-privileges       from now on, no rank may reach another's memory
 *   dup                   go on with a duplicate of the world
 *   graph-of-grid         go on with a distributed graph whose parent is Cartesian
 *   dup-overtaking        go on with a duplicate that asserts mpi_assert_allow_overtaking
 *   set-overtaking        assert that on the communicator in use
 */

#include "mpi/case/watchdog.h"
#include "mpi/plain.h"

#include <linux/capability.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MESSAGE_INTS 500

static void exchange_messages(int each, MPI_Comm comm)
{
    int size = size_of(comm);
    MPI_Request *requests = allocate((size_t) each * (size_t) size, sizeof(MPI_Request));
    int sent[MESSAGE_INTS] = {[MESSAGE_INTS - 1] = rank_in(comm)};
    for (int i = 0; i < each * size; ++i) {
        MPI_Isend(sent, MESSAGE_INTS, MPI_INT, i % size, 0, comm, &requests[i]);
    }
    for (int i = 0; i < each * size; ++i) {
        int received[MESSAGE_INTS];
        MPI_Recv(received, MESSAGE_INTS, MPI_INT, i % size, 0, comm, MPI_STATUS_IGNORE);
        EXPECT(i % size == received[MESSAGE_INTS - 1]);
    }
    MPI_Waitall(each * size, requests, MPI_STATUSES_IGNORE);
    free(requests);
}

static void drop_privileges(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    EXPECT(0 == syscall(SYS_capset, &header, none));
    EXPECT(0 == prctl(PR_SET_DUMPABLE, 0L));
}

static void allow_overtaking(bool duplicates, MPI_Comm *comm)
{
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_allow_overtaking", "true");
    if (duplicates) {
        MPI_Comm_dup_with_info(*comm, info, comm);
    } else {
        MPI_Comm_set_info(*comm, info);
        /* Open MPI 4.1 loses a message that arrives before its receiver has made the change. */
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Info_free(&info);
}

static void take(const char *step, int number, MPI_Comm *comm)
{
    bine_collective_t collective;
    if (bine_collective_parse(step, &collective)) {
        plain_check(collective, number, 0, *comm);
    } else if (0 == strcmp(step, "all")) {
        for (int i = 0; i < LENGTH(plain_collectives); ++i) {
            plain_check(plain_collectives[i], number, 0, *comm);
        }
    } else if (0 == strcmp(step, "warm")) {
        for (int i = 0; i < 100; ++i) {
            MPI_Barrier(*comm);
        }
    } else if (0 == strcmp(step, "dup")) {
        *comm = plain_duplicate(0);
    } else if (0 == strcmp(step, "graph-of-grid")) {
        int next[] = {(rank_in(*comm) + 1) % size_of(*comm)};
        int previous[] = {(rank_in(*comm) + size_of(*comm) - 1) % size_of(*comm)};
        MPI_Cart_create(*comm, 1, (int[]){size_of(*comm)}, (int[]){true}, false, comm);
        MPI_Dist_graph_create_adjacent(*comm, 1, previous, (int[]){1}, 1, next, (int[]){1},
                                       MPI_INFO_NULL, false, comm);
    } else if (0 == strcmp(step, "hold")) {
        for (int i = 0; i < number; ++i) {
            plain_duplicate(20);
        }
    } else if (0 == strcmp(step, "messages")) {
        exchange_messages(number, *comm);
    } else if (0 == strcmp(step, "file-size")) {
        EXPECT(0 == setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t) number, (rlim_t) number}));
    } else if (0 == strcmp(step, "drop-privileges")) {
        drop_privileges();
    } else {
        EXPECT(0 == strcmp(step, "dup-overtaking") || 0 == strcmp(step, "set-overtaking"));
        allow_overtaking('d' == step[0], comm);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    watchdog_install();
    MPI_Comm comm = MPI_COMM_WORLD;
    for (int i = 1; i < argc; ++i) {
        char *number = strchr(argv[i], '=');
        if (NULL != number) {
            *number++ = '\0';
        }
        watchdog_watch(argv[i]);
        take(argv[i], NULL != number ? number_from(number) : 0, &comm);
    }
    watchdog_rest();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
