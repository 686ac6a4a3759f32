/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/operation.h"

#include "program/blocks.h"
#include "program/compiler.h"
#include "runtime/survey.h"

#include <stdlib.h>

/* A plan that is compiled as it runs. */
typedef struct bine_parts_t {
    bine_plan_t plan;
    bine_compiler_t compiler;
    bine_program_t program;
} bine_parts_t;

void bine_operation_bind(bine_operation_t *operation, const bine_arguments_t *arguments,
                         const bine_binding_t *binding, const bine_discovery_t *found)
{
    const bine_entry_t *entry = operation->entry;
    bine_context_t *context = &operation->executor.context;
    operation->is_loaded = false;
    context->arguments = arguments;
    context->binding = binding;
    context->unit_elements =
        binding->is_in_blocks && NULL == binding->call.offsets ? binding->call.count : 1;
    context->unit_bytes = context->unit_elements * binding->call.unit_bytes;
    context->sender_percent = entry->copying.sender_percent;
    /* A receive holds the transport's lock, under which no code of the user's may run. */
    context->fuses = !binding->call.has_user_op || !opal_using_threads();
    if (NULL != arguments->op) {
        context->reducer.op = arguments->op;
        context->reducer.type = arguments->receive.type;
        context->reducer.kernel = binding->kernel;
    }
    bine_route_t *route = &context->route;
    route->comm = arguments->comm;
    route->shm = entry->decision.uses_shared_memory ? found->shm : NULL;
    route->members = found->members;
    route->context = found->context;
    route->envelope.lives = found->lives;
    /* Whole blocks may fall short, but slices and segments of unequal vectors never fit. */
    uint64_t bytes = entry->is_cut ? binding->bytes : 0;
    route->envelope.signature = (uint32_t) (bytes ^ bytes >> 27) * 32 + binding->call.collective;
    route->envelope.unit_bytes = binding->call.unit_bytes;
    route->envelope.single_copy_bytes = entry->copying.single_copy_bytes;
    route->envelope.eager_bytes = entry->copying.eager_bytes;
    route->envelope.streams = entry->copying.streams;
    /* The PML would spin on a core that another rank needs, unless Open MPI knows to yield. */
    bool shares_core = NULL != route->shm && route->shm->is_oversubscribed;
    context->may_block =
        BINE_BLOCKING == binding->form && (!shares_core || opal_progress_yield_when_idle);
    context->may_spin =
        BINE_BLOCKING == binding->form && !shares_core && !opal_progress_yield_when_idle;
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
    if (OPAL_UNLIKELY(!operation->is_running)) {
        bine_context_fail(&operation->executor.context, OMPI_ERR_OUT_OF_RESOURCE);
    }
}

static __opal_attribute_noinline__ void run_next_part(bine_operation_t *operation)
{
    bine_parts_t *parts = operation->parts;
    run(operation, bine_compiler_next(&parts->compiler, &parts->program) ? &parts->program : NULL);
    operation->has_more_parts = !bine_compiler_finished(&parts->compiler);
}

static __opal_attribute_noinline__ void run_first_part(bine_operation_t *operation,
                                                       const bine_entry_t *entry,
                                                       const bine_binding_t *binding)
{
    if (NULL == operation->parts) {
        operation->parts = calloc(1, sizeof(bine_parts_t));
    }
    bine_parts_t *parts = operation->parts;
    bine_call_t call = binding->call;
    bine_decision_apply(&entry->decision, &call);
    if (NULL != parts && bine_plan_build(&parts->plan, &call, entry->decision.algorithm->build)
        && bine_compiler_begin(&parts->compiler, &parts->plan, &binding->layout)) {
        run_next_part(operation);
    } else {
        run(operation, NULL);
    }
}

static __opal_attribute_noinline__ void run_filled_in(bine_operation_t *operation,
                                                      const bine_program_t *program,
                                                      const bine_binding_t *binding)
{
    bool has_room = bine_memory_reserve(&operation->filled_actions,
                                        program->action_count * sizeof(bine_action_t));
    if (has_room) {
        operation->filled_in = bine_blocks_fill_in(program, &binding->call, &binding->layout,
                                                   operation->filled_actions.start);
    }
    run(operation, has_room ? &operation->filled_in : NULL);
}

static inline void run_entry(bine_operation_t *operation, const bine_entry_t *entry,
                             const bine_binding_t *binding)
{
    if (OPAL_UNLIKELY(!entry->has_program)) {
        run_first_part(operation, entry, binding);
    } else if (OPAL_UNLIKELY(binding->is_in_blocks && NULL != binding->call.offsets)) {
        run_filled_in(operation, &entry->program, binding);
    } else {
        run(operation, &entry->program);
    }
}

/* Takes over an entry for the operation's `batch`, which is NULL if memory ran out. */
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

static __opal_attribute_noinline__ void start_arrivals(bine_operation_t *operation,
                                                       const bine_algorithm_t *algorithm)
{
    bine_binding_t *batch = &operation->batch;
    *batch = *operation->executor.context.binding;
    /* The negative number keeps a batch apart from a whole call of the same shape. */
    batch->forced = -algorithm->number;
    bine_decision_apply(&operation->entry->decision, &batch->call);
    batch->call.root = 0;
    batch->call.model = NULL;
    batch->call.topology = NULL;
    batch->call.grid = NULL;
    batch->call.surroundings = 0;
    operation->arrival = bine_arrival_start(&operation->chain_memory, &operation->executor.context,
                                            0 != (algorithm->tags & BINE_TAG_PUSH));
    if (NULL == operation->arrival) {
        run(operation, NULL);
    }
}

static __opal_attribute_noinline__ void run_batch(bine_operation_t *operation,
                                                  const bine_batch_t *members)
{
    bine_binding_t *batch = &operation->batch;
    bine_decision_t decision = {.algorithm = operation->entry->decision.algorithm};
    batch->call.size = members->size;
    batch->call.rank = members->place;
    operation->executor.context.ranks = members->ranks;
    run_batch_entry(operation, bine_cache_part(batch, &decision));
    /* A reduce adds each later batch to the result so far. */
    batch->layout.in_place = true;
}

/* False if out of memory. */
static inline bool open_buffers(bine_operation_t *operation)
{
    bine_context_t *context = &operation->executor.context;
    const bine_binding_t *binding = context->binding;
    context->buffers[BINE_INPUT] = binding->input;
    context->buffers[BINE_OUTPUT] = binding->output;
    context->gaps = 0;
    if (OPAL_UNLIKELY(bine_binding_needs_accessors(binding))) {
        bine_context_open_accessors(context);
        return bine_stage(context, &operation->staging);
    }
    return true;
}

/* A persistent request keeps its lengths, so it needs a survey only at its first start. */
static __opal_attribute_noinline__ void start_survey(bine_operation_t *operation)
{
    bine_context_t *context = &operation->executor.context;
    if (NULL != operation->batch_entry && NULL != operation->batch.call.survey) {
        run_entry(operation, operation->batch_entry, &operation->batch);
        return;
    }
    bine_entry_t *entry =
        bine_survey_begin(context->binding, &operation->chain_memory, &operation->batch);
    operation->is_surveying = true;
    operation->user_output = context->buffers[BINE_OUTPUT];
    operation->user_gaps = context->gaps;
    context->buffers[BINE_OUTPUT] = operation->batch.output;
    context->gaps = 0;
    run_batch_entry(operation, entry);
}

static __opal_attribute_noinline__ void end_survey(bine_operation_t *operation)
{
    bine_context_t *context = &operation->executor.context;
    operation->is_surveying = false;
    context->buffers[BINE_OUTPUT] = operation->user_output;
    context->gaps = operation->user_gaps;
    if (OMPI_SUCCESS == context->error) {
        run_batch_entry(operation,
                        bine_survey_conclude(context->binding, &operation->entry->decision,
                                             &operation->chain_memory, &operation->batch));
    }
}

static inline int finish(bine_operation_t *operation)
{
    bine_context_t *context = &operation->executor.context;
    operation->is_loaded &= SIZE_MAX == context->short_block_bytes;
    if (OPAL_UNLIKELY(context->binding->output_is_on_device)) {
        bine_unstage(context);
    }
    return OMPI_SUCCESS == context->error && context->binding->has_short_output ? MPI_ERR_TRUNCATE
                                                                                : context->error;
}

/* Goes on after a program has ended. */
static __opal_attribute_noinline__ int follow_chain(bine_operation_t *operation)
{
    bine_executor_t *executor = &operation->executor;
    for (;;) {
        if (operation->is_running && !bine_executor_advance(executor)) {
            return BINE_PENDING;
        }
        operation->is_running = false;
        bine_batch_t batch;
        if (OPAL_UNLIKELY(operation->has_more_parts) && !executor->context.has_given_up) {
            run_next_part(operation);
        } else if (OPAL_UNLIKELY(operation->is_surveying)) {
            end_survey(operation);
        } else if (OPAL_LIKELY(NULL == operation->arrival)) {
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
    if (OPAL_LIKELY(operation->is_running) && !bine_executor_advance(&operation->executor)) {
        return BINE_PENDING;
    }
    operation->is_running = false;
    return OPAL_UNLIKELY(operation->has_more_parts || operation->is_surveying
                         || NULL != operation->arrival)
               ? follow_chain(operation)
               : finish(operation);
}

int bine_operation_advance(bine_operation_t *operation)
{
    return advance(operation);
}

static __opal_attribute_noinline__ int start_afresh(bine_operation_t *operation)
{
    bine_context_t *context = &operation->executor.context;
    const bine_binding_t *binding = context->binding;
    const bine_algorithm_t *algorithm = operation->entry->decision.algorithm;
    operation->is_loaded = false;
    context->ranks = NULL;
    context->short_block_bytes = SIZE_MAX;
    context->error = OMPI_SUCCESS;
    context->has_given_up = context->has_left_node = context->has_referred = false;
    operation->has_more_parts = false;

    int error =
        open_buffers(operation) ? bine_fault_of(context->route.comm) : OMPI_ERR_OUT_OF_RESOURCE;
    if (OPAL_UNLIKELY(binding->has_short_input) && BINE_GATHER == binding->call.collective) {
        context->short_block_bytes = bine_operand_bytes(&context->arguments->send);
    }
    if (OPAL_UNLIKELY(OMPI_SUCCESS != error)) {
        bine_context_fail(context, error);
    } else if (OPAL_UNLIKELY(0 != (algorithm->tags & BINE_TAG_ARRIVAL))) {
        start_arrivals(operation, algorithm);
    } else if (OPAL_UNLIKELY(operation->entry->needs_survey)) {
        start_survey(operation);
    } else {
        run_entry(operation, operation->entry, binding);
        operation->is_loaded = operation->is_running && operation->entry->has_program
                               && bine_binding_is_plain(binding);
    }
    return advance(operation);
}

int bine_operation_start(bine_operation_t *operation)
{
    bine_context_t *context = &operation->executor.context;
    if (OPAL_UNLIKELY(!operation->is_loaded
                      || OMPI_SUCCESS != bine_fault_of(context->route.comm))) {
        return start_afresh(operation);
    }
    bine_executor_rewind(&operation->executor);
    operation->is_running = true;
    return advance(operation);
}
