/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Each of these hangs, or crawls, if a rank waits where stock does not. */

#include "mpi/case/forms.h"
#include "mpi/habits/scenes.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* A signal outside MPI. */

static void leave_file(const char *name)
{
    EXPECT(0 == close(creat(name, 0600)));
}

static void await_file(const char *name)
{
    while (0 != access(name, F_OK)) {
        usleep(1000);
    }
}

/* On two ranks, rank 1 receives this at once, and rank 0 sends it only when it is called again. */
static void message_from_root(bool is_early)
{
    if (is_early && 1 == me) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (!is_early && 0 == me) {
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
}

static void broadcast_numbers(int calls)
{
    for (int call = 0; call < calls; ++call) {
        int value = 0 == me ? call : -1;
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
        EXPECT(call == value);
    }
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_mutex;
static atomic_bool wants_mutex;

static void add_under_mutex(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void) count, (void) type;
    wants_mutex = true;
    pthread_mutex_lock(&mutex);
    *(int *) inout += *(const int *) in;
    pthread_mutex_unlock(&mutex);
}

static void *barrier_under_mutex(void *comm)
{
    pthread_mutex_lock(&mutex);
    has_mutex = true;
    while (0 == me && !wants_mutex) {
        usleep(1000);
    }
    MPI_Barrier(*(MPI_Comm *) comm);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

void op_takes_a_mutex(void)
{
    MPI_Comm other = MPI_COMM_NULL;
    MPI_Op op = MPI_OP_NULL;
    pthread_t thread;
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    MPI_Op_create(add_under_mutex, true, &op);
    pthread_create(&thread, NULL, barrier_under_mutex, &other);
    while (!has_mutex) {
        usleep(1000);
    }
    int sum = 0;
    MPI_Reduce(&(int){me + 1}, &sum, 1, MPI_INT, op, 0, MPI_COMM_WORLD);
    EXPECT(0 != me || triangle(ranks) == sum);
    pthread_join(thread, NULL);
    MPI_Op_free(&op);
    MPI_Comm_free(&other);
}

/* More than the mailbox and the spill area hold together. */
void bcasts_before_a_send(void)
{
    message_from_root(true);
    broadcast_numbers(300000);
    message_from_root(false);
}

void bcasts_to_an_absent_rank(void)
{
    if (1 == me) {
        await_file("sent");
    }
    broadcast_numbers(400);
    if (0 == me) {
        leave_file("sent");
    }
}

/* The root stays outside MPI until its peer has all the data. */
static void leave_requests(int calls, int count, const char *file)
{
    int *data = counting(calls * count, 0 == me ? 0 : -1);
    MPI_Request *requests = allocate((size_t) calls, sizeof(MPI_Request));
    for (int call = 0; call < calls; ++call) {
        MPI_Ibcast(data + (size_t) call * (size_t) count, count, MPI_INT, 0, MPI_COMM_WORLD,
                   &requests[call]);
    }
    if (0 == me) {
        await_file(file);
    }
    MPI_Waitall(calls, requests, MPI_STATUSES_IGNORE);
    EXPECT(counts_from(data, calls * count, 0));
    leave_file(file);
    free(requests);
    free(data);
    MPI_Barrier(MPI_COMM_WORLD);
}

void root_leaves_its_requests(void)
{
    leave_requests(5, 100000, "few");
    leave_requests(100, 100000, "long");
    leave_requests(400, 1, "short");
}

/* Rank 1 takes in all the bcasts while it looks for another communicator's barrier. */
void bcasts_beside_a_test(void)
{
    MPI_Comm other = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    if (0 == me) {
        broadcast_numbers(2000000);
    }
    MPI_Ibarrier(other, &request);
    for (int is_over = 0; !is_over;) {
        MPI_Test(&request, &is_over, MPI_STATUS_IGNORE);
    }
    if (1 == me) {
        broadcast_numbers(2000000);
    }
    MPI_Comm_free(&other);
}

/* The root's first request stays pending while it finishes later ones. */
void requests_past_a_barrier(void)
{
    MPI_Request barrier = MPI_REQUEST_NULL;
    message_from_root(true);
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int call = 0; call < 1000; ++call) {
        int value = 0 == me ? call : -1;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT(call == value);
    }
    message_from_root(false);
    MPI_Wait(&barrier, MPI_STATUS_IGNORE);
}

void send_after_each_init(void)
{
    for (int turn = 0; turn < 20000; ++turn) {
        int sum = 0;
        MPI_Request request = MPI_REQUEST_NULL;
        message_from_root(true);
        INIT(Allreduce)(&turn, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
        message_from_root(false);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT(ranks * turn == sum);
        MPI_Request_free(&request);
    }
}

static long progress_calls;

static int count_progress(void)
{
    ++progress_calls;
    return 0;
}

/* How often rank 1 runs Open MPI's progress loop for each second on its core, while it waits. */
static double progress_rate(bool is_in_barrier)
{
    usleep(0 == me ? 100000 : 0);
    progress_calls = 0;
    clock_t start = clock();
    if (is_in_barrier) {
        MPI_Barrier(MPI_COMM_WORLD);
    } else {
        message_from_root(true);
        message_from_root(false);
    }
    return (double) progress_calls / (double) (clock() - start + 1);
}

/* That loop answers an MPI_Ssend, or a fetch-and-op, at a rank that waits. */
void barrier_runs_the_pml(void)
{
    int (*enter)(int (*callback)(void));
    *(void **) &enter = dlsym(RTLD_DEFAULT, "opal_progress_register");
    EXPECT(NULL != enter && 0 == enter(count_progress));
    double in_receive = progress_rate(false);
    double in_barrier = progress_rate(true);
    EXPECT(0 == me || in_barrier > in_receive / 10);
}

/* A child gets the MCA parameter that CHILD_SETTING has. The first call must not wait for it. */
void bcast_on_a_merger(void)
{
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm all = MPI_COMM_NULL;
    MPI_Comm_get_parent(&inter);
    int is_child = MPI_COMM_NULL != inter;
    if (!is_child) {
        char *words[] = {getenv("CHILD_SETTING"), (char *) program, "bcast_on_a_merger", NULL};
        EXPECT(MPI_SUCCESS
               == MPI_Comm_spawn("env", words, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter,
                                 MPI_ERRCODES_IGNORE));
    }
    MPI_Intercomm_merge(inter, is_child, &all);
    int value = is_child ? 0 : 7;
    if (is_child) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, all, MPI_STATUS_IGNORE);
    }
    MPI_Bcast(&value, 1, MPI_INT, 0, all);
    if (!is_child) {
        MPI_Send(NULL, 0, MPI_INT, 1, 0, all);
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, all);
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, all, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("sum %d\n", value);
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&inter);
}
