/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/run.h"

#include "runtime/arrival.h"
#include "runtime/compiled.h"
#include "runtime/shm/collectives.h"

int bine_run(bine_workspace_t *workspace, bine_entry_t *entry, const bine_arguments_t *arguments,
             bine_binding_t *binding)
{
    bool stages = binding->stages_input || binding->stages_output;
    int error =
        stages ? bine_arguments_stage_in(arguments, &workspace->staging, binding) : OMPI_SUCCESS;
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_algorithm_t *algorithm = entry->decision.algorithm;
    if (0 != (algorithm->constraints & BINE_NEEDS_SHARED_MEMORY)) {
        error = bine_shm_run_call(arguments, binding, &workspace->executor.reduction);
    } else if (0 != (algorithm->tags & BINE_TAG_ARRIVAL)) {
        error = bine_arrival_run(workspace, algorithm, arguments, binding);
    } else {
        error = bine_run_compiled(workspace, entry, arguments, binding);
    }
    return OMPI_SUCCESS == error && stages ? bine_arguments_stage_out(arguments, binding) : error;
}
