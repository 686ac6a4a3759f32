/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Times a collective under SimGrid's SMPI: one of bine's algorithms, or SMPI's own. Prints a line
 * of bytes and simulated seconds for each size. simulate.py starts it.
 *
 * All ranks are in one process, and share its static variables. They share their buffers too,
 * because only messages take time and nobody looks at the data.
 */

/* Without SimGrid this file is not built, but it is still linted. */
#if __has_include(<smpi/smpi.h>)

#    include "job.h"
#    include "core/program/compiler.h"
#    include "core/select/constraints.h"
#    include "core/select/defaults.h"

#    include <simgrid/barrier.h>
#    include <simgrid/engine.h>
#    include <smpi/smpi.h>

#    include <stdio.h>
#    include <stdlib.h>

/*
 * Longer vectors run in SMPI's replay mode, which leaves data alone and so needs no memory.
 * Shorter ones do not, because SimGrid 3.32 can crash if a selector looks for nodes in that mode.
 */
#    define LONGEST_REAL_BYTES 65536

static job_t job;
static sg_bar_t gate; /* a barrier that takes no simulated time */
static char *input;
static char *output;

/* As in engine/run/executor.c, every action starts as soon as it waits for nothing. */
typedef struct run_t {
    const bine_program_t *program;
    int *waits;
    int *ready;
    int ready_count;
    MPI_Request *requests;
    int *flying; /* the action of each request */
    int flight_count;
} run_t;

static _Noreturn void stop(const char *problem)
{
    fprintf(stderr, "runner: %s\n", problem);
    _Exit(1);
}

static void *allocate(size_t count, size_t item_bytes)
{
    void *memory = calloc(count + 1, item_bytes);
    if (NULL == memory) {
        stop("out of memory");
    }
    return memory;
}

static void release(run_t *run, int index)
{
    if (0 == --run->waits[index]) {
        run->ready[run->ready_count++] = index;
    }
}

static void finish(run_t *run, int index)
{
    const bine_program_t *program = run->program;
    for (int link = program->actions[index].first_follower; BINE_NO_INDEX != link;
         link = program->followers[link].next) {
        release(run, program->followers[link].action);
    }
}

static void start(run_t *run, int index)
{
    const bine_action_t *action = &run->program->actions[index];
    if (!bine_action_is_message(action)) {
        finish(run, index);
        return;
    }
    int bytes = (int) (action->length * job.call.unit_bytes);
    MPI_Request *request = &run->requests[run->flight_count];
    run->flying[run->flight_count++] = index;
    if (BINE_DO_SEND == action->verb) {
        /* Never quicker than MPI_Isend, which SimGrid is slow to simulate by the thousand. */
        MPI_Issend(input, bytes, MPI_BYTE, action->peer, 0, MPI_COMM_WORLD, request);
    } else {
        MPI_Irecv(output, bytes, MPI_BYTE, action->peer, 0, MPI_COMM_WORLD, request);
    }
    if (BINE_NO_INDEX != action->next_message) {
        release(run, action->next_message);
    }
}

static void land_any(run_t *run)
{
    int flight;
    MPI_Waitany(run->flight_count, run->requests, &flight, MPI_STATUS_IGNORE);
    finish(run, run->flying[flight]);
    run->flight_count--;
    run->flying[flight] = run->flying[run->flight_count];
    run->requests[flight] = run->requests[run->flight_count];
}

static void run_program(const bine_program_t *program)
{
    size_t count = program->action_count;
    int *numbers = allocate(3 * count, sizeof(int));
    run_t run = {.program = program,
                 .waits = numbers,
                 .ready = numbers + count,
                 .flying = numbers + 2 * count,
                 .requests = allocate(count, sizeof(MPI_Request))};
    for (int i = 0; i < (int) count; ++i) {
        run.waits[i] = program->actions[i].waits + 1;
        release(&run, i);
    }
    for (int next = 0; next < run.ready_count || 0 != run.flight_count;) {
        if (next < run.ready_count) {
            start(&run, run.ready[next++]);
        } else {
            land_any(&run);
        }
    }
    free(run.requests);
    free(numbers);
}

static void call_bine(const bine_call_t *asked)
{
    bine_decision_t decision =
        job.is_auto ? bine_default(asked) : (bine_decision_t){.algorithm = job.algorithm};
    bine_call_t decided = *asked;
    const bine_call_t *call = &decided;
    bine_decision_apply(&decision, &decided);
    bine_plan_t plan = {0};
    bine_compiler_t compiler = {0};
    bine_program_t program = {0};
    bine_layout_t layout = {.in_place = BINE_BCAST == call->collective && call->rank == call->root};
    const bine_constraint_t *broken = bine_constraint_broken(decision.algorithm, call);
    if (NULL != broken) {
        stop(broken->reason);
    }

    bool has_memory = bine_plan_build(&plan, call, decision.algorithm->build)
                      && bine_compiler_begin(&compiler, &plan, &layout);
    do {
        if (!has_memory || !bine_compiler_next(&compiler, &program)) {
            stop("out of memory");
        }
        run_program(&program);
    } while (!bine_compiler_finished(&compiler));
    bine_program_free(&program);
    bine_compiler_free(&compiler);
    bine_plan_free(&plan);
}

static void call_smpi(const bine_call_t *call)
{
    int count = (int) call->count;
    switch (call->collective) {
    case BINE_ALLGATHER:
        MPI_Allgather(input, count, MPI_BYTE, output, count, MPI_BYTE, MPI_COMM_WORLD);
        break;
    case BINE_ALLREDUCE:
        MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        break;
    case BINE_BCAST:
        MPI_Bcast(output, count, MPI_BYTE, call->root, MPI_COMM_WORLD);
        break;
    default:
        stop("only allgather, allreduce and bcast are simulated");
    }
}

static void set_up(int ranks, int argc, char **argv)
{
    const char *problem = job_parse(&job, ranks, argc, argv);
    if (NULL != problem) {
        stop(problem);
    }
    gate = sg_barrier_init(ranks);
    size_t longest = 0;
    for (int i = 0; i < job.size_count; ++i) {
        bine_call_t call = job_call(&job, 0, i);
        longest = bine_call_bytes(&call) > longest ? bine_call_bytes(&call) : longest;
    }
    /* Some of SMPI's algorithms pad the vector to a multiple of the ranks. */
    input = allocate(longest + ranks * sizeof(double), 1);
    output = allocate(longest + ranks * sizeof(double), 1);
}

static double time_call(const bine_call_t *call)
{
    /* A selector may look for the nodes in its first call, which is not to count against it. */
    bool is_selector = NULL == job.algorithm && !job.is_auto;
    if (is_selector) {
        call_smpi(call);
    }
    sg_barrier_wait(gate);
    double start_time = simgrid_get_clock();
    (is_selector ? call_smpi : call_bine)(call);
    sg_barrier_wait(gate);
    return simgrid_get_clock() - start_time;
}

/* smpirun looks it up by name. */
__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (0 == rank) {
        set_up(ranks, argc, argv);
    }
    MPI_Barrier(MPI_COMM_WORLD);

    bool replays = false;
    for (int i = 0; i < job.size_count; ++i) {
        bine_call_t call = job_call(&job, rank, i);
        if (!replays && bine_call_bytes(&call) > LONGEST_REAL_BYTES) {
            smpi_replay_init("smpirun", rank, 0);
            replays = true;
        }
        double seconds = time_call(&call);
        if (0 == rank) {
            printf("%zu %.9f\n", bine_call_bytes(&call), seconds);
            fflush(stdout);
        }
    }
    MPI_Finalize();
    return 0;
}

#endif
