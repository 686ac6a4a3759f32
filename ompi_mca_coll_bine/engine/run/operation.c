/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/operation.h"

#include "core/program/blocks.h"
#include "core/program/compiler.h"
#include "engine/run/survey.h"

#include <sched.h>
#include <stdlib.h>

/* How many of BINE_QUICK_POLLS an advance and a yield use up. */
#define POLLS_PER_ADVANCE 2
#define POLLS_PER_YIELD 32

/* Calls that never wait must not starve the program's other communication. */
#define CALLS_PER_PROGRESS 8

/* A plan that is compiled as it runs. */
typedef struct bine_parts_t {
    bine_plan_t plan;
    bine_compiler_t compiler;
    bine_program_t program;
} bine_parts_t;

void bine_operation_bind(bine_operation_t *operation, const bine_arguments_t *arguments,
                         const bine_description_t *description, const bine_shm_access_t *access)
{
    const bine_entry_t *entry = operation->entry;
    bine_state_t *state = &operation->executor.state;
    operation->is_loaded = false;
    state->arguments = arguments;
    state->description = description;
    state->unit_elements = description->is_in_blocks && NULL == description->call.offsets
                               ? description->call.count
                               : 1;
    state->unit_bytes = state->unit_elements * description->call.unit_bytes;
    state->sender_percent = entry->copying.sender_percent;
    /* A receive holds the transport's lock, under which no code of the user's may run. */
    state->fuses = !description->call.has_user_op || !bine_host_has_threads();
    if (NULL != arguments->op) {
        state->reducer.op = arguments->op;
        state->reducer.type = arguments->receive.type;
        state->reducer.kernel = description->kernel;
    }
    bine_route_t *route = &state->route;
    route->comm = arguments->comm;
    route->shm = entry->decision.uses_shared_memory ? access->shm : NULL;
    route->members = access->members;
    route->context_id = access->context_id;
    route->envelope.generations = access->generations;
    /*
     * A plan that cuts the vector needs the same length on all ranks, so the signature has the
     * length. A plan that moves whole blocks can also take a block that is shorter than expected.
     */
    uint64_t bytes = entry->is_cut ? description->bytes : 0;
    route->envelope.signature =
        (uint32_t) (bytes ^ bytes >> 27) * 32 + description->call.collective;
    route->envelope.unit_bytes = description->call.unit_bytes;
    route->envelope.single_copy_bytes = entry->copying.single_copy_bytes;
    route->envelope.eager_bytes = entry->copying.eager_bytes;
    route->envelope.streams = entry->copying.streams;
    /* The host would spin on a core that another rank needs, unless it knows to yield. */
    bool shares_core = NULL != route->shm && route->shm->is_oversubscribed;
    state->may_block = BINE_BLOCKING == description->form && (!shares_core || bine_host_yields());
    /* A spin in the executor holds the lock of shared memory, which other threads may need. */
    state->may_spin = BINE_BLOCKING == description->form && !shares_core && !bine_host_yields()
                      && !bine_host_has_threads();
}

void bine_operation_free_chain(bine_operation_t *operation)
{
    bine_entry_release(operation->batch_entry);
    operation->batch_entry = NULL;
    if (NULL != operation->parts) {
        bine_plan_free(&operation->parts->plan);
        bine_compiler_free(&operation->parts->compiler);
        bine_program_free(&operation->parts->program);
        free(operation->parts);
        operation->parts = NULL;
    }
}

static inline void run(bine_operation_t *operation, const bine_program_t *program)
{
    operation->is_running = NULL != program && bine_executor_load(&operation->executor, program);
    if (BINE_UNLIKELY(!operation->is_running)) {
        bine_state_fail(&operation->executor.state, BINE_NO_MEMORY);
    }
}

static BINE_NOINLINE void run_next_part(bine_operation_t *operation)
{
    bine_parts_t *parts = operation->parts;
    run(operation, bine_compiler_next(&parts->compiler, &parts->program) ? &parts->program : NULL);
    operation->has_more_parts = !bine_compiler_finished(&parts->compiler);
}

static BINE_NOINLINE void run_first_part(bine_operation_t *operation, const bine_entry_t *entry,
                                         const bine_description_t *description)
{
    if (NULL == operation->parts) {
        operation->parts = calloc(1, sizeof(bine_parts_t));
    }
    bine_parts_t *parts = operation->parts;
    bine_call_t call = description->call;
    bine_decision_apply(&entry->decision, &call);
    if (NULL != parts && bine_plan_build(&parts->plan, &call, entry->decision.algorithm->build)
        && bine_compiler_begin(&parts->compiler, &parts->plan, &description->layout)) {
        run_next_part(operation);
    } else {
        run(operation, NULL);
    }
}

static BINE_NOINLINE void run_filled_in(bine_operation_t *operation, const bine_program_t *program,
                                        const bine_description_t *description)
{
    bool has_room = bine_memory_reserve(&operation->filled_actions,
                                        program->action_count * sizeof(bine_action_t));
    if (has_room) {
        operation->filled_in = bine_blocks_fill_in(
            program, &description->call, &description->layout, operation->filled_actions.start);
    }
    run(operation, has_room ? &operation->filled_in : NULL);
}

static inline void run_entry(bine_operation_t *operation, const bine_entry_t *entry,
                             const bine_description_t *description)
{
    if (BINE_UNLIKELY(!entry->has_program)) {
        run_first_part(operation, entry, description);
    } else if (BINE_UNLIKELY(description->is_in_blocks && NULL != description->call.offsets)) {
        run_filled_in(operation, &entry->program, description);
    } else {
        run(operation, &entry->program);
    }
}

/* Runs the operation's `batch`, and takes over its entry. A NULL entry means out of memory. */
static void run_batch_entry(bine_operation_t *operation, bine_entry_t *entry)
{
    bine_entry_release(operation->batch_entry);
    operation->batch_entry = entry;
    if (NULL == entry) {
        run(operation, NULL);
    } else {
        run_entry(operation, entry, &operation->batch);
    }
}

static BINE_NOINLINE void start_arrivals(bine_operation_t *operation,
                                         const bine_algorithm_t *algorithm)
{
    bine_description_t *batch = &operation->batch;
    *batch = *operation->executor.state.description;
    bine_decision_apply(&operation->entry->decision, &batch->call);
    batch->call.root = 0;
    batch->call.model = NULL;
    batch->call.topology = NULL;
    batch->call.grid = NULL;
    batch->call.fingerprint = 0;
    operation->arrival = bine_arrival_start(&operation->chain_memory, &operation->executor.state,
                                            0 != (algorithm->tags & BINE_TAG_PUSH));
    if (NULL == operation->arrival) {
        run(operation, NULL);
    }
}

static BINE_NOINLINE void run_batch(bine_operation_t *operation, const bine_batch_t *members)
{
    bine_description_t *batch = &operation->batch;
    bine_decision_t decision = {.algorithm = operation->entry->decision.algorithm};
    batch->call.size = members->size;
    batch->call.rank = members->position;
    operation->executor.state.ranks = members->ranks;
    run_batch_entry(operation, bine_cache_internal(batch, &decision));
    /* A reduce adds each later batch to the result so far. */
    batch->layout.in_place = true;
}

/* False if out of memory. */
static inline bool open_buffers(bine_operation_t *operation)
{
    bine_state_t *state = &operation->executor.state;
    const bine_description_t *description = state->description;
    state->buffers[BINE_INPUT] = description->input;
    state->buffers[BINE_OUTPUT] = description->output;
    state->noncontiguous = 0;
    if (BINE_UNLIKELY(!bine_description_is_plain(description))) {
        bine_state_open_accessors(state);
        bine_lengths_start(state);
        return bine_stage(state, &operation->staging);
    }
    return true;
}

/* A persistent request keeps its lengths, so it needs a survey only at its first start. */
static BINE_NOINLINE void start_survey(bine_operation_t *operation)
{
    bine_state_t *state = &operation->executor.state;
    if (NULL != operation->batch_entry && NULL != operation->batch.call.survey) {
        run_entry(operation, operation->batch_entry, &operation->batch);
        return;
    }
    bine_entry_t *entry =
        bine_survey_begin(state->description, &operation->chain_memory, &operation->batch);
    operation->is_surveying = true;
    operation->user_output = state->buffers[BINE_OUTPUT];
    operation->user_noncontiguous = state->noncontiguous;
    state->buffers[BINE_OUTPUT] = operation->batch.output;
    state->noncontiguous = 0;
    run_batch_entry(operation, entry);
}

static BINE_NOINLINE void end_survey(bine_operation_t *operation)
{
    bine_state_t *state = &operation->executor.state;
    operation->is_surveying = false;
    state->buffers[BINE_OUTPUT] = operation->user_output;
    state->noncontiguous = operation->user_noncontiguous;
    if (BINE_SUCCESS == state->error) {
        run_batch_entry(operation,
                        bine_survey_conclude(state->description, &operation->entry->decision,
                                             &operation->chain_memory, &operation->batch));
    }
}

static inline int finish(bine_operation_t *operation)
{
    bine_state_t *state = &operation->executor.state;
    operation->is_loaded &= !state->is_irregular;
    if (BINE_LIKELY(bine_description_is_plain(state->description))) {
        return state->error;
    }
    if (state->description->output_is_on_device) {
        bine_unstage(state);
    }
    return bine_lengths_finish(state);
}

/* Goes on after a program has ended. */
static BINE_NOINLINE int follow_chain(bine_operation_t *operation)
{
    bine_executor_t *executor = &operation->executor;
    for (;;) {
        if (operation->is_running && !bine_executor_advance(executor)) {
            return BINE_PENDING;
        }
        operation->is_running = false;
        bine_batch_t batch;
        if (BINE_UNLIKELY(operation->has_more_parts) && !executor->state.has_given_up) {
            run_next_part(operation);
        } else if (BINE_UNLIKELY(operation->is_surveying)) {
            end_survey(operation);
        } else if (BINE_LIKELY(NULL == operation->arrival)) {
            return finish(operation);
        } else if (!bine_arrival_next(operation->arrival, &batch, &executor->is_still_read)) {
            return BINE_PENDING;
        } else if (0 != batch.size) {
            run_batch(operation, &batch);
        } else {
            operation->arrival = NULL;
        }
    }
}

static inline int advance(bine_operation_t *operation)
{
    if (BINE_LIKELY(operation->is_running) && !bine_executor_advance(&operation->executor)) {
        return BINE_PENDING;
    }
    operation->is_running = false;
    return BINE_UNLIKELY(operation->has_more_parts || operation->is_surveying
                         || NULL != operation->arrival)
               ? follow_chain(operation)
               : finish(operation);
}

int bine_operation_advance(bine_operation_t *operation)
{
    return advance(operation);
}

static BINE_NOINLINE int start_afresh(bine_operation_t *operation)
{
    bine_state_t *state = &operation->executor.state;
    const bine_description_t *description = state->description;
    const bine_algorithm_t *algorithm = operation->entry->decision.algorithm;
    operation->is_loaded = false;
    state->ranks = NULL;
    state->is_irregular = false;
    state->error = BINE_SUCCESS;
    state->has_given_up = state->has_left_node = state->has_redirected = false;
    operation->has_more_parts = false;

    int error = open_buffers(operation) ? bine_host_fault(state->route.comm) : BINE_NO_MEMORY;
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        bine_state_fail(state, error);
    } else if (BINE_UNLIKELY(0 != (algorithm->tags & BINE_TAG_ARRIVAL))) {
        start_arrivals(operation, algorithm);
    } else if (BINE_UNLIKELY(operation->entry->needs_survey)) {
        start_survey(operation);
    } else {
        run_entry(operation, operation->entry, description);
        operation->is_loaded = operation->is_running && operation->entry->has_program
                               && bine_description_is_plain(description);
    }
    return advance(operation);
}

static inline int start(bine_operation_t *operation)
{
    if (BINE_UNLIKELY(!operation->is_loaded
                      || BINE_SUCCESS != bine_host_fault(bine_operation_route(operation)->comm))) {
        return start_afresh(operation);
    }
    if (BINE_LIKELY(bine_executor_restart(&operation->executor))) {
        return BINE_SUCCESS;
    }
    operation->is_running = true;
    return bine_operation_advance(operation);
}

int bine_operation_start(bine_operation_t *operation)
{
    return start(operation);
}

/* Whether an operation depends on the host's progress. */
static inline bool needs_host(const bine_operation_t *operation)
{
    return 0 != operation->executor.flow.host_request_count
           || operation->executor.state.has_redirected || NULL != operation->arrival;
}

static BINE_NOINLINE int wait_for(bine_operation_t *operation)
{
    const bine_shm_t *shm = bine_operation_route(operation)->shm;
    bool yields = bine_host_yields() || (NULL != shm && shm->is_oversubscribed);
    int error = BINE_PENDING;
    for (int polls = operation->executor.polls; BINE_PENDING == error;) {
        bine_watch_t watch = operation->executor.watch;
        for (; !yields && polls < BINE_QUICK_POLLS && bine_watch_is_quiet(watch); ++polls) {
            bine_pause();
        }
        bool is_due = polls >= BINE_QUICK_POLLS || needs_host(operation);
        if (is_due) {
            bine_host_progress();
        } else {
            polls += yields ? POLLS_PER_YIELD : POLLS_PER_ADVANCE;
        }
        if (yields && !(is_due && bine_host_yields())) {
            sched_yield();
        }
        operation->executor.polls = polls;
        error = advance(operation);
    }
    return error;
}

int bine_operation_run(bine_operation_t *operation)
{
    int error = start(operation);
    /* The host's progress comes after the sends have started, where it costs least. */
    if (0 == ++operation->blocking_runs % CALLS_PER_PROGRESS) {
        bine_host_progress();
        error = BINE_PENDING == error ? bine_operation_advance(operation) : error;
    }
    return BINE_PENDING == error ? wait_for(operation) : error;
}
