/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/executor.h"

#include "plan/arithmetic.h"
#include "runtime/datatype.h"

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

/* Ends a flight whose request is complete. */
static inline int land(run_t *run, flight_t *flight)
{
    int error = flight->request->req_status.MPI_ERROR;
    ompi_request_free(&flight->request);
    finish(run, flight->action);
    return error;
}

static int start_message(run_t *run, int index)
{
    const bine_action_t *action = &run->actions[index];
    ompi_communicator_t *comm = run->arguments->comm;
    int tag = tags[run->arguments->collective];
    size_t bytes = action->length * run->unit_bytes;
    bool sends = BINE_DO_SEND == action->verb;
    char *data = resolve(run, sends ? action->from : action->to);
    int error;

    if (BINE_NO_INDEX != action->next_message) {
        release(run, action->next_message);
    }

    /* With nothing else to do meanwhile, the PML's blocking calls are quicker. */
    if (0 == run->flight_count && is_empty(&run->messages) && is_empty(&run->local_work)) {
        if (sends) {
            error = MCA_PML_CALL(
                send(data, bytes, MPI_BYTE, action->peer, tag, MCA_PML_BASE_SEND_STANDARD, comm));
        } else {
            error = MCA_PML_CALL(
                recv(data, bytes, MPI_BYTE, action->peer, tag, comm, MPI_STATUS_IGNORE));
        }
        finish(run, index);
        return error;
    }

    flight_t *flight = &run->flights[run->flight_count];
    flight->action = index;
    if (sends) {
        error = MCA_PML_CALL(isend(data, bytes, MPI_BYTE, action->peer, tag,
                                   MCA_PML_BASE_SEND_STANDARD, comm, &flight->request));
    } else {
        error =
            MCA_PML_CALL(irecv(data, bytes, MPI_BYTE, action->peer, tag, comm, &flight->request));
    }
    if (OMPI_SUCCESS != error) {
        return error;
    }
    if (REQUEST_COMPLETE(flight->request)) {
        opal_atomic_rmb();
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
        if (OMPI_SUCCESS == error && REQUEST_COMPLETE(run->flights[i].request)) {
            opal_atomic_rmb();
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
    const bine_arguments_t *arguments = run->arguments;
    size_t bytes = action->length * run->unit_bytes;
    int error = OMPI_SUCCESS;

    if (0 != bytes && BINE_DO_COPY == action->verb) {
        memmove(resolve(run, action->to), resolve(run, action->from), bytes);
    } else if (0 != bytes) {
        error = bine_datatype_reduce(arguments->op, resolve(run, action->from),
                                     resolve(run, action->to), action->length,
                                     arguments->receive.type, &run->executor->reduction);
    }
    finish(run, index);

    if (OMPI_SUCCESS == error && bytes >= PROGRESS_BYTES && 0 != run->flight_count
        && is_empty(&run->messages)) {
        opal_progress();
        error = poll_flights(run);
    }
    return error;
}

/*
 * Receives are cancelled, or finished if they have matched. Sends can be neither, since the peer
 * may have given up too, so they are left for the PML to free.
 */
static void abandon_flights(run_t *run)
{
    for (int i = 0; i < run->flight_count; ++i) {
        ompi_request_cancel(run->flights[i].request);
    }
    for (int i = 0; i < run->flight_count; ++i) {
        flight_t *flight = &run->flights[i];
        if (BINE_DO_RECEIVE == run->actions[flight->action].verb) {
            ompi_request_wait_completion(flight->request);
        }
        run->executor->is_lent |= !REQUEST_COMPLETE(flight->request);
        ompi_request_free(&flight->request);
    }
}

int bine_executor_run(bine_executor_t *executor, const bine_program_t *program,
                      const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    size_t count = program->action_count;
    size_t unit_bytes = binding->call.unit_bytes;
    if (0 == count) {
        return OMPI_SUCCESS;
    }
    if (!bine_memory_reserve(&executor->scratch, program->scratch_units * unit_bytes)
        || !bine_memory_reserve(&executor->bounce, program->bounce_units * unit_bytes)
        || !bine_memory_reserve(&executor->bookkeeping,
                                count * (sizeof(flight_t) + 3 * sizeof(int)))) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }

    flight_t *flights = executor->bookkeeping.start;
    int *numbers = (int *) (flights + count);
    run_t run = {.executor = executor,
                 .arguments = arguments,
                 .actions = program->actions,
                 .followers = program->followers,
                 .buffers = {binding->input, binding->output, executor->scratch.start,
                             executor->bounce.start},
                 .unit_bytes = unit_bytes,
                 .waits = numbers,
                 .messages = {numbers + count, numbers + count},
                 .local_work = {numbers + 2 * count, numbers + 2 * count},
                 .flights = flights};
    for (int i = 0; i < (int) count; ++i) {
        run.waits[i] = program->actions[i].waits;
        if (0 == run.waits[i]) {
            enqueue(&run, i);
        }
    }

    int error = OMPI_SUCCESS;
    while (OMPI_SUCCESS == error) {
        if (!is_empty(&run.messages)) {
            error = start_message(&run, *run.messages.head++);
        } else if (!is_empty(&run.local_work)) {
            error = do_local_work(&run, *run.local_work.head++);
        } else if (0 != run.flight_count) {
            opal_progress();
            error = poll_flights(&run);
        } else {
            return OMPI_SUCCESS;
        }
    }
    abandon_flights(&run);
    return error;
}
