/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine traffic --allocations`: the traffic between groups for every job in a CSV file. */

#ifndef BINE_TOOLS_CLI_ALLOCATIONS_H
#define BINE_TOOLS_CLI_ALLOCATIONS_H

#include "tools/cli/question.h"

/* Prints the file's rows with their traffic, or else a summary. False if out of memory. */
bool bine_allocations_answer(const bine_question_t *question, const char *path,
                             bine_node_shape_t node);

#endif
