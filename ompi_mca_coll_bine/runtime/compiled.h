/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Runs an algorithm by messages, from the program that its entry keeps or from a new one. */

#ifndef BINE_RUNTIME_COMPILED_H
#define BINE_RUNTIME_COMPILED_H

#include "runtime/workspace.h"

int bine_compile_and_run(bine_workspace_t *workspace, bine_entry_t *entry,
                         const bine_arguments_t *arguments, const bine_binding_t *binding);

/* On buffers that are packed already, and among all the ranks of the binding at once. */
static inline int bine_run_compiled(bine_workspace_t *workspace, bine_entry_t *entry,
                                    const bine_arguments_t *arguments,
                                    const bine_binding_t *binding)
{
    return entry->is_compiled
               ? bine_executor_run(&workspace->executor, &entry->program, arguments, binding)
               : bine_compile_and_run(workspace, entry, arguments, binding);
}

#endif
