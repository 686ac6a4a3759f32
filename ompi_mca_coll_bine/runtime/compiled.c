/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/compiled.h"

int bine_compile_and_run(bine_workspace_t *workspace, bine_entry_t *entry,
                         const bine_arguments_t *arguments, const bine_binding_t *binding)
{
    bine_compiler_t *compiler = &workspace->compiler;
    if (!bine_plan_build(&workspace->plan, &binding->call, entry->decision.algorithm->build)
        || !bine_compiler_begin(compiler, &workspace->plan, &binding->layout)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    for (bool is_first = true;; is_first = false) {
        bool compiled = bine_compiler_next(compiler, &entry->program);
        bine_cache_account(&workspace->cache, entry);
        if (!compiled) {
            return OMPI_ERR_OUT_OF_RESOURCE;
        }
        entry->is_compiled = is_first && bine_compiler_finished(compiler);
        int error = bine_executor_run(&workspace->executor, &entry->program, arguments, binding);
        if (OMPI_SUCCESS != error || bine_compiler_finished(compiler)) {
            return error;
        }
    }
}
