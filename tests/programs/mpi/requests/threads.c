/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The program's threads, and the progress thread. */

#include "mpi/requests/scenes.h"

#include <dirent.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define THREADS 3
#define TURNS 40
#define WINDOW 4

static MPI_Comm comms[THREADS];

static void *work(void *argument)
{
    MPI_Comm comm = *(MPI_Comm *) argument;
    /* Alike on all ranks, and another in each thread. */
    int first_key = 1000 * (int) (1 + ((MPI_Comm *) argument - comms));
    call_t persistent = call_init(ALLREDUCE, MEDIUM, first_key, comm);
    for (int turn = 0; turn < TURNS; ++turn) {
        call_refill(&persistent);
        MPI_Start(&persistent.request);
        call_t calls[WINDOW];
        for (int i = 0; i < WINDOW; ++i) {
            int number = turn * WINDOW + i;
            /* New counts keep the cache compiling and evicting. */
            int count = 0 == number % 29 ? LONG : 0 == number % 2 ? SHORT : 1 + 7 * number;
            calls[i] = call_start(number % KINDS, count, first_key + number, comm);
        }
        int sum = rank_in(comm) + 1;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
        EXPECT(triangle(size_of(comm)) == sum);
        for (int i = WINDOW - 1; i >= 0; --i) {
            call_finish(&calls[i]);
        }
        call_wait(&persistent);
    }
    call_free(&persistent);
    return NULL;
}

void threads(void)
{
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; ++i) {
        comms[i] = duplicate_world();
    }
    for (int i = 0; i < THREADS; ++i) {
        EXPECT(0 == pthread_create(&ids[i], NULL, work, &comms[i]));
    }
    for (int i = 0; i < THREADS; ++i) {
        pthread_join(ids[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
}

/* It reads while another thread writes, on purpose. */
__attribute__((no_sanitize("thread"))) static int peek(const volatile int *address)
{
    return *address;
}

/* The watchdog bounds the wait. */
static void watch_output(const call_t *call)
{
    for (int i = 0; i < call->count; ++i) {
        while (call_expected(call, i) != peek(&call->output[i])) {
            usleep(100);
        }
    }
}

/* Rank 0 starts first, so its start cannot have done the work. */
void overlaps(void)
{
    int rank = rank_in(MPI_COMM_WORLD);
    for (int turn = 0; turn < 4; ++turn) {
        MPI_Comm comm = duplicate_world();
        call_t call = {0};
        if (turn & 1) {
            call = call_init(ALLREDUCE, 4 * LONG, turn, comm);
        }
        if (0 != rank) {
            hear(0);
        }
        if (turn & 1) {
            MPI_Start(&call.request);
        } else {
            call = call_start(ALLREDUCE, 4 * LONG, turn, comm);
        }
        for (int other = 1; 0 == rank && other < size_of(comm); ++other) {
            tell(other);
        }
        watch_output(&call);
        call_finish(&call);
        MPI_Comm_free(&comm);
    }
}

/* Of the threads of this process but the calling one. */
typedef struct activity_t {
    int threads;
    int awake;
    long ticks;
    long switches;
} activity_t;

static void read_task_file(const char *task, const char *name, char *text, size_t bytes)
{
    char path[512];
    snprintf(path, sizeof(path), "/proc/self/task/%s/%s", task, name);
    FILE *file = fopen(path, "r");
    EXPECT(NULL != file);
    text[fread(text, 1, bytes - 1, file)] = '\0';
    fclose(file);
}

static void add_task(activity_t *activity, const char *task)
{
    char text[4096];
    read_task_file(task, "stat", text, sizeof(text));
    /* The state is field 3, and the user's and the system's ticks are 14 and 15. */
    char *field = strrchr(text, ')') + 2;
    activity->threads++;
    activity->awake += 'S' != *field;
    for (int number = 3; number < 14; ++number) {
        field = strchr(field, ' ') + 1;
    }
    activity->ticks += strtol(field, &field, 10);
    activity->ticks += strtol(field, NULL, 10);
    read_task_file(task, "status", text, sizeof(text));
    for (field = text; NULL != (field = strstr(field, "ctxt_switches:"));) {
        activity->switches += strtol(strchr(field, ':') + 1, &field, 10);
    }
}

static activity_t look_at_other_threads(void)
{
    activity_t activity = {0};
    DIR *tasks = opendir("/proc/self/task");
    EXPECT(NULL != tasks);
    for (const struct dirent *task; NULL != (task = readdir(tasks));) {
        if ('.' != task->d_name[0] && gettid() != number_from(task->d_name)) {
            add_task(&activity, task->d_name);
        }
    }
    closedir(tasks);
    return activity;
}

/* Returns once no other thread has run for a while. The watchdog bounds the wait. */
static int await_sleep(void)
{
    for (;;) {
        activity_t before = look_at_other_threads();
        usleep(50000);
        activity_t after = look_at_other_threads();
        if (0 == before.awake + after.awake && before.ticks == after.ticks
            && before.switches == after.switches) {
            return after.threads;
        }
    }
}

/* An inactive persistent request is no work. */
void thread_sleeps(void)
{
    await_sleep();
    overlaps();
    call_t inactive = call_init(ALLREDUCE, SHORT, 0, MPI_COMM_WORLD);
    printf("threads %d\n", await_sleep());
    call_free(&inactive);
}

/* The pending call keeps the thread in the progress loop, which starts the duplicate's calls. */
void idup_beside_thread(void)
{
    int rank = rank_in(MPI_COMM_WORLD);
    for (int turn = 0; turn < TURNS; ++turn) {
        MPI_Comm parent = duplicate_world();
        call_t pending = call_start(ALLREDUCE, LONG, turn, MPI_COMM_WORLD);
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup(parent, &comm, &request);
        usleep(rank == turn % size_of(parent) ? 1000 : 0);
        call_t call = call_start(ALLREDUCE, SHORT, turn, parent);
        call_finish(&call);
        call_finish(&pending);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Comm_free(&comm);
        MPI_Comm_free(&parent);
    }
}
