/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/executor.h"

#include "plan/arithmetic.h"
#include "runtime/datatype.h"
#include "runtime/shm/collectives.h"

#include <limits.h>
#include <string.h>

/* After local work of this size, messages get a chance to move on. */
#define PROGRESS_BYTES (32 * BINE_KIB)

/* Actions that wait for nothing any more. Each passes through once, so it never wraps. */
typedef struct queue_t {
    int *head;
    int *tail;
} queue_t;

typedef struct flight_t {
    ompi_request_t *request;
    int action;
} flight_t;

typedef struct run_t {
    bine_executor_t *executor;
    const bine_arguments_t *arguments;
    const bine_action_t *actions;
    const bine_link_t *followers;
    char *buffers[BINE_BUFFER_COUNT];
    size_t unit_bytes;
    const int *ranks;
    const bine_binding_t *binding;
    bool is_in_node_action;
    int error_meanwhile;
    int tag;
    int *waits;
    queue_t messages;
    queue_t local_work;
    flight_t *flights;
    int flight_count;
} run_t;

static const int tags[BINE_COLLECTIVE_COUNT] = {
    [BINE_ALLGATHER] = MCA_COLL_BASE_TAG_ALLGATHER,
    [BINE_ALLGATHERV] = MCA_COLL_BASE_TAG_ALLGATHERV,
    [BINE_ALLREDUCE] = MCA_COLL_BASE_TAG_ALLREDUCE,
    [BINE_ALLTOALL] = MCA_COLL_BASE_TAG_ALLTOALL,
    [BINE_ALLTOALLV] = MCA_COLL_BASE_TAG_ALLTOALLV,
    [BINE_BARRIER] = MCA_COLL_BASE_TAG_BARRIER,
    [BINE_BCAST] = MCA_COLL_BASE_TAG_BCAST,
    [BINE_GATHER] = MCA_COLL_BASE_TAG_GATHER,
    [BINE_REDUCE] = MCA_COLL_BASE_TAG_REDUCE,
    [BINE_REDUCE_SCATTER] = MCA_COLL_BASE_TAG_REDUCE_SCATTER,
    [BINE_REDUCE_SCATTER_BLOCK] = MCA_COLL_BASE_TAG_REDUCE_SCATTER_BLOCK,
    [BINE_SCATTER] = MCA_COLL_BASE_TAG_SCATTER,
};

static inline bool is_empty(const queue_t *queue)
{
    return queue->head == queue->tail;
}

static inline char *resolve(const run_t *run, bine_address_t address)
{
    return run->buffers[bine_address_buffer(address)]
           + bine_address_offset(address) * run->unit_bytes;
}

static inline int peer_of(const run_t *run, const bine_action_t *action)
{
    return OPAL_LIKELY(NULL == run->ranks) ? action->peer : run->ranks[action->peer];
}

static inline void enqueue(run_t *run, int index)
{
    queue_t *queue =
        bine_action_is_message(&run->actions[index]) ? &run->messages : &run->local_work;
    *queue->tail++ = index;
}

static inline void release(run_t *run, int index)
{
    if (0 == --run->waits[index]) {
        enqueue(run, index);
    }
}

static inline void finish(run_t *run, int index)
{
    for (int link = run->actions[index].first_follower; BINE_NO_INDEX != link;
         link = run->followers[link].next) {
        release(run, run->followers[link].action);
    }
}

static inline void note_start(run_t *run, int index)
{
    if (BINE_NO_INDEX != run->actions[index].next_message) {
        release(run, run->actions[index].next_message);
    }
}

static inline int land(run_t *run, flight_t *flight)
{
    finish(run, flight->action);
    return bine_request_retire(&flight->request);
}

static inline int transfer_now(const run_t *run, const bine_action_t *action)
{
    size_t bytes = action->length * run->unit_bytes;
    if (BINE_DO_SEND == action->verb) {
        return MCA_PML_CALL(send(resolve(run, action->from), bytes, MPI_BYTE, peer_of(run, action),
                                 run->tag, MCA_PML_BASE_SEND_STANDARD, run->arguments->comm));
    }
    return MCA_PML_CALL(recv(resolve(run, action->to), bytes, MPI_BYTE, peer_of(run, action),
                             run->tag, run->arguments->comm, MPI_STATUS_IGNORE));
}

static inline int post(const run_t *run, const bine_action_t *action, ompi_request_t **request)
{
    size_t bytes = action->length * run->unit_bytes;
    if (BINE_DO_SEND == action->verb) {
        return MCA_PML_CALL(isend(resolve(run, action->from), bytes, MPI_BYTE, peer_of(run, action),
                                  run->tag, MCA_PML_BASE_SEND_STANDARD, run->arguments->comm,
                                  request));
    }
    return MCA_PML_CALL(irecv(resolve(run, action->to), bytes, MPI_BYTE, peer_of(run, action),
                              run->tag, run->arguments->comm, request));
}

static int work_with_node(const run_t *run, const bine_action_t *action)
{
    /* Blocks that only move are counted in bytes. */
    bool in_bytes = bine_collective_has_blocks(action->collective)
                    && !bine_collective_reduces(action->collective);
    bine_task_t task = {.shm = run->binding->shm,
                        .input = resolve(run, action->from),
                        .output = resolve(run, action->to),
                        .root = action->peer,
                        .count = in_bytes ? action->length * run->unit_bytes : action->length,
                        .unit_bytes = in_bytes ? 1 : run->unit_bytes,
                        .op = run->arguments->op,
                        .type = run->arguments->receive.type,
                        .reduction = &run->executor->reduction};
    return bine_shm_run_task(action->collective, &task);
}

static inline int compute(const run_t *run, const bine_action_t *action)
{
    size_t bytes = action->length * run->unit_bytes;
    if (OPAL_UNLIKELY(bine_action_is_for_node(action))) {
        return work_with_node(run, action);
    }
    if (0 == bytes) {
        return OMPI_SUCCESS;
    }
    if (BINE_DO_COPY == action->verb) {
        memmove(resolve(run, action->to), resolve(run, action->from), bytes);
        return OMPI_SUCCESS;
    }
    return bine_datatype_reduce(run->arguments->op, resolve(run, action->from),
                                resolve(run, action->to), action->length,
                                run->arguments->receive.type, &run->executor->reduction);
}

static int start_message(run_t *run, int index)
{
    const bine_action_t *action = &run->actions[index];
    note_start(run, index);

    /* With nothing else to do meanwhile, the PML's blocking calls are quicker. */
    if (0 == run->flight_count && is_empty(&run->messages) && is_empty(&run->local_work)
        && !run->is_in_node_action) {
        finish(run, index);
        return transfer_now(run, action);
    }

    flight_t *flight = &run->flights[run->flight_count];
    flight->action = index;
    int error = post(run, action, &flight->request);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    if (REQUEST_COMPLETE(flight->request)) {
        return land(run, flight);
    }
    run->flight_count++;
    return OMPI_SUCCESS;
}

/* Lands the flights that are complete, oldest first. */
static int poll_flights(run_t *run)
{
    int error = OMPI_SUCCESS;
    int kept = 0;
    for (int i = 0; i < run->flight_count; ++i) {
        if (OMPI_SUCCESS == error && bine_request_is_over(run->flights[i].request)) {
            error = land(run, &run->flights[i]);
        } else {
            run->flights[kept++] = run->flights[i];
        }
    }
    run->flight_count = kept;
    return error;
}

static int do_local_work(run_t *run, int index)
{
    const bine_action_t *action = &run->actions[index];
    int error = compute(run, action);
    finish(run, index);
    if (OMPI_SUCCESS == error && action->length * run->unit_bytes >= PROGRESS_BYTES
        && 0 != run->flight_count && is_empty(&run->messages)) {
        opal_progress();
        error = poll_flights(run);
    }
    return error;
}

/* A rank that waits for its node may hold the very message that another member is waiting for. */
static void go_on_meanwhile(void *context)
{
    run_t *run = context;
    int error = OMPI_SUCCESS == run->error_meanwhile ? poll_flights(run) : run->error_meanwhile;
    while (OMPI_SUCCESS == error && !(is_empty(&run->messages) && is_empty(&run->local_work))) {
        error = is_empty(&run->messages) ? do_local_work(run, *run->local_work.head++)
                                         : start_message(run, *run->messages.head++);
    }
    run->error_meanwhile = error;
}

static int do_work_with_node(run_t *run, int index)
{
    bine_shm_t *shm = run->binding->shm;
    shm->meanwhile = go_on_meanwhile;
    shm->context = run;
    run->is_in_node_action = true;
    int error = work_with_node(run, &run->actions[index]);
    run->is_in_node_action = false;
    shm->meanwhile = NULL;

    finish(run, index);
    if (OMPI_SUCCESS == error && OMPI_SUCCESS == run->error_meanwhile && 0 != run->flight_count) {
        opal_progress();
        return poll_flights(run);
    }
    return OMPI_SUCCESS == error ? run->error_meanwhile : error;
}

/*
 * Receives are cancelled, or finished if they have matched. Sends can be neither, since the peer
 * may have given up too, so they are left for the PML to free. After a fault the PML ends them too.
 */
static void abandon_flights(run_t *run)
{
    for (int i = 0; i < run->flight_count; ++i) {
        ompi_request_cancel(run->flights[i].request);
    }
    for (int i = 0; i < run->flight_count; ++i) {
        flight_t *flight = &run->flights[i];
        if (BINE_DO_RECEIVE == run->actions[flight->action].verb
            || OMPI_SUCCESS != bine_fault_of(run->arguments->comm)) {
            ompi_request_wait_completion(flight->request);
        }
        run->executor->is_lent |= !REQUEST_COMPLETE(flight->request);
        ompi_request_free(&flight->request);
    }
}

/* Runs each action as soon as it is ready. The first `done` are finished already. */
static int run_by_data_flow(run_t *run, int count, int done)
{
    int *numbers = (int *) (run->flights + count);
    run->waits = numbers;
    run->is_in_node_action = false;
    run->error_meanwhile = OMPI_SUCCESS;
    numbers += count;
    run->messages = (queue_t){numbers, numbers};
    run->local_work = (queue_t){numbers + count, numbers + count};

    int started = done + run->flight_count;
    for (int i = 0; i < count; ++i) {
        run->waits[i] = i < started ? INT_MAX : run->actions[i].waits;
        if (0 == run->waits[i]) {
            enqueue(run, i);
        }
    }
    for (int i = 0; i < started; ++i) {
        note_start(run, i);
        if (i < done) {
            finish(run, i);
        }
    }

    int error = OMPI_SUCCESS;
    while (OMPI_SUCCESS == error) {
        if (!is_empty(&run->messages)) {
            error = start_message(run, *run->messages.head++);
        } else if (!is_empty(&run->local_work)) {
            int index = *run->local_work.head++;
            error = bine_action_is_for_node(&run->actions[index]) ? do_work_with_node(run, index)
                                                                  : do_local_work(run, index);
        } else if (0 != run->flight_count) {
            opal_progress();
            error = poll_flights(run);
        } else {
            return OMPI_SUCCESS;
        }
    }
    abandon_flights(run);
    return error;
}

/*
 * Short messages have nothing to overlap with, so this just runs the actions one by one, for as
 * long as every send completes at once.
 */
static inline int run_in_order(run_t *run, int count)
{
    int error = OMPI_SUCCESS;
    for (int i = 0; i < count && OMPI_SUCCESS == error; ++i) {
        const bine_action_t *action = &run->actions[i];
        if (!bine_action_is_message(action)) {
            error = compute(run, action);
        } else if (BINE_DO_RECEIVE == action->verb || i + 1 == count) {
            error = transfer_now(run, action);
        } else if (OMPI_SUCCESS == (error = post(run, action, &run->flights->request))) {
            if (!REQUEST_COMPLETE(run->flights->request)) {
                run->flights->action = i;
                run->flight_count = 1;
                return run_by_data_flow(run, count, i);
            }
            error = bine_request_retire(&run->flights->request);
        }
    }
    return error;
}

int bine_executor_run(bine_executor_t *executor, const bine_program_t *program,
                      const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    size_t count = program->action_count;
    size_t unit_bytes = binding->call.unit_bytes;
    if (!bine_memory_reserve(&executor->scratch, program->scratch_units * unit_bytes)
        || !bine_memory_reserve(&executor->bounce, program->bounce_units * unit_bytes)
        || !bine_memory_reserve(&executor->bookkeeping,
                                count * (sizeof(flight_t) + 3 * sizeof(int)))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }

    run_t run;
    run.executor = executor;
    run.arguments = arguments;
    run.actions = program->actions;
    run.followers = program->followers;
    run.buffers[BINE_INPUT] = binding->input;
    run.buffers[BINE_OUTPUT] = binding->output;
    run.buffers[BINE_SCRATCH] = executor->scratch.start;
    run.buffers[BINE_BOUNCE] = executor->bounce.start;
    run.unit_bytes = unit_bytes;
    run.ranks = binding->ranks;
    run.binding = binding;
    run.tag = tags[arguments->collective];
    run.flights = executor->bookkeeping.start;
    run.flight_count = 0;
    return program->longest_message * unit_bytes <= BINE_SHORT_MESSAGE_BYTES
               ? run_in_order(&run, (int) count)
               : run_by_data_flow(&run, (int) count, 0);
}
