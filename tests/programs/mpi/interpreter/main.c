/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs a program that draw.py has written. Every rank goes through all its lines, and does its part
 * of each. A line that names what does not exist does nothing, so any subset is a program too.
 *
 * usage: interpreter FILE SECONDS_FOR_A_LINE [--threads]
 *
 *   dup|idup|split|group|line|graph NEW PARENT SEED   makes a communicator; number 0 is the world
 *   free COMM
 *   COLLECTIVE SLOT COMM FORM ROOT COUNT SEED HABITS  see call.h; a request stays in its slot
 *   start SLOT SLOT           two persistent requests, which odd ranks start in the other order
 *   wait|test SLOT RANKS      on the ranks of the world in that mask
 *   release SLOT
 *   send|ssend|probe FROM TO COUNT                    a message between two ranks of the world
 *   flood COMM COLLECTIVE FORM CALLS COUNT            ranks 0 and 1 of it make that many calls, but
 *                             the one with the data sends a message after them, and the other
 *                             receives that before them
 *   late RANK MICROSECONDS
 */

#include "mpi/case/watchdog.h"
#include "mpi/expect.h"
#include "mpi/interpreter/call.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

#define MOST_OBJECTS 4096
#define MOST_NUMBERS 8

static MPI_Comm comms[MOST_OBJECTS];
static call_t *slots[MOST_OBJECTS];
static int me;

static void make_line(MPI_Comm parent, uint32_t seed, MPI_Comm *comm)
{
    int size = size_of(parent);
    /* Between two ranks, a ring has edges whose order differs among Open MPI's releases. */
    int is_periodic = size > 2 && 0 == seed % 2;
    MPI_Cart_create(parent, 1, &size, &is_periodic, false, comm);
}

/* A quarter of the ranks have no edges. */
static void make_graph(MPI_Comm parent, uint32_t seed, MPI_Comm *comm)
{
    int rank = rank_in(parent);
    int targets[MOST_RANKS] = {0};
    int degree = 0;
    for (int other = 0; 0 != case_hash(seed, (uint32_t) rank) % 4 && other < size_of(parent);
         ++other) {
        if (0 != case_hash(seed, (uint32_t) other) % 4
            && 0 == case_hash(seed + (uint32_t) rank + 1, (uint32_t) other) % 2) {
            targets[degree++] = other;
        }
    }
    int weights[MOST_RANKS] = {0};
    MPI_Dist_graph_create(parent, 1, &rank, &degree, targets, weights, MPI_INFO_NULL, false, comm);
}

static void make_from_group(MPI_Comm parent, uint32_t seed, MPI_Comm *comm)
{
    int ranks[MOST_RANKS];
    int count = 0;
    bool is_member = false;
    for (int rank = size_of(parent) - 1; rank >= 0; --rank) {
        if (0 != case_hash(seed, (uint32_t) rank) % 3) {
            ranks[count++] = rank;
            is_member |= rank == rank_in(parent);
        }
    }
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group some = MPI_GROUP_NULL;
    MPI_Comm_group(parent, &all);
    MPI_Group_incl(all, count, ranks, &some);
    if (is_member) {
        MPI_Comm_create_group(parent, some, 1, comm);
    }
    MPI_Group_free(&some);
    MPI_Group_free(&all);
}

/* False if the verb makes none. */
static bool make_communicator(const char *verb, const int *numbers)
{
    static const char verbs[] = " dup idup split group line graph ";
    const char *found = strstr(verbs, verb);
    if (NULL == found || ' ' != found[-1] || ' ' != found[strlen(verb)]) {
        return false;
    }
    MPI_Comm *comm = &comms[numbers[0]];
    MPI_Comm parent = comms[numbers[1]];
    uint32_t seed = (uint32_t) numbers[2];
    if (MPI_COMM_NULL == parent) {
        return true;
    }
    if (0 == strcmp(verb, "dup")) {
        MPI_Comm_dup(parent, comm);
    } else if (0 == strcmp(verb, "idup")) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup(parent, comm, &request);
        MPI_Barrier(parent);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (0 == strcmp(verb, "split")) {
        uint32_t own = case_hash(seed, (uint32_t) me);
        MPI_Comm_split(parent, (int) (own % (1 + seed % 3)), (int) (own / 4 % 100), comm);
    } else {
        (0 == strcmp(verb, "group")  ? make_from_group
         : 0 == strcmp(verb, "line") ? make_line
                                     : make_graph)(parent, seed, comm);
    }
    return true;
}

static void release(int slot)
{
    call_t *call = slots[slot];
    if (NULL != call) {
        if (call->is_active) {
            call_wait(call, false);
        }
        call_free(call);
        free(call);
        slots[slot] = NULL;
    }
}

static void make_call(bine_collective_t collective, const int *numbers)
{
    MPI_Comm comm = comms[numbers[1]];
    int topology = MPI_UNDEFINED;
    if (MPI_COMM_NULL == comm
        || (MPI_SUCCESS == MPI_Topo_test(comm, &topology) && MPI_UNDEFINED == topology
            && bine_collective_has_neighbors(collective))) {
        return;
    }
    call_t *call = slots[numbers[0]] = allocate(1, sizeof(call_t));
    *call = (call_t){.collective = collective,
                     .form = (form_t) numbers[2],
                     .root = numbers[3],
                     .count = numbers[4],
                     .seed = (uint32_t) numbers[5],
                     .habits = (unsigned) numbers[6]};
    call_make(call, comm);
    if (FORM_BLOCKING == call->form) {
        release(numbers[0]);
    }
}

/* A rank that is still in a request's last start may need the others' next one, so all wait first.
 */
static void start_two(const int *numbers)
{
    for (int turn = 0; turn < 4; ++turn) {
        call_t *call = slots[numbers[(turn + me) % 2]];
        if (NULL == call || FORM_PERSISTENT != call->form) {
            continue;
        }
        if (turn < 2 && call->is_active) {
            call_wait(call, false);
        } else if (turn >= 2 && !call->is_active) {
            call_start(call);
        }
    }
}

static void pass_message(const char *verb, MPI_Comm comm, int from, int to, int count)
{
    int *ints = allocate((size_t) count, sizeof(int));
    if (rank_in(comm) == from) {
        ints[count - 1] = count;
        (0 == strcmp(verb, "ssend") ? MPI_Ssend : MPI_Send)(ints, count, MPI_INT, to, 0, comm);
    } else if (rank_in(comm) == to) {
        for (int is_there = 0; 0 == strcmp(verb, "probe") && !is_there; sched_yield()) {
            MPI_Iprobe(from, MPI_ANY_TAG, comm, &is_there, MPI_STATUS_IGNORE);
        }
        MPI_Recv(ints, count, MPI_INT, from, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
        EXPECT(count == ints[count - 1]);
    }
    free(ints);
}

/* On two ranks, where no algorithm of stock's has a rank in between. Rank 0 has the data. */
static void flood(const int *numbers)
{
    MPI_Comm pair = MPI_COMM_NULL;
    MPI_Comm parent = comms[numbers[0]];
    if (MPI_COMM_NULL == parent || size_of(parent) < 2) {
        return;
    }
    MPI_Comm_split(parent, rank_in(parent) < 2 ? 0 : MPI_UNDEFINED, 0, &pair);
    if (MPI_COMM_NULL == pair) {
        return;
    }
    bine_collective_t collective = (bine_collective_t) numbers[1];
    if (1 == rank_in(pair)) {
        pass_message("send", pair, 0, 1, 1);
    }
    for (int i = 0; i < numbers[3]; ++i) {
        call_t call = {
            .collective = collective,
            .form = (form_t) numbers[2],
            .root = bine_collective_in(collective, BINE_BIT(BINE_GATHERV) | BINE_BIT(BINE_REDUCE)),
            .count = numbers[4],
            .seed = (uint32_t) i};
        call_make(&call, pair);
        if (FORM_PERSISTENT == call.form) {
            call_start(&call);
        }
        if (call.is_active) {
            call_wait(&call, false);
        }
        call_free(&call);
    }
    if (0 == rank_in(pair)) {
        pass_message("send", pair, 0, 1, 1);
    }
    MPI_Comm_free(&pair);
}

static void free_communicator(int number)
{
    if (0 != number && MPI_COMM_NULL != comms[number]) {
        MPI_Comm_free(&comms[number]);
    }
}

static void run_line(const char *verb, const int *numbers)
{
    bine_collective_t collective;
    if (bine_collective_parse(verb, &collective)) {
        make_call(collective, numbers);
    } else if (0 == strcmp(verb, "wait") || 0 == strcmp(verb, "test")) {
        call_t *call = slots[numbers[0]];
        if (NULL != call && call->is_active && 0 != (numbers[1] >> me & 1)) {
            call_wait(call, 0 == strcmp(verb, "test"));
        }
    } else if (0 == strcmp(verb, "start")) {
        start_two(numbers);
    } else if (0 == strcmp(verb, "release")) {
        release(numbers[0]);
    } else if (0 == strcmp(verb, "free")) {
        free_communicator(numbers[0]);
    } else if (0 == strcmp(verb, "flood")) {
        flood(numbers);
    } else if (0 == strcmp(verb, "late")) {
        usleep(numbers[0] == me ? (unsigned) numbers[1] : 0);
    } else if (!make_communicator(verb, numbers)) {
        EXPECT(NULL != strstr("ssend probe", verb));
        pass_message(verb, MPI_COMM_WORLD, numbers[0], numbers[1], numbers[2]);
    }
}

int main(int argc, char **argv)
{
    int level = argc > 3 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(NULL, NULL, level, &level);
    FILE *file = argc > 2 ? fopen(argv[1], "r") : NULL;
    EXPECT(NULL != file && size_of(MPI_COMM_WORLD) <= MOST_RANKS);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    watchdog_install();
    calls_open();
    me = rank_in(MPI_COMM_WORLD);
    for (int i = 0; i < MOST_OBJECTS; ++i) {
        comms[i] = 0 == i ? MPI_COMM_WORLD : MPI_COMM_NULL;
    }

    unsigned patience = (unsigned) number_from(argv[2]);
    char line[256];
    for (int number = 1; NULL != fgets(line, sizeof(line), file); ++number) {
        watchdog_watch_briefly("line %d, on rank %d: %s", number, me, line);
        alarm(patience);
        char *rest = NULL;
        const char *verb = strtok_r(line, " \n", &rest);
        int numbers[MOST_NUMBERS] = {0};
        for (int i = 0; i < MOST_NUMBERS; ++i) {
            numbers[i] = (int) strtol(rest, &rest, 10);
        }
        run_line(verb, numbers);
    }
    fclose(file);

    watchdog_watch_briefly("the end, on rank %d", me);
    alarm(patience);
    for (int i = 0; i < MOST_OBJECTS; ++i) {
        release(i);
    }
    for (int i = 0; i < MOST_OBJECTS; ++i) {
        free_communicator(i);
    }
    calls_close();
    return MPI_Finalize();
}
