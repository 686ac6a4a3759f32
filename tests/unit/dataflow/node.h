/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What a collective in a node's shared memory does to its members' buffers. */

#ifndef BINE_TESTS_DATAFLOW_NODE_H
#define BINE_TESTS_DATAFLOW_NODE_H

#include "data.h"

/* `call` has the node's size, root and count. Inputs and outputs are by member, and may overlap. */
void node_perform(bine_call_t call, unit_t *const *inputs, unit_t *const *outputs);

#endif
