/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Carries out a call: packs its buffers, and hands it to the engine that its algorithm needs. */

#ifndef BINE_RUNTIME_RUN_H
#define BINE_RUNTIME_RUN_H

#include "runtime/workspace.h"

/* The entry has decided on an algorithm. */
int bine_run(bine_workspace_t *workspace, bine_entry_t *entry, const bine_arguments_t *arguments,
             bine_binding_t *binding);

#endif
